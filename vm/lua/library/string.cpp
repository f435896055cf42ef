// The string library's plain functions, and the metatable of strings. Patterns, format and pack have their own files.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "vm/lua/library/intrinsic_ids.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/positions.h"
#include "vm/lua/library/support.h"
#include "vm/lua/library/text_buffer.h"
#include "vm/lua/load.h"
#include "vm/lua/numbers.h"
#include "vm/stack/call.h"

namespace weft::lua {
namespace {

// A string whose length is known beforehand. A long one is written in place.
template <class Fill>
Result<Value> build_string(Thread& thread, size_t length, Fill fill) {
  if (length <= String::kMaxInternedLength) {
    char bytes[String::kMaxInternedLength];
    fill(bytes);
    return make_string(thread, {bytes, length});
  }
  String* string = thread.runtime->heap.could_fit(length) ? thread.runtime->long_string(length) : nullptr;
  if (!string) return raise_out_of_memory(thread);
  fill(string->data());
  return Value(string);
}

Returned string_len(Thread& thread, Arguments arguments) {
  return Value::integer(TRY(check_string(thread, arguments, 0))->length);
}

Returned string_sub(Thread& thread, Arguments arguments) {
  String* string = TRY(check_string(thread, arguments, 0));
  size_t begin = start_offset(TRY(check_integer(thread, arguments, 1)), string->length);
  size_t end = end_offset(TRY(optional_integer(thread, arguments, 2, -1)), string->length);
  begin = std::min(begin, end);
  if (end - begin == string->length) return Value(string);
  return make_string(thread, {string->data() + begin, end - begin});
}

Returned string_byte(Thread& thread, Arguments arguments) {
  std::string_view text = TRY(check_text(thread, arguments, 0));
  int64_t position = TRY(optional_integer(thread, arguments, 1, 1));
  size_t begin = start_offset(position, text.size());
  size_t end = end_offset(TRY(optional_integer(thread, arguments, 2, position)), text.size());
  if (begin >= end) return Returned::none();
  if (end - begin == 1) return Value::integer(static_cast<uint8_t>(text[begin]));

  TRY(reserve_stack(thread, end - begin, "string slice too long"));
  Value* first_result = thread.stack_end();
  for (size_t i = begin; i < end; i++) first_result[i - begin] = Value::integer(static_cast<uint8_t>(text[i]));
  return arguments.results_in({first_result, end - begin});
}

Returned string_char(Thread& thread, Arguments arguments) {
  TextBuffer text;
  for (size_t i = 0; i < arguments.size(); i++) {
    auto code = static_cast<uint64_t>(TRY(check_integer(thread, arguments, i)));
    if (code > UINT8_MAX) return raise_argument_error(thread, i, "value out of range");
    if (arguments.size() == 1) return Value(thread.runtime->character(code));
    text.append(static_cast<char>(code));
  }
  return text.finish(thread);
}

// Swaps the case of the 26 letters from kFirst on.
template <char kFirst>
Returned swap_case(Thread& thread, Arguments arguments) {
  std::string_view text = TRY(check_text(thread, arguments, 0));
  return build_string(thread, text.size(), [text](char* out) {
    for (char c : text) *out++ = static_cast<char>(static_cast<uint8_t>(c - kFirst) < 26 ? c ^ 0x20 : c);
  });
}

Returned string_reverse(Thread& thread, Arguments arguments) {
  std::string_view text = TRY(check_text(thread, arguments, 0));
  return build_string(thread, text.size(), [text](char* out) { std::ranges::reverse_copy(text, out); });
}

Returned string_rep(Thread& thread, Arguments arguments) {
  std::string_view text = TRY(check_text(thread, arguments, 0));
  int64_t count = TRY(check_integer(thread, arguments, 1));
  std::string_view separator = TRY(optional_text(thread, arguments, 2, ""));
  size_t period = text.size() + separator.size();
  if (count <= 0 || period == 0) return literal(thread, "");
  if (count == 1) return arguments[0];
  size_t length = 0;
  if (__builtin_mul_overflow(period, count, &length) || length > String::kMaxLength)
    return raise_string_too_large(thread);
  length -= separator.size();

  return build_string(thread, length, [&](char* out) {
    if (period == 1) {
      std::memset(out, text.empty() ? separator[0] : text[0], length);
      return;
    }
    separator.copy(out + text.copy(out, text.size()), separator.size());
    for (size_t done = period; done < length; done *= 2) std::memcpy(out + done, out, std::min(done, length - done));
  });
}

Returned string_dump(Thread& thread, Arguments arguments) {
  if (arguments[0].is_callable_instance()) return raise_error(thread, "unable to dump a JavaScript function");
  Function* function = TRY(check_function(thread, arguments, 0));
  if (!can_dump(*function)) return raise_error(thread, "unable to dump given function");
  return make_string(thread, dump_function(thread, *function, is_true(arguments[1])));
}

Returned string_arithmetic(Thread& thread, Arguments arguments, Metamethod operation) {
  Value left = arguments[0];
  Value right = operation == Metamethod::Negate ? left : arguments[1];
  std::optional<Value> left_number = to_number(left);
  std::optional<Value> right_number = to_number(right);
  if (left_number && right_number) return arithmetic(thread, operation, *left_number, *right_number);

  Value handler = right.is_string() ? Value::nil() : metamethod(thread, right, operation);
  if (!handler.is_nil()) return call(thread, handler, {left, right});
  std::string_view verb = State::of(thread).name_of(operation)->view().substr(2);
  return raise_error(thread, fmt::format("attempt to {} a '{}' with a '{}'", verb, type_name(left), type_name(right)));
}

template <Metamethod kOperation>
Returned operate(Thread& thread, Arguments arguments) {
  return string_arithmetic(thread, arguments, kOperation);
}

constexpr Builtin kFunctions[] = {
    {"string.byte", string_byte, intrinsic_id::kStringByte},
    {"string.char", string_char, intrinsic_id::kStringChar},
    {"string.dump", string_dump},
    {"string.len", string_len, intrinsic_id::kStringLen},
    {"string.lower", swap_case<'A'>},
    {"string.rep", string_rep},
    {"string.reverse", string_reverse},
    {"string.sub", string_sub, intrinsic_id::kStringSub},
    {"string.upper", swap_case<'a'>},
};

constexpr Builtin kMetamethods[] = {
    {"string:__add", operate<Metamethod::Add>},          {"string:__sub", operate<Metamethod::Subtract>},
    {"string:__mul", operate<Metamethod::Multiply>},     {"string:__mod", operate<Metamethod::Modulo>},
    {"string:__pow", operate<Metamethod::Power>},        {"string:__div", operate<Metamethod::Divide>},
    {"string:__idiv", operate<Metamethod::FloorDivide>}, {"string:__unm", operate<Metamethod::Negate>},
};

}  // namespace

Object* open_string(Thread& thread) {
  Object* string = new_library(thread, kFunctions, 8);
  add_string_patterns(thread, *string);
  add_string_format(thread, *string);
  add_string_packing(thread, *string);

  Object* metatable = new_library(thread, kMetamethods, 1);
  set_field(thread, *metatable, "__index", string);
  thread.runtime->set_metatable_of(literal(thread, ""), metatable);
  return string;
}

}  // namespace weft::lua
