// What a program calls a value or a running function, as far as its bytecode tells.
#pragma once

#include <string>
#include <string_view>

#include "vm/stack/walker.h"

namespace weft::lua {

struct Name {
  explicit operator bool() const { return !kind.empty(); }

  std::string_view kind;  // Such as "local" or "method". Empty if there is no name.
  std::string_view text;
};

bool is_lua(const Code& code);  // A stack may have frames of other languages, which the functions below cannot name.
const Code* lua_code_of(const Function& function);  // Null unless it is written in Lua.

Name name_of_operand(Frame& frame, Value operand);  // Of the instruction that the frame is at.
Name name_of_callee(Frame& caller);                 // What that instruction calls, metamethods included.
Name name_of_frame(const StackWalker& walker);      // What its caller calls it.

// Such as "print" or "string.rep", if a loaded module has the function; otherwise empty.
std::string find_in_modules(Thread& thread, Function& function);

// As scripts may know them: stripped code has no line, and a source called "?".
int visible_line(const Frame& frame);  // Or -1.
std::string_view visible_source(const Code* code);

}  // namespace weft::lua
