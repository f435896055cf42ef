// Text as bytes, in each of Node's encodings.
#pragma once

#include "vm/node/binding.h"

namespace weft::js::node {

// In the order of lib/internal/encodings.js.
enum class Encoding : uint8_t { Utf8, Latin1, Ascii, Utf16, Hex, Base64, Base64Url };

bool from_script(Thread& thread, Value value, Encoding& encoding);

inline std::string_view text_of(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Whether the string's own memory is already the encoded bytes.
inline bool is_verbatim(StringView text, Encoding encoding) {
  if (text.is_wide()) return false;
  return encoding == Encoding::Utf8 ? is_ascii(text.narrow())
                                    : encoding == Encoding::Latin1 || encoding == Encoding::Ascii;
}

// How many bytes a text gives. Malformed hexadecimal or base64 gives fewer.
size_t encoded_size(StringView text, Encoding encoding);

struct Encoded {
  size_t units_read;  // Only for UTF-8.
  size_t bytes_written;
};
// Writes as much as fits, but no part of a character.
Encoded encode_into(StringView text, Encoding encoding, Bytes target);
// A new Uint8Array. A null prototype means the usual one.
Result<Value> encode(Thread& thread, StringView text, Encoding encoding, Object* prototype);

// A string, or undefined if it would be longer than a string may be.
Result<Value> decode(Thread& thread, std::span<const uint8_t> bytes, Encoding encoding);
Result<Value> string_within_limits(Thread& thread, StringView units);  // Likewise.

}  // namespace weft::js::node
