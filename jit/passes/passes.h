// The passes, one to a file. They run on the compiler's thread, and never touch the heap.
#pragma once

#include "jit/graph/graph.h"
#include "vm/stack/options.h"

namespace weft::jit {

void optimize(Graph& graph, const Options& options);  // Runs them all, in order.

void infer_types(Graph& graph);
void eliminate_redundancy(Graph& graph);
void remove_dead_code(Graph& graph);
bool eliminate_allocations(Graph& graph);  // Whether it did, which may expose more.

void verify(Graph& graph);

}  // namespace weft::jit
