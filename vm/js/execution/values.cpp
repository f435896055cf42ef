// The operations that are single operators or conversions.
#include <fmt/core.h>

#include "vm/js/crossing/crossing.h"
#include "vm/js/execution/function_info.h"
#include "vm/js/execution/operations.h"
#include "vm/js/runtime/peek.h"
#include "vm/js/runtime/regexp_literal.h"
#include "vm/js/support/number_text.h"
#include "vm/stack/walker.h"

namespace weft::js::operations {
namespace {

// Null unless they are all numbers or narrow strings, and are short together.
String* concatenate_short(Thread& thread, std::span<const Value> values) {
  std::array<char, 256> text;
  size_t length = 0;
  for (Value value : values) {
    NumberBuffer digits;
    if (!value.is_number() && !(value.is_string() && is_kind(*value.as_string(), CellKind::String))) return nullptr;
    std::string_view part = value.is_number() ? format_number(value.to_float(), digits) : value.as_string()->view();
    if (part.size() > text.size() - length) return nullptr;
    length += part.copy(text.data() + length, part.size());
  }
  return make_string(thread, std::string_view(text.data(), length));
}

}  // namespace

Result<Value> type_of(Thread& thread, const Inputs& inputs) { return js::type_of(thread, inputs[0]); }

Result<Value> to_string(Thread& thread, const Inputs& inputs) { return TRY(js::to_string(thread, inputs[0])); }

Result<Value> to_object(Thread& thread, const Inputs& inputs) { return js::to_object(thread, inputs[0]); }

// Converts only as far as a primitive, since the remaining steps have no side effects.
Result<Value> to_property_key(Thread& thread, const Inputs& inputs) {
  return to_primitive(thread, inputs[0], Hint::String);
}

// Any number of values.
Result<Value> concatenate(Thread& thread, const Inputs& inputs) {
  if (String* whole = concatenate_short(thread, inputs.values)) return whole;
  // A long part is linked and not copied, so that building a string turn by turn stays linear.
  constexpr uint32_t kMaxCopiedLength = 256;
  String* head = names(thread).empty.name();
  std::optional<StringBuilder> tail(thread);
  for (Value value : inputs.values) {
    if (value.is_number()) {
      NumberBuffer buffer;
      tail->append(format_number(value.to_float(), buffer));
      continue;
    }
    String* part = value.is_string() ? value.as_string() : TRY(js::to_string(thread, value));
    if (part->length <= kMaxCopiedLength) {
      tail->append(part);
      continue;
    }
    head = TRY(js::concatenate(thread, TRY(js::concatenate(thread, head, TRY(tail->finish()))), part));
    tail.emplace(thread);
  }
  String* rest = TRY(tail->finish());
  return head->length == 0 ? rest : TRY(js::concatenate(thread, head, rest));
}

// The Intrinsic of the error's type, the message.
Result<Value> throw_error(Thread& thread, const Inputs& inputs) {
  return js::throw_error(thread, static_cast<Intrinsic>(inputs[0].as_integer()),
                         to_utf8(thread, inputs[1].as_string()));
}

// No inputs. Throws for a class constructor that was called without `new`.
Result<Value> throw_needs_new(Thread& thread, const Inputs&) {
  return throw_type_error(
      thread, fmt::format("Class constructor {} cannot be invoked without 'new'{}", StackWalker(thread).frame().name(),
                          hint_for_caller(thread, Slip::NoConstruction)));
}

// Undefined or null, and the pattern's first key or undefined.
Result<Value> throw_not_destructurable(Thread& thread, const Inputs& inputs) {
  std::string value = describe(thread, inputs[0]);
  std::string part = inputs[1].is_string() ? "property '" + to_utf8(thread, inputs[1].as_string()) + "' of " : "";
  std::string text(subject_text(inputs.code, inputs.instruction));
  return throw_type_error(
      thread, "Cannot destructure " + part + "'" + (text.empty() ? value : text) + "' as it is " + value + ".");
}

// The key, the object.
Result<Value> has_property(Thread& thread, const Inputs& inputs) {
  Value answer = inputs[1].is_instance() ? peek_presence(thread, inputs.object(1), inputs[0]) : Value::nil();
  if (!answer.is_nil()) return answer;
  inputs.profile.events |= Profile::kOverride;
  if (!is_object(inputs[1])) {
    auto bare = [&](Value value) {
      return value.is_string() ? to_utf8(thread, value.as_string()) : describe(thread, value);
    };
    return throw_type_error(thread,
                            "Cannot use 'in' operator to search for '" + bare(inputs[0]) + "' in " + bare(inputs[1]));
  }
  return Value::boolean(TRY(js::has_property(thread, inputs[1], TRY(js::to_property_key(thread, inputs[0])))));
}

// The base, the key, whether the code is strict.
Result<Value> delete_property(Thread& thread, const Inputs& inputs) {
  Value object = TRY(js::to_object(thread, inputs[0]));
  PropertyKey key = TRY(js::to_property_key(thread, inputs[1]));
  if (!inputs.flag(2)) return Value::boolean(TRY(js::delete_property(thread, object, key)));
  TRY(delete_property_or_throw(thread, object, key));
  return Value::boolean(true);
}

// The pattern, the flags.
Result<Value> new_regexp(Thread& thread, const Inputs& inputs) {
  return TRY(regexp_create(thread, inputs[0].as_string(), inputs[1].as_string()));
}

}  // namespace weft::js::operations
