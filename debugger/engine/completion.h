// Completing a name, or a path such as `a.b:c`, for the debugger and the REPL. No script runs.
#pragma once

#include "vm/stack/inspection/children.h"

namespace weft::debugger {

// What the last name of the text could be, in order. The variables come innermost first, and hide the globals.
std::vector<std::string> complete_name(Thread& thread, const Language& language, std::string_view text,
                                       std::vector<inspection::Child> variables = {});

}  // namespace weft::debugger
