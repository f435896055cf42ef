#include "vm/lua/semantics.h"

#include <algorithm>
#include <compare>
#include <cstring>

#include "vm/lua/arithmetic.h"
#include "vm/lua/crossing/crossing.h"
#include "vm/lua/errors.h"
#include "vm/lua/numbers.h"
#include "vm/object/userdata.h"
#include "vm/stack/call.h"

namespace weft::lua {
namespace {

constexpr int kMaxChain = 2000;

WEFT_INLINE const Object* metatable_of(Thread& thread, Value value) {
  if (value.is_object()) return value.as_object()->metatable();
  if (!value.is_userdata()) return thread.runtime->stand_in(value.tag())->metatable();
  if (const Object* metatable = value.as_userdata()->metatable) return metatable;
  return is_foreign_object(thread, value) ? thread.runtime->stand_in(Tag::Instance)->metatable() : nullptr;
}

// The __index metamethod. A shape knows its slot without a search.
WEFT_INLINE Value index_handler(Thread& thread, Value value) {
  const Object* metatable = metatable_of(thread, value);
  if (metatable == nullptr) return Value::nil();
  if (metatable->shape->named_overrides & override_bit(Override::Index))
    return metatable->slot(metatable->shape->index_slot).get();
  return thread.runtime->override_of(*metatable, Override::Index);
}

Value binary_metamethod(Thread& thread, Value left, Value right, Metamethod which) {
  Value handler = metamethod(thread, left, which);
  return handler.is_nil() ? metamethod(thread, right, which) : handler;
}

// Exact, even where the integer is no float.
std::partial_ordering compare_numbers(Value left, Value right) {
  if (left.is_integer() && right.is_integer()) return left.as_integer() <=> right.as_integer();
  if (is_exact_as_float(left) && is_exact_as_float(right)) return left.to_float() <=> right.to_float();
  if (left.is_float()) return 0 <=> compare_numbers(right, left);
  // A float near an integer this large is whole, so the fraction cannot decide.
  int64_t whole = 0;
  if (float_to_integer(std::floor(right.as_float()), whole)) return left.as_integer() <=> whole;
  return 0.0 <=> right.as_float();
}

// In the order of the locale, piece by piece between NULs.
int compare_strings(std::string_view left, std::string_view right) {
  while (true) {
    if (int order = std::strcoll(left.data(), right.data())) return order;  // NOLINT: strings end in a NUL.
    size_t left_piece = std::strlen(left.data());                           // NOLINT
    size_t right_piece = std::strlen(right.data());                         // NOLINT
    if (left_piece == left.size() || right_piece == right.size()) {
      return (left_piece < left.size() ? 1 : 0) - (right_piece < right.size() ? 1 : 0);
    }
    left.remove_prefix(left_piece + 1);
    right.remove_prefix(right_piece + 1);
  }
}

Result<bool> call_test(Thread& thread, Value handler, Value left, Value right) {
  return is_true(TRY(call(thread, handler, {left, right})));
}

Thrown raise_order_error(Thread& thread, Value left, Value right) {
  std::string first(describe_type(thread, left));
  std::string second(describe_type(thread, right));
  return raise_here(thread,
                    "attempt to compare " + (first == second ? "two " + first + " values" : first + " with " + second));
}

Thrown raise_arithmetic_error(Thread& thread, Metamethod operation, Value left, Value right) {
  if (Value large = left.is_number() ? right : left; large.is_bigint()) {
    return raise_here(thread, "BigInt" + describe_operand(thread, large) + " does not fit in a 64-bit integer");
  }
  if (!left.is_number() || !right.is_number()) {
    return raise_type_error(thread, left.is_number() ? right : left,
                            is_bitwise(operation) ? "perform bitwise operation on" : "perform arithmetic on");
  }
  Value culprit = to_integer(left) ? right : left;
  return raise_here(thread, "number" + describe_operand(thread, culprit) + " has no integer representation");
}

bool is_text(Value value) { return value.is_string() || value.is_number(); }

// Of strings and numbers.
Result<Value> join(Thread& thread, std::span<Value> values) {
  char small[256];
  size_t length = 0;
  size_t copied = 0;
  for (Value& value : values) {
    NumberBuffer digits;
    std::string_view text = value.is_string() ? value.as_string()->view() : format_number(value, digits);
    if (length + text.size() <= sizeof small) {
      std::memcpy(small + length, text.data(), text.size());
      copied++;
    }
    length += text.size();
  }
  if (copied == values.size()) return new_string(thread, {small, length});
  if (length > String::kMaxLength) return raise_here(thread, "string length overflow");
  String* result = thread.runtime->heap.could_fit(length) ? thread.runtime->long_string(length) : nullptr;
  if (result == nullptr) return raise_out_of_memory(thread);
  char* end = result->data();
  for (Value& value : values) {
    NumberBuffer digits;
    std::string_view text = value.is_string() ? value.as_string()->view() : format_number(value, digits);
    end += text.copy(end, text.size());
  }
  return Value(result);
}

Result<void> set_plainly(Thread& thread, Object& table, Value key, Value value, bool is_spelled) {
  if (!is_spelled) return raw_set(thread, table, key, value);
  table.set_name(*thread.runtime, key.as_string(), value);
  return {};
}

}  // namespace

std::string_view type_name(Value value) {
  switch (value.tag()) {
    case Tag::Nil: return "nil";
    case Tag::False:
    case Tag::True: return "boolean";
    case Tag::Integer:
    case Tag::Float: return "number";
    case Tag::String: return "string";
    case Tag::Object: return "table";
    case Tag::Function: return "function";
    case Tag::Instance: return value.is_callable_instance() ? "function" : "userdata";
    case Tag::Symbol:
    case Tag::BigInt:
    case Tag::Pointer:
    case Tag::Userdata: return "userdata";
    case Tag::Thread: return "thread";
    default: return "no value";
  }
}

std::string_view describe_type(Thread& thread, Value value) {
  if (value.is_instance()) return value.is_callable_instance() ? "JavaScript function" : "JavaScript object";
  if (value.is_bigint()) return "BigInt beyond 64 bits";
  Value name = value.is_object() || value.is_userdata() ? metamethod(thread, value, Metamethod::Name) : Value::nil();
  return name.is_string() ? name.as_string()->view() : type_name(value);
}

Value metamethod(Thread& thread, Value value, Metamethod which) {
  const Object* metatable = metatable_of(thread, value);
  return metatable != nullptr ? metatable->get_name(State::of(thread).name_of(which)) : Value::nil();
}

Result<Value> new_string(Thread& thread, std::string_view text) {
  String* string = thread.runtime->string(text);
  if (string == nullptr) return raise_out_of_memory(thread);
  return Value(string);
}

Result<Value> get(Thread& thread, Value receiver, Value key) {
  bool is_name = key.is_string() && key.as_string()->is_interned();
  for (int links = 0; links < kMaxChain; links++) {
    if (receiver.is_object()) {
      Value value = is_name ? receiver.as_object()->get_name(key.as_string()) : receiver.as_object()->get(key);
      if (!value.is_nil()) return value;
    }
    Value handler = index_handler(thread, receiver);
    if (handler.is_nil()) {
      if (receiver.is_object()) return Value::nil();
      return raise_type_error(thread, receiver, "index");
    }
    if (handler.is_function() || handler.is_callable_instance()) return call(thread, handler, {receiver, key});
    receiver = handler;
  }
  return raise_here(thread, "'__index' chain too long; possible loop");
}

Result<Value> Language::get(Thread& thread, Value receiver, Value key) const { return lua::get(thread, receiver, key); }

Result<void> Language::set(Thread& thread, Value receiver, Value key, Value value, bool is_spelled) const {
  for (int links = 0; links < kMaxChain; links++) {
    Object* table = receiver.is_object() ? receiver.as_object() : nullptr;
    if (table != nullptr && (!table->shape->may_have(Override::NewIndex) || !table->get(key).is_nil())) {
      return set_plainly(thread, *table, key, value, is_spelled);
    }
    Value handler = metamethod(thread, receiver, Metamethod::NewIndex);
    if (handler.is_nil()) {
      if (table != nullptr) return set_plainly(thread, *table, key, value, is_spelled);
      return raise_type_error(thread, receiver, "index");
    }
    if (handler.is_function() || handler.is_callable_instance()) {
      TRY(call(thread, handler, {receiver, key, value}));
      return {};
    }
    receiver = handler;
  }
  return raise_here(thread, "'__newindex' chain too long; possible loop");
}

Result<void> set(Thread& thread, Value receiver, Value key, Value value) {
  return kLanguage.set(thread, receiver, key, value, false);
}

Result<void> raw_set(Thread& thread, Object& table, Value key, Value value) {
  if (key.is_nil()) return raise_here(thread, "table index is nil");
  if (key.is_float() && std::isnan(key.as_float())) return raise_here(thread, "table index is NaN");
  if (!table.set_computed(*thread.runtime, key, value)) return raise_out_of_memory(thread);
  return {};
}

bool raw_equal(Value left, Value right) {
  if (left.is_number() && right.is_number()) return compare_numbers(left, right) == 0;
  if (left.is_string() && right.is_string()) return left.as_string()->equals(*right.as_string());
  return left.is_identical(right);
}

Result<bool> equal(Thread& thread, Value left, Value right) {
  if (raw_equal(left, right)) return true;
  if (left.tag() != right.tag() || !(left.is_object() || left.is_userdata())) return false;
  Value handler = binary_metamethod(thread, left, right, Metamethod::Equal);
  return handler.is_nil() ? Result<bool>(false) : call_test(thread, handler, left, right);
}

Result<bool> less(Thread& thread, Value left, Value right) {
  if (left.is_number() && right.is_number()) return compare_numbers(left, right) < 0;
  if (left.is_string() && right.is_string())
    return compare_strings(left.as_string()->view(), right.as_string()->view()) < 0;
  Value handler = binary_metamethod(thread, left, right, Metamethod::Less);
  if (handler.is_nil()) return raise_order_error(thread, left, right);
  return call_test(thread, handler, left, right);
}

Result<bool> less_equal(Thread& thread, Value left, Value right) {
  if (left.is_number() && right.is_number()) return compare_numbers(left, right) <= 0;
  if (left.is_string() && right.is_string())
    return compare_strings(left.as_string()->view(), right.as_string()->view()) <= 0;
  Value handler = binary_metamethod(thread, left, right, Metamethod::LessEqual);
  if (!handler.is_nil()) return call_test(thread, handler, left, right);
  // Lua 5.3's rule, which Debian's build keeps.
  handler = binary_metamethod(thread, right, left, Metamethod::Less);
  if (handler.is_nil()) return raise_order_error(thread, left, right);
  return !TRY(call_test(thread, handler, right, left));
}

Result<Value> length(Thread& thread, Value value) {
  if (value.is_string()) return Value::integer(value.as_string()->length);
  Value handler = metamethod(thread, value, Metamethod::Length);
  if (!handler.is_nil()) return call(thread, handler, {value, value});
  if (value.is_object()) return Value::integer(value.as_object()->border());
  return raise_type_error(thread, value, "get length of");
}

Result<Value> arithmetic(Thread& thread, Metamethod operation, Value left, Value right) {
  if (left.is_number() && right.is_number()) {
    Value result = raw_arithmetic(operation, left, right);
    if (!result.is_absent()) return result;
    if (operation == Metamethod::Modulo) return raise_here(thread, "attempt to perform 'n%0'");
    if (operation == Metamethod::FloorDivide) return raise_here(thread, "attempt to divide by zero");
  }
  Value handler = binary_metamethod(thread, left, right, operation);
  if (handler.is_nil()) return raise_arithmetic_error(thread, operation, left, right);
  return call(thread, handler, {left, right});
}

Result<Value> concatenate(Thread& thread, std::span<Value> values) {
  while (values.size() > 1) {
    size_t run = 0;
    while (run < values.size() && is_text(values[values.size() - 1 - run])) run++;
    Value result;
    if (run >= 2) {
      result = TRY(join(thread, values.last(run)));
    } else {
      run = 2;
      Value left = values[values.size() - 2];
      Value right = values.back();
      Value handler = binary_metamethod(thread, left, right, Metamethod::Concat);
      if (handler.is_nil()) return raise_type_error(thread, is_text(left) ? right : left, "concatenate");
      result = TRY(call(thread, handler, {left, right}));
    }
    values = values.first(values.size() - run + 1);
    values.back() = result;
  }
  return values[0];
}

}  // namespace weft::lua
