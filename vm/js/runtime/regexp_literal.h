// What the compiler asks of regular expressions. vm/js/builtins/regexp.cpp defines it.
#pragma once

#include "vm/js/runtime/object.h"

namespace weft::js {

Result<Object*> regexp_create(Thread& thread, String* pattern, String* flags);
// For the early error: the message, or nothing if the literal is sound.
std::optional<std::string> check_regexp_literal(StringView pattern, StringView flags);

}  // namespace weft::js
