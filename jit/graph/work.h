// Guesses how much a graph's code has to do, in nodes.
#pragma once

#include "jit/graph/graph.h"

namespace weft::jit {

// The nodes that run in one turn of the loop that `first` heads, or from `first` to the return if it heads no loop. An
// inner loop counts as one turn, and each side of a branch as equally likely.
int64_t likely_work_from(const Graph& graph, const Block& first);

int64_t live_node_count(const Graph& graph);

}  // namespace weft::jit
