// Lua's operations in full, metamethods and errors included, for slow paths and for the library.
#pragma once

#include <span>
#include <string_view>

#include "vm/lua/state.h"

namespace weft::lua {

inline bool is_true(Value value) { return !value.is_nil_or_false(); }
std::string_view type_name(Value value);                      // As `type` gives it.
std::string_view describe_type(Thread& thread, Value value);  // Prefers the metatable's __name.
Value metamethod(Thread& thread, Value value, Metamethod which);

Result<Value> new_string(Thread& thread, std::string_view text);

Result<Value> get(Thread& thread, Value receiver, Value key);
Result<void> set(Thread& thread, Value receiver, Value key, Value value);
Result<void> raw_set(Thread& thread, Object& table, Value key, Value value);  // Refuses nil and NaN.

bool raw_equal(Value left, Value right);
Result<bool> equal(Thread& thread, Value left, Value right);
Result<bool> less(Thread& thread, Value left, Value right);
Result<bool> less_equal(Thread& thread, Value left, Value right);
Result<Value> length(Thread& thread, Value value);

// Add to Complement; a unary operator takes its operand twice. Strings convert through their metatable.
Result<Value> arithmetic(Thread& thread, Metamethod operation, Value left, Value right);
// On two numbers. Absent where Lua would raise an error.
Value raw_arithmetic(Metamethod operation, Value left, Value right);

// The values must be on the value stack, and are overwritten.
Result<Value> concatenate(Thread& thread, std::span<Value> values);

}  // namespace weft::lua
