// A variable that a script frame can see.
#pragma once

#include <optional>
#include <string>

#include "vm/bytecode/traps.h"
#include "vm/stack/walker.h"

namespace weft::inspection {

struct Variable {
  static constexpr int kClosure = -1;

  Value read(Frame& frame) const;
  bool write(Runtime& runtime, Frame& frame, Value value) const;  // False if it is constant, or of another type.
  Box* box(Frame& frame) const;                                   // May be null.

  std::string name;
  int depth = 0;  // 0 for the function's own, and more for each block.
  bool is_constant = false;
  std::optional<VariableHome> home;
  Value folded = {};  // Without a home, the variable is this constant, which the compiler has folded away.
  bool is_unused_receiver = false;  // Or it has no home since it is a receiver that the function never names.
  bool is_hidden = false;           // An expression may use it, but it is not listed.
};

}  // namespace weft::inspection
