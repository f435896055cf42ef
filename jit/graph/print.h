#pragma once

#include <string>

#include "jit/graph/graph.h"

namespace weft::jit {

std::string print(const Graph& graph);
std::string print(const Node& node);
std::string print_type(Type type);

}  // namespace weft::jit
