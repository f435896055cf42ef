// Guesses how much a graph's code has to do, in nodes.
#pragma once

#include "jit/graph/graph.h"

namespace weft::jit {

// In one turn of the loop that the block heads; or if it heads none, from there to the return. An inner loop counts as
// one turn, and each way out of a branch as equally likely.
int64_t likely_work_from(const Graph& graph, const Block& first);

int64_t live_node_count(const Graph& graph);

}  // namespace weft::jit
