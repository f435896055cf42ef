// #sec-json-object
#pragma once

#include "vm/js/builtins/library.h"

namespace weft::js {

Result<Value> parse_json(Thread& thread, StringView text);
// Gives a record, for a reviver: an Array of the value and of where it came from. For a primitive that is its source
// text. For an array or an object it is one of the same kind, with a record in place of each member.
Result<Value> parse_json_with_sources(Thread& thread, StringView text);

// What JSON.rawJSON makes.
inline constexpr ObjectClass kRawJsonClass{"Object"};
inline bool is_raw_json(Value value) {
  return value.is_instance() && &as_instance(value)->object_class() == &kRawJsonClass;
}

// A string, or undefined.
Result<Value> stringify_json(Thread& thread, Value value, Value replacer, Value space);

}  // namespace weft::js
