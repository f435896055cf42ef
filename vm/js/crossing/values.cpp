#include "vm/js/crossing/values.h"

#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/errors.h"

namespace weft::js {
namespace {

// An ASCII string is the same in both languages, so it crosses without a copy.
bool is_plain_ascii(String& flat) {
  if (flat.has(String::kKnownAscii)) return true;
  if (flat.is_wide() || flat.length > kMaxStringLength || !is_ascii(flat.view())) return false;
  flat.set(String::kKnownAscii);
  return true;
}

}  // namespace

String* string_to_shared(Thread& thread, String* string) {
  String* flat = flatten(thread, string);
  if (is_plain_ascii(*flat)) return flat;
  StringView units(*flat);
  std::string bytes;
  for (size_t i = 0; i < units.size();) {
    char32_t code = units.code_point_at(i);
    i += code > 0xffff ? 2 : 1;
    if (is_escaped_byte(code))
      bytes += static_cast<char>(code - kEscapedByteBase);
    else
      append_utf8(bytes, is_surrogate(code) ? kReplacementCharacter : code);
  }
  return make_string(thread, std::string_view(bytes));
}

Result<Value> string_from_shared(Thread& thread, String* string) {
  if (string->length > kMaxStringLength)
    return throw_range_error(thread, "A Lua string of 512 MB or more is too long for JavaScript");
  if (is_plain_ascii(*string)) return string;
  bool has_raw_bytes = false;
  StringBuilder units(thread);
  for (std::string_view rest = string->view(); !rest.empty();) {
    std::string_view before = rest;
    char32_t code = take_utf8(rest);
    if (code == kBadSequence || is_surrogate(code)) {
      code = kEscapedByteBase + static_cast<uint8_t>(before[0]);
      rest = before.substr(1);
      has_raw_bytes = true;
    }
    units.append_code_point(code);
  }
  String* result = TRY(units.finish());
  if (has_raw_bytes) result->set(String::kRawBytes);
  return result;
}

Value bigint_to_shared(BigInt* bigint) {
  std::optional<int64_t> integer = bigint_to_int64(bigint);
  return integer ? Value::integer(*integer) : bigint;
}

Value integer_from_shared(Thread& thread, int64_t integer) { return bigint_from_int64(thread, integer); }

}  // namespace weft::js
