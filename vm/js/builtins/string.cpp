// #sec-string-objects: the constructor, the iterator, and the methods that go by position.
#include "vm/js/builtins/string.h"
#include "vm/js/runtime/memory.h"

#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/runtime/numbers.h"
#include "vm/js/support/number_text.h"

namespace weft::js {

Result<void> require_coercible_receiver(Thread& thread, Arguments arguments) {
  if (arguments.receiver().is_nullish()) return throw_incompatible_receiver(thread, arguments.receiver());
  return {};
}

Result<String*> to_flat_string(Thread& thread, Value value) {
  return flatten(thread, value.is_string() ? value.as_string() : TRY(to_string(thread, value)));
}

std::u16string to_utf16(StringView text) {
  return text.visit([](auto units) { return std::u16string(units.begin(), units.end()); });
}

void append_hexadecimal(StringBuilder& out, uint32_t value, int digits) {
  while (digits-- > 0) out.append_unit(digit_character(value >> 4 * digits & 0xf));
}

namespace {

Result<Value> construct_string(Thread& thread, Arguments arguments) {
  if (!arguments.new_target() && arguments[0].is_symbol()) return describe_symbol(thread, *arguments[0].as_symbol());
  String* string = arguments.size() == 0 ? names(thread).empty.name() : TRY(to_string(thread, arguments[0]));
  if (!arguments.new_target()) return string;
  return PrimitiveObject::create(thread, string, TRY(prototype_for_new(thread, arguments, Intrinsic::StringPrototype)));
}

Result<Value> from_char_code(Thread& thread, Arguments arguments) {
  if (arguments.size() == 1) return from_code_unit(thread, TRY(to_int32(thread, arguments[0])));
  StringBuilder result(thread);
  for (Value code : arguments.from(0)) result.append_unit(TRY(to_int32(thread, code)));
  return TRY(result.finish());
}

Result<Value> from_code_point(Thread& thread, Arguments arguments) {
  StringBuilder result(thread);
  for (Value argument : arguments.from(0)) {
    double code = TRY(to_number(thread, argument));
    if (code < 0 || code > 0x10ffff || std::trunc(code) != code) {
      return throw_range_error(thread, "Invalid code point " + describe(thread, argument));
    }
    result.append_code_point(static_cast<char32_t>(code));
  }
  return TRY(result.finish());
}

Result<Value> raw(Thread& thread, Arguments arguments) {
  Value literals = TRY(to_object(thread, TRY(get(thread, TRY(to_object(thread, arguments[0])), names(thread).raw))));
  uint64_t count = TRY(length_of_array_like(thread, literals));
  StringBuilder result(thread);
  for (uint64_t index = 0; index < count && !result.is_too_long(); ++index) {
    if (index > 0 && index < arguments.size()) result.append(TRY(to_string(thread, arguments[index])));
    result.append(TRY(to_string(thread, TRY(get_index(thread, literals, index)))));
  }
  return TRY(result.finish());
}

Result<Value> at(Thread& thread, Arguments arguments) {
  StringView text = TRY(this_units(thread, arguments));
  std::optional<uint64_t> index = TRY(to_signed_index(thread, arguments[0], text.size()));
  return index ? from_code_unit(thread, text[*index]) : Value::undefined();
}

// Converts an index. One that is out of range gives a number beyond any string's length.
WEFT_INLINE Result<uint64_t> to_position(Thread& thread, Value value) {
  if (value.is_integer()) return static_cast<uint64_t>(value.as_integer());
  double position = TRY(to_integer_or_infinity(thread, value));
  return position >= 0 && position < kMaxStringLength ? static_cast<uint64_t>(position) : UINT64_MAX;
}

Result<Value> char_at(Thread& thread, Arguments arguments) {
  StringView text = TRY(this_units(thread, arguments));
  uint64_t index = TRY(to_position(thread, arguments[0]));
  return index < text.size() ? from_code_unit(thread, text[index]) : names(thread).empty.name();
}

// This flattens the string, which makes a loop over its codes faster.
Result<Value> char_code_at(Thread& thread, Arguments arguments) {
  StringView text(*TRY(this_flat_string(thread, arguments)));
  uint64_t index = TRY(to_position(thread, arguments[0]));
  return index < text.size() ? Value::integer(text[index]) : Value::floating(NAN);
}

Result<Value> code_point_at(Thread& thread, Arguments arguments) {
  StringView text = TRY(this_units(thread, arguments));
  uint64_t index = TRY(to_position(thread, arguments[0]));
  return index < text.size() ? Value::integer(text.code_point_at(index)) : Value::undefined();
}

Result<Value> concat(Thread& thread, Arguments arguments) {
  TRY(require_coercible_receiver(thread, arguments));
  String* result = TRY(to_string(thread, arguments.receiver()));
  for (Value part : arguments.from(0)) result = TRY(concatenate(thread, result, TRY(to_string(thread, part))));
  return result;
}

// Repeats a string, which must not be empty, up to `length` code units.
Result<String*> repeat_string(Thread& thread, String* unit, size_t length) {
  auto fill = [&](auto text) {
    text.reserve(length);
    while (text.size() < length) text.append(text, 0, length - text.size());
    return make_string(thread, std::basic_string_view(text.data(), length));
  };
  StringView view = units_of(thread, unit);
  TRY(require_memory(thread, view.is_wide() ? 2 * length : length));
  return view.is_wide() ? fill(std::u16string(view.wide())) : fill(std::string(view.narrow()));
}

Thrown throw_too_long(Thread& thread) { return throw_range_error(thread, "Invalid string length"); }

template <Ends end>
Result<Value> pad(Thread& thread, Arguments arguments) {
  String* string = TRY(this_string(thread, arguments));
  uint64_t length = TRY(to_length(thread, arguments[0]));
  if (length <= string->length) return string;
  String* filler =
      arguments[1].is_undefined() ? from_code_unit(thread, ' ') : TRY(to_flat_string(thread, arguments[1]));
  if (filler->length == 0) return string;
  if (length > kMaxStringLength) return throw_too_long(thread);
  String* padding = TRY(repeat_string(thread, filler, length - string->length));
  return TRY(end == Ends::Start ? concatenate(thread, padding, string) : concatenate(thread, string, padding));
}

Result<Value> repeat(Thread& thread, Arguments arguments) {
  String* string = TRY(this_string(thread, arguments));
  double count = TRY(to_integer_or_infinity(thread, arguments[0]));
  if (count < 0 || std::isinf(count)) return throw_range_error(thread, "Invalid count value: " + format_number(count));
  if (string->length == 0) return string;
  if (count * string->length > kMaxStringLength) return throw_too_long(thread);
  return TRY(repeat_string(thread, string, static_cast<size_t>(count) * string->length));
}

Result<Value> slice(Thread& thread, Arguments arguments) {
  String* string = TRY(this_string(thread, arguments));
  uint64_t begin = TRY(to_relative_index(thread, arguments[0], string->length, 0));
  uint64_t end = TRY(to_relative_index(thread, arguments[1], string->length, string->length));
  return substring(thread, string, begin, std::max(begin, end));
}

Result<Value> substring_between(Thread& thread, Arguments arguments) {
  String* string = TRY(this_string(thread, arguments));
  uint64_t first = TRY(to_clamped_index(thread, arguments[0], string->length, 0));
  uint64_t second = TRY(to_clamped_index(thread, arguments[1], string->length, string->length));
  return substring(thread, string, std::min(first, second), std::max(first, second));
}

Result<Value> substr(Thread& thread, Arguments arguments) {
  String* string = TRY(this_string(thread, arguments));
  uint64_t begin = TRY(to_relative_index(thread, arguments[0], string->length, 0));
  uint64_t rest = string->length - begin;
  return substring(thread, string, begin, begin + TRY(to_clamped_index(thread, arguments[1], rest, rest)));
}

template <Ends ends>
Result<Value> trimmed(Thread& thread, Arguments arguments) {
  String* string = TRY(this_string(thread, arguments));
  StringView text = units_of(thread, string);
  size_t begin = ends == Ends::End ? 0 : text.size() - trim(text, Ends::Start).size();
  return substring(thread, string, begin, begin + trim(text.slice(begin, text.size()), ends).size());
}

Result<Value> value_of(Thread& thread, Arguments arguments) {
  Value string = PrimitiveObject::unwrap(arguments.receiver());
  if (!string.is_string()) return throw_incompatible_receiver(thread, arguments.receiver());
  return string;
}

struct StringIterator : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) { visitor.pointer(string); }

