// Completing a name, or a path such as `a.b:c`, for the debugger and the REPL. No script runs.
#pragma once

#include "debugger/engine/children.h"
#include "debugger/engine/language_id.h"

namespace weft::debugger {

Value globals_of(Thread& thread, LanguageId language);

// What the last name of the text could be, in order. The variables come innermost first, and hide the globals.
std::vector<std::string> complete_name(Thread& thread, LanguageId language, std::string_view text,
                                       std::vector<Child> variables = {});

}  // namespace weft::debugger
