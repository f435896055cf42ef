// For --verify: checks a graph against the table of operations and the rules of SSA.
#pragma once

#include <optional>
#include <string>

#include "jit/graph/graph.h"

namespace weft::jit {

// Describes the first thing that is wrong. It finds each block's dominator anew, and changes nothing else.
std::optional<std::string> find_fault(Graph& graph);

}  // namespace weft::jit
