// The variables that a script frame can see, in either language.
#pragma once

#include "debugger/engine/frames.h"
#include "vm/bytecode/traps.h"

namespace weft::debugger {

struct Variable {
  static constexpr int kClosure = -1;

  Value read(Frame& frame) const;
  void write(Runtime& runtime, Frame& frame, Value value) const;  // Unless it is constant.
  Box* box(Frame& frame) const;                                   // May be null.
  bool is_for_users() const { return name != "_ENV" && !name.starts_with('#'); }

  std::string name;
  int depth = 0;  // 0 for the function's own, and more for each block.
  bool is_constant = false;
  std::optional<VariableHome> home;  // Without one it is a constant that the compiler folded, or a `this` it dropped.
  Value folded = {};
};

// Outermost first, so a name means the last that has it.
std::vector<Variable> variables_of(Runtime& runtime, Frame& frame);

// A variable of an enclosing function, which this frame has not captured.
struct OuterVariable {
  Variable variable;
  FrameHandle frame;  // Empty unless it is certain which frame has it.
};

std::vector<OuterVariable> uncaptured_variables_of(Thread& thread, Frame& frame);  // Innermost first.

}  // namespace weft::debugger
