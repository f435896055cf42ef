// The variables that a script frame can see.
#pragma once

#include "debugger/engine/frames.h"

namespace weft::debugger {

using inspection::Variable;

// Outermost first, so a name means the last that has it.
std::vector<Variable> variables_of(Runtime& runtime, Frame& frame);

std::vector<Variable> variables_of(const Inspector::Awaiter& awaiter);  // As constants.

bool is_spellable(std::string_view name);  // False for a variable that a compiler made up.

}  // namespace weft::debugger
