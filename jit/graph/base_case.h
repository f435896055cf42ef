// The base case of a recursion: a first test, of the parameters alone, after which one way returns at once.
// Most calls of a recursive function end there, so where it is not inlined any deeper, that much of it still is.
#pragma once

#include <optional>

#include "vm/bytecode/code.h"

namespace weft::jit {

struct BaseCase {
  uint32_t test;
  bool is_at_target;
};

std::optional<BaseCase> find_base_case(Code& code);

}  // namespace weft::jit
