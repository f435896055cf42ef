// #sec-json-object
#pragma once

#include "vm/js/builtins/library.h"

namespace weft::js {

Result<Value> parse_json(Thread& thread, StringView text);
// For JSON.parse with a reviver. Gives a *record*: an Array of the parsed value and its source. The source of a
// primitive is its text. The source of an array or an object is another array or object, with a record for each member.
Result<Value> parse_json_with_sources(Thread& thread, StringView text);

// What JSON.rawJSON makes.
inline constexpr ObjectClass kRawJsonClass{"Object"};
inline bool is_raw_json(Value value) {
  return value.is_instance() && &as_instance(value)->object_class() == &kRawJsonClass;
}

// Gives a string, or undefined for a value that JSON leaves out.
Result<Value> stringify_json(Thread& thread, Value value, Value replacer, Value space);

}  // namespace weft::js
