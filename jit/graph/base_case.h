// The base case of a recursion: an opening test of the parameters, one side of which returns at once. Most calls of a
// recursive function end there, so the base case is inlined even where the whole function is not.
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
