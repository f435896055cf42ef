// #sec-uri-handling-functions, and Annex B's escape and unescape.
#include "vm/js/builtins/string.h"
#include "vm/js/support/number_text.h"

namespace weft::js {
namespace {

constexpr char kUnreserved[] = "-_.!~*'()";
constexpr char kUnreservedAndDelimiters[] = "-_.!~*'();/?:@&=+$,#";
constexpr char kDelimiters[] = ";/?:@&=+$,#";
constexpr char kNothing[] = "";

bool is_among(char32_t character, std::string_view list) {
  return character < 0x80 && list.find(static_cast<char>(character)) != list.npos;
}

bool stays(char32_t character, std::string_view punctuation) {
  return digit_value(character) < 36 || is_among(character, punctuation);
}

void append_escape(StringBuilder& result, const char* prefix, uint32_t value, int digits) {
  result.append(prefix);
  while (digits-- > 0) result.append_unit("0123456789ABCDEF"[value >> 4 * digits & 0xf]);
}

// Moves past the escape, if there is one.
std::optional<char16_t> take_escape(StringView text, size_t& at, std::string_view prefix, size_t digits) {
  size_t first = at + prefix.size();
  if (first + digits > text.size()) return std::nullopt;
  for (size_t index = 0; index < prefix.size(); ++index)
    if (text[at + index] != prefix[index]) return std::nullopt;
  char16_t value = 0;
  for (size_t index = first; index < first + digits; ++index) {
    if (digit_value(text[index]) >= 16) return std::nullopt;
    value = value * 16 + digit_value(text[index]);
  }
  at = first + digits;
  return value;
}

Thrown throw_malformed(Thread& thread) { return throw_error(thread, Intrinsic::URIError, "URI malformed"); }

template <const char* punctuation>
Result<Value> encode(Thread& thread, Arguments arguments) {
  StringView text = TRY(to_string_view(thread, arguments[0]));
  StringBuilder result(thread);
  for (size_t at = 0; at < text.size(); ++at) {
    char32_t character = text.code_point_at(at);
    if (stays(character, punctuation)) {
      result.append_unit(character);
      continue;
    }
    if (is_surrogate(character)) return throw_malformed(thread);
    at += character > 0xffff;
    std::string bytes;
    append_utf8(bytes, character);
    for (uint8_t byte : bytes) append_escape(result, "%", byte, 2);
  }
  return TRY(result.finish());
}

// The escapes of one UTF-8 sequence.
char32_t take_escaped_character(StringView text, size_t& at) {
  std::string bytes;
  do {
    std::optional<char16_t> byte = take_escape(text, at, "%", 2);
    if (!byte) return kBadSequence;
    bytes += static_cast<char>(*byte);
  } while (std::cmp_less(bytes.size(), std::countl_one(static_cast<uint8_t>(bytes[0]))));
  std::string_view sequence = bytes;
  return take_utf8(sequence);
}

template <const char* preserved>
Result<Value> decode(Thread& thread, Arguments arguments) {
  StringView text = TRY(to_string_view(thread, arguments[0]));
  StringBuilder result(thread);
  for (size_t at = 0; at < text.size();) {
    if (text[at] != '%') {
      result.append_unit(text[at++]);
      continue;
    }
    size_t start = at;
    char32_t character = take_escaped_character(text, at);
    if (character == kBadSequence || is_surrogate(character)) return throw_malformed(thread);
    is_among(character, preserved) ? result.append(text.slice(start, at)) : result.append_code_point(character);
  }
  return TRY(result.finish());
}

Result<Value> escape(Thread& thread, Arguments arguments) {
  StringView text = TRY(to_string_view(thread, arguments[0]));
  StringBuilder result(thread);
  for (size_t at = 0; at < text.size(); ++at) {
    char16_t unit = text[at];
    if (stays(unit, "_@*+-./")) {
      result.append_unit(unit);
    } else {
      unit <= 0xff ? append_escape(result, "%", unit, 2) : append_escape(result, "%u", unit, 4);
    }
  }
  return TRY(result.finish());
}

Result<Value> unescape(Thread& thread, Arguments arguments) {
  StringView text = TRY(to_string_view(thread, arguments[0]));
  StringBuilder result(thread);
  for (size_t at = 0; at < text.size();) {
    std::optional<char16_t> unit = take_escape(text, at, "%", 2);
    if (!unit) unit = take_escape(text, at, "%u", 4);
    result.append_unit(unit ? *unit : text[at++]);
  }
  return TRY(result.finish());
}

constexpr Native kFunctions[] = {
    {"decodeURI", decode<kDelimiters>, 1},
    {"decodeURIComponent", decode<kNothing>, 1},
    {"encodeURI", encode<kUnreservedAndDelimiters>, 1},
    {"encodeURIComponent", encode<kUnreserved>, 1},
    {"escape", escape, 1},
    {"unescape", unescape, 1},
};

}  // namespace

void install_uri(Thread& thread) { define_natives(thread, *Realm::of(thread).global, kFunctions); }

}  // namespace weft::js
