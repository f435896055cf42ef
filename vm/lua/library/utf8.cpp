// The utf8 library. As in Lua, a sequence may have six bytes; only "lax" calls accept what Unicode rules out.
#include <algorithm>
#include <bit>

#include "vm/lua/library/parts.h"
#include "vm/lua/library/support.h"
#include "vm/lua/numbers.h"
#include "vm/support/utf8.h"

namespace weft::lua {
namespace {

using namespace std::string_view_literals;

struct Decoded {
  uint32_t code = 0;
  int length = 0;  // 0 if the sequence is invalid.
};

// The NUL that ends every string stops a sequence that is cut short.
WEFT_INLINE Decoded decode(const char* bytes, bool is_lax) {
  auto [code, length] = read_any_utf8(bytes, kMaxUtf8Length);
  if (!is_lax && (code > kMaxUnicode || is_surrogate(code))) return {};
  return {code, static_cast<int>(length)};
}

// Counts from 1; 0 is before the start.
Result<int64_t> optional_position(Thread& thread, Arguments arguments, size_t index, int64_t fallback, int64_t length) {
  int64_t position = TRY(optional_integer(thread, arguments, index, fallback));
  return position >= 0 ? position : std::max<int64_t>(length + position + 1, 0);
}

Thrown raise_invalid(Thread& thread) { return raise_error(thread, "invalid UTF-8 code"); }

Returned utf8_char(Thread& thread, Arguments arguments) {
  std::string text;
  for (size_t i = 0; i < arguments.size(); i++) {
    auto code = static_cast<uint64_t>(TRY(check_integer(thread, arguments, i)));
    if (code > kMaxEncodable) return raise_argument_error(thread, i, "value out of range");
    append_utf8(text, code);
  }
  return make_string(thread, text);
}

Returned utf8_len(Thread& thread, Arguments arguments) {
  String* string = TRY(check_string(thread, arguments, 0));
  int64_t length = string->length;
  int64_t first = TRY(optional_position(thread, arguments, 1, 1, length));
  int64_t last = TRY(optional_position(thread, arguments, 2, -1, length));
  if (first < 1 || first > length + 1) return raise_argument_error(thread, 1, "initial position out of bounds");
  if (last > length) return raise_argument_error(thread, 2, "final position out of bounds");
  bool is_lax = is_true(arguments[3]);
  int64_t count = 0;
  for (int64_t position = first; position <= last; count++) {
    int step = decode(string->data() + position - 1, is_lax).length;
    if (step == 0) return arguments.results(Value::nil(), Value::integer(position));
    position += step;
  }
  return Value::integer(count);
}

Returned utf8_codepoint(Thread& thread, Arguments arguments) {
  String* string = TRY(check_string(thread, arguments, 0));
  int64_t first = TRY(optional_position(thread, arguments, 1, 1, string->length));
  int64_t last = TRY(optional_position(thread, arguments, 2, first, string->length));
  if (first < 1) return raise_argument_error(thread, 1, "out of bounds");
  if (last > string->length) return raise_argument_error(thread, 2, "out of bounds");
  if (first > last) return Returned::none();
  TRY(reserve_stack(thread, last - first + 1, "string slice too long"));
  Value* first_result = thread.stack_end();
  for (int64_t position = first; position <= last;) {
    Decoded decoded = decode(string->data() + position - 1, is_true(arguments[3]));
    if (decoded.length == 0) return raise_invalid(thread);
    thread.push(Value::integer(decoded.code));
    position += decoded.length;
  }
  return arguments.results_in(pushed_since(thread, first_result));
}

Returned utf8_offset(Thread& thread, Arguments arguments) {
  String* string = TRY(check_string(thread, arguments, 0));
  const char* bytes = string->data();
  int64_t length = string->length;
  int64_t count = TRY(check_integer(thread, arguments, 1));
  int64_t offset = TRY(optional_position(thread, arguments, 2, count >= 0 ? 1 : length + 1, length)) - 1;
  if (offset < 0 || offset > length) return raise_argument_error(thread, 2, "position out of bounds");
  if (count != 0 && is_continuation_byte(bytes[offset]))
    return raise_error(thread, "initial position is a continuation byte");

  auto start_of = [bytes](int64_t inside) {
    while (inside > 0 && is_continuation_byte(bytes[inside])) inside--;
    return inside;
  };
  if (count == 0) offset = start_of(offset);
  for (; count < 0; count++) {
    if (offset == 0) return Value::nil();
    offset = start_of(offset - 1);
  }
  for (; count > 1; count--) {
    if (offset == length) return Value::nil();
    for (offset++; is_continuation_byte(bytes[offset]);) offset++;
  }
  return Value::integer(offset + 1);
}

template <bool kIsLax>
Returned codes_step(Thread& thread, Arguments arguments) {
  String* string = TRY(check_string(thread, arguments, 0));
  const char* bytes = string->data();
  // The previous position is the offset of that character's second byte.
  auto offset = static_cast<uint64_t>(arguments[1].is_integer() ? arguments[1].as_integer()
                                                                : to_integer(arguments[1]).value_or(0));
  while (offset < string->length && is_continuation_byte(bytes[offset])) offset++;
  if (offset >= string->length) return Returned::none();
  Decoded decoded = decode(bytes + offset, kIsLax);
  if (decoded.length == 0 || is_continuation_byte(bytes[offset + decoded.length])) return raise_invalid(thread);
  return arguments.results(Value(Tag::Integer, offset + 1), Value::integer(decoded.code));
}

// Its upvalues are the strict iterator and the lax one.
Returned utf8_codes(Thread& thread, Arguments arguments) {
  String* string = TRY(check_string(thread, arguments, 0));
  if (is_continuation_byte(string->data()[0])) return raise_argument_error(thread, 0, "invalid UTF-8 code");
  return arguments.results(upvalue(arguments, is_true(arguments[1]) ? 1 : 0).get(), string, Value::integer(0));
}

constexpr Builtin kFunctions[] = {
    {"utf8.char", utf8_char},
    {"utf8.codepoint", utf8_codepoint},
    {"utf8.len", utf8_len},
    {"utf8.offset", utf8_offset},
};
constexpr Builtin kCodes[] = {{"utf8.codes", utf8_codes}};
constexpr Builtin kStrictStep{"utf8.codes.step", codes_step<false>};
constexpr Builtin kLaxStep{"utf8.codes.lax_step", codes_step<true>};

}  // namespace

Object* open_utf8(Thread& thread) {
  Object* utf8 = new_library(thread, kFunctions, 2);
  register_builtins(thread, *utf8, kCodes, {new_builtin(thread, kStrictStep), new_builtin(thread, kLaxStep)});
  set_field(thread, *utf8, "charpattern", literal(thread, "[\0-\x7F\xC2-\xFD][\x80-\xBF]*"sv));
  return utf8;
}

}  // namespace weft::lua
