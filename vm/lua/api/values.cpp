// Values between C and a stack, and the operators on them.
#include <fmt/core.h>

#include <cstring>

#include "vm/lua/api/bridge.h"
#include "vm/lua/numbers.h"
#include "vm/support/utf8.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;

namespace {

template <class Number>
Number report_conversion(std::optional<Number> number, int* succeeded) {
  if (succeeded != nullptr) *succeeded = number.has_value();
  return number.value_or(0);
}

// The conversions are separate functions, so that the common cases need no machine frame.
[[gnu::noinline]] lua_Number convert_to_float(lua_State* state, int index, int* succeeded) {
  std::optional<Value> number = to_number(value_at(state, index));
  return report_conversion(number ? std::optional(number->to_float()) : std::nullopt, succeeded);
}

[[gnu::noinline]] lua_Integer convert_to_integer(lua_State* state, int index, int* succeeded) {
  return report_conversion(to_integer(value_at(state, index)), succeeded);
}

[[gnu::noinline]] const char* convert_to_string(lua_State* state, int index, size_t* length) {
  store(state, index, number_to_string(*state->thread, value_at(state, index)));
  if (is_poll_due(state)) collect_if_due(state);
  return lua_tolstring(state, index, length);
}

// Returns how many upvalues the closure is to have.
[[gnu::noinline]] int check_library_upvalues(lua_State* state, const Function& function, int count) {
  const auto& builtin = *static_cast<const Builtin*>(function.executable);
  if (builtin.shows_captures && count == 0) luaL_error(state, "'%s' needs its upvalue", builtin.name);
  if (builtin.shows_captures) return count;
  drop(state, count);
  return 0;
}

void append_number(std::string& text, Value number) {
  NumberBuffer buffer;
  text.append(format_number(number, buffer));
}

Result<Value> format_text(Thread& thread, const char* format, va_list arguments) {
  std::string text;
  for (const char* mark; (mark = std::strchr(format, '%')) != nullptr; format = mark + 2) {
    text.append(format, mark);
    switch (mark[1]) {
      case 's': {
        const char* piece = va_arg(arguments, const char*);
        text.append(piece != nullptr ? piece : "(null)");
        break;
      }
      case 'p': {
        const void* address = va_arg(arguments, void*);
        text.append(address != nullptr ? fmt::format("{}", address) : "(nil)");
        break;
      }
      case 'c': text.push_back(static_cast<char>(va_arg(arguments, int))); break;
      case 'd': append_number(text, Value::integer(va_arg(arguments, int))); break;
      case 'I': append_number(text, Value::integer(va_arg(arguments, lua_Integer))); break;
      case 'f': append_number(text, Value::floating(va_arg(arguments, double))); break;
      case 'U': append_utf8(text, va_arg(arguments, long) & kMaxEncodable); break;
      case '%': text.push_back('%'); break;
      default: return raise_here(thread, fmt::format("invalid conversion '%{}' to 'lua_pushfstring'", mark[1]));
    }
  }
  return make_string(thread, text.append(format));
}

}  // namespace

int lua_type(lua_State* state, int index) { return type_of(value_at(state, index, Value::absent())); }

const char* lua_typename(lua_State*, int type) {
  static constexpr const char* kNames[] = {"no value", "nil",   "boolean",  "userdata", "number",
                                           "string",   "table", "function", "userdata", "thread"};
  return kNames[type + 1];
}

int lua_isinteger(lua_State* state, int index) { return value_at(state, index).is_integer(); }

int lua_isnumber(lua_State* state, int index) {
  Value value = value_at(state, index);
  return value.is_number() || to_number(value).has_value();
}

int lua_isstring(lua_State* state, int index) {
  Value value = value_at(state, index);
  return value.is_string() || value.is_number();
}

int lua_iscfunction(lua_State* state, int index) {
  Value value = value_at(state, index);
  return value.is_function() && !value.as_function()->executable->is_script();
}

int lua_isuserdata(lua_State* state, int index) {
  int type = lua_type(state, index);
  return type == LUA_TUSERDATA || type == LUA_TLIGHTUSERDATA;
}

lua_Number lua_tonumberx(lua_State* state, int index, int* succeeded) {
  const Value* value = plain_slot_at(state, index);
  if (value == nullptr || !value->is_number()) return convert_to_float(state, index, succeeded);
  return report_conversion(std::optional(value->to_float()), succeeded);
}

lua_Integer lua_tointegerx(lua_State* state, int index, int* succeeded) {
  const Value* value = plain_slot_at(state, index);
  if (value == nullptr || !value->is_integer()) return convert_to_integer(state, index, succeeded);
  return report_conversion(std::optional(value->as_integer()), succeeded);
}

int lua_toboolean(lua_State* state, int index) { return is_true(value_at(state, index)); }

const char* lua_tolstring(lua_State* state, int index, size_t* length) {
  Value value = value_at(state, index);
  if (value.is_number()) return convert_to_string(state, index, length);
  if (length != nullptr) *length = value.is_string() ? value.as_string()->length : 0;
  return value.is_string() ? value.as_string()->data() : nullptr;
}

lua_Unsigned lua_rawlen(lua_State* state, int index) {
  Value value = value_at(state, index);
  if (value.is_object()) return value.as_object()->border();
  if (value.is_string()) return value.as_string()->length;
  return value.is_userdata() ? value.as_userdata()->size : 0;
}

