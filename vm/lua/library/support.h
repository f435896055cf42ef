// What every part of the library needs: argument checks with lua5.4's messages, and tables of built-ins.
//
// Indices count from 0. Each check handles the expected type inline, and leaves coercions and errors to a call.
#pragma once

#include <new>
#include <span>
#include <string_view>

#include "vm/lua/errors.h"
#include "vm/lua/semantics.h"
#include "vm/object/userdata.h"
#include "vm/stack/builtin.h"

namespace weft::lua {

// "bad argument #n to 'name' (<expected> expected, got <type>)".
WEFT_COLD Thrown raise_argument_type_error(Thread& thread, Arguments arguments, size_t index,
                                           std::string_view expected);

Result<int64_t> coerce_integer(Thread& thread, Arguments arguments, size_t index);
Result<double> coerce_float(Thread& thread, Arguments arguments, size_t index);
Result<String*> coerce_string(Thread& thread, Arguments arguments, size_t index);

WEFT_INLINE Result<Value> check_any(Thread& thread, Arguments arguments, size_t index) {
  if (index < arguments.size()) [[likely]]
    return arguments[index];
  return raise_argument_error(thread, index, "value expected");
}

WEFT_INLINE Result<int64_t> check_integer(Thread& thread, Arguments arguments, size_t index) {
  if (arguments[index].is_integer()) [[likely]]
    return arguments[index].as_integer();
  return coerce_integer(thread, arguments, index);
}

WEFT_INLINE Result<double> check_float(Thread& thread, Arguments arguments, size_t index) {
  if (arguments[index].is_number()) [[likely]]
    return arguments[index].to_float();
  return coerce_float(thread, arguments, index);
}

// A number is converted in place, so the string lives as long as the frame.
WEFT_INLINE Result<String*> check_string(Thread& thread, Arguments arguments, size_t index) {
  if (arguments[index].is_string()) [[likely]]
    return arguments[index].as_string();
  return coerce_string(thread, arguments, index);
}

// Like all text of a String, it is followed by a NUL.
WEFT_INLINE Result<std::string_view> check_text(Thread& thread, Arguments arguments, size_t index) {
  return TRY(check_string(thread, arguments, index))->view();
}

WEFT_INLINE Result<Object*> check_table(Thread& thread, Arguments arguments, size_t index) {
  if (arguments[index].is_object()) [[likely]]
    return arguments[index].as_object();
  return raise_argument_type_error(thread, arguments, index, "table");
}

WEFT_INLINE Result<Function*> check_function(Thread& thread, Arguments arguments, size_t index) {
  if (arguments[index].is_function()) [[likely]]
    return arguments[index].as_function();
  return raise_argument_type_error(thread, arguments, index,
                                   arguments[index].is_callable_instance() ? "Lua function" : "function");
}

// A function of either language.
WEFT_INLINE Result<Value> check_callback(Thread& thread, Arguments arguments, size_t index) {
  return arguments[index].is_callable_instance() ? arguments[index] : TRY(check_function(thread, arguments, index));
}

WEFT_INLINE Result<int64_t> optional_integer(Thread& thread, Arguments arguments, size_t index, int64_t fallback) {
  if (arguments[index].is_nil()) return fallback;
  return check_integer(thread, arguments, index);
}

WEFT_INLINE Result<std::string_view> optional_text(Thread& thread, Arguments arguments, size_t index,
                                                   std::string_view fallback) {
  if (arguments[index].is_nil()) return fallback;
  return check_text(thread, arguments, index);
}

// The position of the argument among `names`. Without a fallback the argument is required.
Result<size_t> check_option(Thread& thread, Arguments arguments, size_t index, std::span<const std::string_view> names,
                            std::string_view fallback = {});

// The most values that a built-in returns, as in lua5.4, whose stack holds no more.
inline constexpr size_t kMaxResults = 999'990;

WEFT_INLINE bool can_push(Thread& thread, size_t count) {
  return count <= Thread::kSpareSlots / 2 || (count <= kMaxResults && thread.has_room_for(count));
}
// Makes sure that `count` more values can be pushed, or raises "stack overflow (<what>)".
Result<void> reserve_stack(Thread& thread, size_t count, std::string_view what);

// What the running built-in has pushed since its frame ended at `first`.
inline std::span<Value> pushed_since(Thread& thread, Value* first) { return {first, thread.stack_end()}; }

// For the library's own short texts, which cannot fail.
inline Value literal(Thread& thread, std::string_view text) { return thread.runtime->string(text); }

WEFT_INLINE Result<Value> make_string(Thread& thread, std::string_view text) {
  if (text.size() == 1) return Value(thread.runtime->character(static_cast<uint8_t>(text[0])));
  if (String* string = thread.runtime->string(text)) [[likely]]
    return Value(string);
  return raise_out_of_memory(thread);
}

// As %p shows it, and as C knows it. Null for a value that has none.
inline const void* address_of(Value value) {
  if (value.is_userdata()) return value.as_userdata()->data();
  return value.is_cell() ? value.as_cell() : value.is_pointer() ? value.as_pointer() : nullptr;
}

Value number_to_string(Thread& thread, Value number);

inline Object* new_table(Thread& thread, uint32_t name_count = 0) {
  return Object::create(*thread.runtime, name_count);
}
// Raw access by a name of at most String::kMaxInternedLength bytes.
Value get_field(Thread& thread, const Object& table, std::string_view name);
void set_field(Thread& thread, Object& table, std::string_view name, Value value);
Result<void> set_element(Thread& thread, Object& table, int64_t index, Value value);

// The built-in must be static. Each upvalue gets a box of its own.
Function* new_builtin(Thread& thread, const Builtin& builtin, std::initializer_list<Value> upvalues = {});
inline Box& upvalue(Arguments arguments, size_t index) { return *arguments.callee().captures()[index]; }

// Holds C++ state for built-ins that have it as an upvalue. No destructor runs.
template <class Data>
Userdata* new_userdata(Thread& thread, const Data& data, uint32_t value_count = 0) {
  static_assert(std::is_trivially_destructible_v<Data> && sizeof(Data) <= gc::Heap::kMaxInlineBytes / 2);
  Userdata* userdata = Userdata::create(*thread.runtime, sizeof(Data), value_count);
  new (userdata->data()) Data(data);
  return userdata;
}
template <class Data>
Data& upvalue_data(Arguments arguments, size_t index) {
  return *static_cast<Data*>(upvalue(arguments, index).get().as_userdata()->data());
}

// Stores each under the last part of its name: "math.floor" as `floor`, "file:read" as `read`.
void register_builtins(Thread& thread, Object& table, std::span<const Builtin> builtins,
                       std::initializer_list<Value> upvalues = {});
void register_function(Thread& thread, Object& table, Function& function);
// A new table of them, with room for `other_names` more.
Object* new_library(Thread& thread, std::span<const Builtin> builtins, uint32_t other_names = 0);

// As `error`: a string gains the position of the frame at `level`.
WEFT_COLD Thrown raise_from(Thread& thread, Value error, size_t level);

// true or nil, "exit" or "signal", and the number: how io and os report a status from `system` or `pclose`.
Returned process_outcome(Thread& thread, Arguments arguments, int status);
// nil, "<subject>: <what errno says>", errno: how io and os report a failure.
Returned system_failure(Thread& thread, Arguments arguments, std::string_view subject = {});

}  // namespace weft::lua
