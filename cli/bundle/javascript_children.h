// The shape of JavaScript's syntax tree, for a walk that treats most nodes alike.
#pragma once

#include <vector>

#include "vm/js/compiler/syntax.h"

namespace weft::cli::bundle {

// In the order of the text. A function has none, since its body is parsed apart.
std::vector<js::compiler::Node*> children_of(js::compiler::Node& node);

}  // namespace weft::cli::bundle