  String* string;  // Flat.
  size_t position;
};

constinit const ObjectClass StringIterator::kClass = define_class<StringIterator>("String Iterator");

Result<Value> create_iterator(Thread& thread, Arguments arguments) {
  String* string = TRY(this_flat_string(thread, arguments));
  auto* iterator = create<StringIterator>(thread, intrinsic(thread, Intrinsic::StringIteratorPrototype));
  iterator->string = string;
  return iterator;
}

Result<Value> step(Thread& thread, Value receiver) {
  auto* iterator = as<StringIterator>(receiver);
  if (!iterator) return throw_is_not(thread, receiver, "a String Iterator");
  StringView text(*iterator->string);
  size_t begin = iterator->position;
  if (begin == text.size()) return Value::nil();
  if (text.code_point_at(begin) <= 0xffff) return from_code_unit(thread, text[iterator->position++]);
  return make_string(thread, text.slice(begin, iterator->position += 2));
}

constexpr Native kConstructor("String", construct_string, 1);
constexpr Native kStatics[] = {{"String.fromCharCode", from_char_code, 1, intrinsic_id::kStringFromCharCode},
                               {"String.fromCodePoint", from_code_point, 1},
                               {"String.raw", raw, 1}};
constexpr Native kMethods[] = {
    {"String.prototype.at", at, 1},
    {"String.prototype.charAt", char_at, 1, intrinsic_id::kStringCharAt},
    {"String.prototype.charCodeAt", char_code_at, 1, intrinsic_id::kStringCharCodeAt},
    {"String.prototype.codePointAt", code_point_at, 1, intrinsic_id::kStringCodePointAt},
    {"String.prototype.concat", concat, 1},
    {"String.prototype.padEnd", pad<Ends::End>, 1},
    {"String.prototype.padStart", pad<Ends::Start>, 1},
    {"String.prototype.repeat", repeat, 1},
    {"String.prototype.slice", slice, 2, intrinsic_id::kStringSlice},
    {"String.prototype.substr", substr, 2},
    {"String.prototype.substring", substring_between, 2, intrinsic_id::kStringSubstring},
    {"String.prototype.toString", value_of},
    {"String.prototype.trim", trimmed<Ends::Both>},
    {"String.prototype.trimEnd", trimmed<Ends::End>},
    {"String.prototype.trimStart", trimmed<Ends::Start>},
    {"String.prototype.valueOf", value_of},
    {"String.prototype[Symbol.iterator]", create_iterator},
};
constexpr NativeNext kNext("StringIterator.prototype.next", step);

}  // namespace

void install_string(Thread& thread) {
  Object* empty =
      PrimitiveObject::create(thread, names(thread).empty.name(), intrinsic(thread, Intrinsic::ObjectPrototype));
  auto [constructor, prototype] = define_constructor(thread, Intrinsic::String, kConstructor, {.prototype = empty});
  define_natives(thread, *constructor, kStatics);
  define_natives(thread, *prototype, kMethods);
  define_alias(thread, *prototype, PropertyKey::from_utf8(thread, "trimLeft"), "trimStart");
  define_alias(thread, *prototype, PropertyKey::from_utf8(thread, "trimRight"), "trimEnd");
  install_string_search(thread, *prototype);
  install_string_unicode(thread, *prototype);
  install_string_html(thread, *prototype);
  define_iterator_prototype(thread, Intrinsic::StringIteratorPrototype, kNext, StringIterator::kClass);
}

}  // namespace weft::js
