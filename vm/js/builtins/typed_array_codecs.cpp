// #sec-additional-properties-of-the-uint8array-constructor: bytes as base64 and as hexadecimal.
#include <cstring>

#include "vm/js/builtins/typed_array.h"
#include "vm/js/runtime/memory.h"
#include "vm/support/base64.h"
#include "vm/support/digits.h"
#include "vm/support/one_of.h"

namespace weft::js {
namespace {

enum Codec : bool { kHex, kBase64 };
enum LastChunk : uint8_t { kLoose, kStrict, kStopBeforePartial };

struct Decoding {
  std::vector<uint8_t> bytes;
  size_t read = 0;
  bool is_malformed = false;  // After those bytes.
};

Result<TypedArray*> this_bytes(Thread& thread, Arguments arguments) {
  TypedArray* array = TypedArray::from(arguments.receiver());
  if (array && array->element_kind == ElementKind::Uint8) return array;
  return throw_incompatible_receiver(thread, arguments.receiver());
}

Result<Value> option(Thread& thread, Value options, std::string_view name) {
  if (options.is_undefined()) return options;
  TRY(require_object(thread, options));
  return get(thread, options, PropertyKey::from_utf8(thread, name));
}

// Reads an option, and gives its index among the choices. The first is the default.
Result<size_t> choose(Thread& thread, Value options, std::string_view name,
                      std::initializer_list<std::string_view> choices) {
  Value value = TRY(option(thread, options, name));
  if (value.is_undefined()) return size_t{0};
  const auto* found =
      value.is_string() ? std::ranges::find(choices, to_utf8(thread, value.as_string())) : choices.end();
  if (found == choices.end()) return throw_is_not(thread, value, "a valid " + std::string(name));
  return static_cast<size_t>(found - choices.begin());
}

Result<bool> is_for_url(Thread& thread, Value options) {
  return TRY(choose(thread, options, "alphabet", {"base64", "base64url"})) == 1;
}

Decoding decode_hex(StringView text, size_t room) {
  Decoding result{.is_malformed = text.size() % 2 != 0};
  while (!result.is_malformed && result.read < text.size() && result.bytes.size() < room) {
    int high = digit_value(text[result.read]), low = digit_value(text[result.read + 1]);
    result.is_malformed = high >= 16 || low >= 16;
    if (result.is_malformed) break;
    result.bytes.push_back(static_cast<uint8_t>(high << 4 | low));
    result.read += 2;
  }
  return result;
}

// #sec-frombase64
Decoding decode_base64(StringView text, size_t room, bool for_url, LastChunk last_chunk) {
  Decoding result;
  std::string_view alphabet = for_url ? base64::kUrlDigits : base64::kDigits;
  size_t at = 0, count = 0;
  uint32_t chunk = 0;
  auto skip_blanks = [&] {
    while (at < text.size() && is_one_of(text[at], u' ', u'\t', u'\n', u'\f', u'\r')) at++;
    return at == text.size();
  };
  auto flush = [&] {
    chunk <<= 6 * (4 - count);
    for (size_t index = 1; index < count; index++)
      result.bytes.push_back(static_cast<uint8_t>(chunk >> (24 - 8 * index)));
    chunk = count = 0;
    result.read = at;
  };
  auto malformed = [&] { return result.is_malformed = true, std::move(result); };

  while (result.bytes.size() < room) {
    if (skip_blanks()) {
      if (count > 0 && last_chunk == kStopBeforePartial) break;
      if (count == 1 || (count > 0 && last_chunk == kStrict)) return malformed();
      flush();
      break;
    }
    char16_t unit = text[at++];
    if (unit == '=') {
      if (count < 2) return malformed();
      if (count == 2 && skip_blanks() && last_chunk == kStopBeforePartial) break;
      if (count == 2 && (at == text.size() || text[at++] != '=')) return malformed();
      if (!skip_blanks() || (last_chunk == kStrict && (chunk & (count == 2 ? 0xf : 0x3)) != 0)) return malformed();
      flush();
      break;
    }
    int value = unit < base64::kValues.size() ? base64::kValues[unit] : -1;
    if (value < 0 || alphabet[value] != unit) return malformed();
    if (count > room - result.bytes.size()) break;
    chunk = chunk << 6 | value;
    if (++count == 4) flush();
  }
  return result;
}

// The target may be null.
Result<Decoding> decode(Thread& thread, Arguments arguments, Codec codec, const TypedArray* target) {
  if (!arguments[0].is_string()) return throw_is_not(thread, arguments[0], "a string");
  Value options = codec == kBase64 ? arguments[1] : Value::undefined();
  bool for_url = TRY(is_for_url(thread, options));
  auto last_chunk = static_cast<LastChunk>(
      TRY(choose(thread, options, "lastChunkHandling", {"loose", "strict", "stop-before-partial"})));
  if (target) TRY(target->require_in_bounds(thread));
  StringView text = view_of(thread, arguments[0].as_string());
  size_t room = target ? target->length : SIZE_MAX;
  TRY(require_memory(thread, std::min(text.size(), room)));
  return codec == kBase64 ? decode_base64(text, room, for_url, last_chunk) : decode_hex(text, room);
}

Thrown throw_malformed(Thread& thread, Codec codec) {
  return throw_syntax_error(thread, codec == kBase64 ? "The string is not valid base64"
                                                     : "The string is not made of pairs of hexadecimal digits");
}

template <Codec kCodec>
Result<Value> from_text(Thread& thread, Arguments arguments) {
  Decoding decoding = TRY(decode(thread, arguments, kCodec, nullptr));
  if (decoding.is_malformed) return throw_malformed(thread, kCodec);
  TypedArray* array = TRY(TypedArray::create(thread, ElementKind::Uint8, nullptr, decoding.bytes.size()));
  std::ranges::copy(decoding.bytes, array->data);
  return array;
}

template <Codec kCodec>
Result<Value> set_from_text(Thread& thread, Arguments arguments) {
  TypedArray* array = TRY(this_bytes(thread, arguments));
  Decoding decoding = TRY(decode(thread, arguments, kCodec, array));
  std::ranges::copy(decoding.bytes, array->data);
  if (decoding.is_malformed) return throw_malformed(thread, kCodec);
  Object* counts = Object::create(thread);
  define_value(thread, *counts, "read", index_value(decoding.read), kPlain);
  define_value(thread, *counts, "written", index_value(decoding.bytes.size()), kPlain);
  return counts;
}

Result<std::string> blank_text(Thread& thread, size_t length, char filling) {
  if (length > kMaxStringLength) return throw_range_error(thread, "Invalid string length");
  TRY(require_memory(thread, length));
  return std::string(length, filling);
}

Result<Value> to_base64(Thread& thread, Arguments arguments) {
  TypedArray* array = TRY(this_bytes(thread, arguments));
  bool for_url = TRY(is_for_url(thread, arguments[0]));
  bool omits_padding = to_boolean(TRY(option(thread, arguments[0], "omitPadding")));
  TRY(array->require_in_bounds(thread));
  std::string text = TRY(blank_text(thread, base64::digit_count(array->length, false), '='));
  base64::print({array->data, array->length}, for_url, text.data());
  size_t digit_count = base64::digit_count(array->length, true);
  std::fill(text.begin() + static_cast<ptrdiff_t>(digit_count), text.end(), '=');
  return ascii_value(thread, std::string_view(text).substr(0, omits_padding ? digit_count : text.size()));
}

Result<Value> to_hex(Thread& thread, Arguments arguments) {
  TypedArray* array = TRY(this_bytes(thread, arguments));
  TRY(array->require_in_bounds(thread));
  std::string text = TRY(blank_text(thread, 2 * array->length, '0'));
  for (size_t index = 0; index < text.size(); index++)
    text[index] = "0123456789abcdef"[array->data[index / 2] >> (index % 2 == 0 ? 4 : 0) & 0xf];
  return ascii_value(thread, text);
}

constexpr Native kFunctions[] = {{"Uint8Array.fromBase64", from_text<kBase64>, 1},
                                 {"Uint8Array.fromHex", from_text<kHex>, 1}};
constexpr Native kMethods[] = {{"Uint8Array.prototype.setFromBase64", set_from_text<kBase64>, 1},
                               {"Uint8Array.prototype.setFromHex", set_from_text<kHex>, 1},
                               {"Uint8Array.prototype.toBase64", to_base64},
                               {"Uint8Array.prototype.toHex", to_hex}};

}  // namespace

void install_byte_codecs(Thread& thread) {
  define_natives(thread, *intrinsic(thread, Intrinsic::Uint8Array), kFunctions);
  define_natives(thread, *intrinsic(thread, Intrinsic::Uint8ArrayPrototype), kMethods);
}

}  // namespace weft::js
