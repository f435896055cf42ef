// The passes, one to a file. They run on the compiler's thread, and never touch the heap. Each takes any valid graph
// and leaves a valid one, so the code is right whichever of them run.
#pragma once

#include "jit/graph/graph.h"

namespace weft::jit {

void infer_types(Graph& graph);
void eliminate_redundancy(Graph& graph);
void remove_dead_code(Graph& graph);
void eliminate_allocations(Graph& graph);
void use_ranges(Graph& graph);
void hoist_checks(Graph& graph);
void form_switches(Graph& graph);

}  // namespace weft::jit
