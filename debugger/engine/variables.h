// The variables that a script frame can see.
#pragma once

#include "debugger/engine/frames.h"

namespace weft::debugger {

using inspection::Variable;

// Outermost first, so a name means the last that has it.
std::vector<Variable> variables_of(Runtime& runtime, Frame& frame);

// A variable of an enclosing function, which this frame has not captured.
struct OuterVariable {
  Variable variable;
  FrameHandle frame;  // Empty unless it is certain which frame has it.
};

std::vector<OuterVariable> uncaptured_variables_of(Thread& thread, Frame& frame);  // Innermost first.

}  // namespace weft::debugger
