// Reads a graph from the form that jit/graph/print.cpp writes.
#pragma once

#include <memory>
#include <string>

#include "jit/graph/graph.h"

namespace weft::jit {

// Each `vN` becomes the node with that id. It checks only that the text can be read, and throws if it cannot.
std::unique_ptr<Graph> parse_graph(const std::string& text);

}  // namespace weft::jit
