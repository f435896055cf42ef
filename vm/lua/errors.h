// Raising errors that read as lua5.4's do.
#pragma once

#include <string>
#include <string_view>

#include "vm/stack/thread.h"

namespace weft::lua {

// "file:line: " for the frame `level` below the top, or nothing if that is no Lua frame. As luaL_where.
std::string where(Thread& thread, size_t level);

Thrown raise_message(Thread& thread, std::string_view message);  // As it is.
Thrown raise_error(Thread& thread, std::string_view message);    // From a built-in: with its caller's position.
Thrown raise_here(Thread& thread, std::string_view message);     // From an operation: with the top frame's position.
Thrown raise_out_of_memory(Thread& thread);

// " (local 'x')" if the top frame's instruction has `culprit` as an operand with a name; otherwise empty.
std::string describe_operand(Thread& thread, Value culprit);
// "attempt to <action> a <type> value (local 'x')".
Thrown raise_type_error(Thread& thread, Value culprit, std::string_view action);
Thrown raise_call_error(Thread& thread, Value callee);

// From a built-in: "bad argument #<index + 1> to 'name' (<message>)".
Thrown raise_argument_error(Thread& thread, size_t index, std::string_view message);

// As luaL_traceback, of `subject`, from `level` below its top. Begins with "stack traceback:".
std::string traceback(Thread& subject, size_t level);

}  // namespace weft::lua
