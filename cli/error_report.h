// The text of an uncaught error.
#pragma once

#include <string>
#include <string_view>

#include "vm/stack/thread.h"

namespace weft::cli {

// A message handler that adds the traceback, and before it, if asked, the line of source.
Function* new_message_handler(Thread& thread, bool shows_source);

// "\n   12 | the line" for a syntax error in this file; empty if there is no such line.
std::string excerpt_for_syntax_error(const char* path, std::string_view message);

}  // namespace weft::cli