lua_CFunction lua_tocfunction(lua_State* state, int index) {
  Value value = value_at(state, index);
  if (const ForeignFunction* foreign = ForeignFunction::of(value)) return foreign->function;
  return lua_iscfunction(state, index) ? state->bridge->c_function_for(*value.as_function()) : nullptr;
}

void* lua_touserdata(lua_State* state, int index) {
  Value value = value_at(state, index);
  if (value.is_userdata()) return value.as_userdata()->data();
  return value.is_pointer() ? value.as_pointer() : nullptr;
}

lua_State* lua_tothread(lua_State* state, int index) {
  Value value = value_at(state, index);
  return value.is_thread() ? state->bridge->state_of(*value.as_thread()) : nullptr;
}

const void* lua_topointer(lua_State* state, int index) { return address_of(value_at(state, index)); }

void lua_pushnil(lua_State* state) { push(state, Value::nil()); }
void lua_pushboolean(lua_State* state, int truth) { push(state, Value::boolean(truth != 0)); }
void lua_pushinteger(lua_State* state, lua_Integer number) { push(state, Value::integer(number)); }
void lua_pushnumber(lua_State* state, lua_Number number) { push(state, Value::floating(number)); }
void lua_pushlightuserdata(lua_State* state, void* address) { push(state, Value::pointer(address)); }

int lua_pushthread(lua_State* state) {
  push(state, state->thread);
  return state->thread->is_main();
}

const char* lua_pushlstring(lua_State* state, const char* text, size_t length) {
  return push_text(state, {length == 0 ? "" : text, length});
}

const char* lua_pushstring(lua_State* state, const char* text) {
  if (text == nullptr) {
    lua_pushnil(state);
    return nullptr;
  }
  String* string = state->bridge->name_for(text);
  if (string == nullptr) fail_for_memory(state);
  push_new(state, string);
  return string->data();
}

const char* lua_pushvfstring(lua_State* state, const char* format, va_list arguments) {
  Value text = perform(state, [&](Thread& thread) { return format_text(thread, format, arguments); });
  push_new(state, text);
  return text.as_string()->data();
}

const char* lua_pushfstring(lua_State* state, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char* text = lua_pushvfstring(state, format, arguments);
  va_end(arguments);
  return text;
}

void lua_pushcclosure(lua_State* state, lua_CFunction function, int upvalue_count) {
  Function* plain = state->bridge->function_for(function);
  if (!is_foreign(*plain->executable)) [[unlikely]]
    upvalue_count = check_library_upvalues(state, *plain, upvalue_count);
  if (upvalue_count == 0) return push(state, plain);
  Runtime& runtime = state->bridge->runtime;
  Function* closure = Function::create(runtime, plain->executable, upvalue_count);
  while (upvalue_count-- > 0) closure->captures()[upvalue_count] = Box::create(runtime, pop(state));
  push_new(state, closure);
}

size_t lua_stringtonumber(lua_State* state, const char* text) {
  std::optional<Value> number = parse_number(text);
  if (!number) return 0;
  push(state, *number);
  return std::strlen(text) + 1;
}

void lua_arith(lua_State* state, int operation) {
  using enum Metamethod;
  static constexpr Metamethod kByOperation[] = {Add, Subtract, Multiply, Modulo,    Power,      Divide, FloorDivide,
                                                And, Or,       Xor,      ShiftLeft, ShiftRight, Negate, Complement};
  static_assert(kByOperation[LUA_OPADD] == Add && kByOperation[LUA_OPBNOT] == Complement);
  int count = operation == LUA_OPUNM || operation == LUA_OPBNOT ? 1 : 2;
  Value left = value_at(state, -count);
  Value right = value_at(state, -1);
  Value result =
      perform(state, [&](Thread& thread) { return arithmetic(thread, kByOperation[operation], left, right); });
  drop(state, count);
  push(state, result);
}

int lua_rawequal(lua_State* state, int left_index, int right_index) {
  Value left = value_at(state, left_index, Value::absent());
  return !left.is_absent() && raw_equal(left, value_at(state, right_index, Value::absent()));
}

int lua_compare(lua_State* state, int left_index, int right_index, int operation) {
  Value left = value_at(state, left_index, Value::absent());
  Value right = value_at(state, right_index, Value::absent());
  if (left.is_absent() || right.is_absent()) return 0;
  return perform(state, [&](Thread& thread) {
    if (operation == LUA_OPEQ) return equal(thread, left, right);
    return operation == LUA_OPLT ? less(thread, left, right) : less_equal(thread, left, right);
  });
}

void lua_concat(lua_State* state, int count) {
  if (count == 0) lua_pushliteral(state, "");
  if (count < 2) return;
  std::span operands(slot_at(state, -count), count);
  Value result = perform(state, [&](Thread& thread) {
    // The operands are overwritten, which only the current thread's may be while script runs.
    Value* first = thread.stack_end();
    for (Value value : state->thread->fiber.find(operands)) thread.push(value);
    Result<Value> joined = concatenate(thread, pushed_since(thread, first));
    thread.pop_to(first);
    return joined;
  });
  drop(state, count);
  push_new(state, result);
}

void lua_len(lua_State* state, int index) {
  Value value = value_at(state, index);
  push(state, perform(state, [&](Thread& thread) { return length(thread, value); }));
}
