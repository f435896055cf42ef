// #sec-json-object
#pragma once

#include "vm/js/builtins/library.h"

namespace weft::js {

Result<Value> parse_json(Thread& thread, StringView text);
// A string, or undefined.
Result<Value> stringify_json(Thread& thread, Value value, Value replacer, Value space);

}  // namespace weft::js
