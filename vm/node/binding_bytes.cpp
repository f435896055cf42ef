// Text as bytes, in each of Node's encodings, and searches in bytes.
#include <algorithm>
#include <charconv>

#include "vm/node/binding.h"

namespace weft::js::node {
namespace {

// In the order of lib/internal/encodings.js.
enum Encoding : uint8_t { kUtf8, kLatin1, kAscii, kUtf16, kHex, kBase64, kBase64Url };

constexpr std::string_view kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view kBase64UrlEnd = "-_";
constexpr size_t kSharedDigits = 62;

std::string_view text_of(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

std::string low_bytes(StringView units, size_t bytes_per_unit) {
  std::string bytes;
  for (size_t i = 0; i < units.size() * bytes_per_unit; i++)
    bytes += static_cast<char>(units[i / bytes_per_unit] >> (i % bytes_per_unit * 8));
  return bytes;
}

// It stops at the first pair that is none.
std::string parse_hex(std::string_view digits) {
  std::string bytes;
  for (const char* pair = digits.begin(); digits.end() - pair >= 2; pair += 2) {
    uint8_t byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) break;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

// It takes both alphabets, and skips anything else.
std::string parse_base64(std::string_view digits) {
  constexpr auto kValues = [] {
    std::array<int8_t, 256> values{};
    values.fill(-1);
    for (size_t i = 0; i < kBase64Digits.size(); i++) values[kBase64Digits[i]] = static_cast<int8_t>(i);
    for (size_t i = 0; i < kBase64UrlEnd.size(); i++) values[kBase64UrlEnd[i]] = static_cast<int8_t>(kSharedDigits + i);
    return values;
  }();
  std::string bytes;
  uint32_t bits = 0, count = 0;
  for (uint8_t digit : digits.substr(0, digits.find('='))) {
    if (kValues[digit] < 0) continue;
    bits = bits << 6 | kValues[digit];
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

Result<Value> encode(Thread& thread, Value text, int encoding) {
  StringView units = TRY(to_string_view(thread, text));
  switch (encoding) {
    case kUtf8: return create_array_buffer(thread, to_utf8(units));
    case kUtf16: return create_array_buffer(thread, low_bytes(units, 2));
    case kHex: return create_array_buffer(thread, parse_hex(low_bytes(units, 1)));
    case kBase64:
    case kBase64Url: return create_array_buffer(thread, parse_base64(low_bytes(units, 1)));
    default: return create_array_buffer(thread, low_bytes(units, 1));
  }
}

// https://encoding.spec.whatwg.org/#utf-8-decoder: the longest start of a valid sequence becomes one U+FFFD.
void append_utf8_units(StringBuilder& units, Bytes bytes) {
  constexpr char32_t kReplacement = 0xfffd;
  for (size_t next = 0; next < bytes.size();) {
    uint8_t lead = bytes[next++];
    if (lead < 0xc2 || lead > 0xf4) {
      units.append_unit(lead < 0x80 ? lead : kReplacement);
      continue;
    }
    int missing = std::countl_one(lead) - 1;
    char32_t code = lead & (0x3f >> missing);
    uint8_t lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (; missing > 0 && next < bytes.size() && bytes[next] >= lowest && bytes[next] <= highest; missing--) {
      code = code << 6 | (bytes[next++] & 0x3f);
      lowest = 0x80;
      highest = 0xbf;
    }
    units.append_code_point(missing == 0 ? code : kReplacement);
  }
}

void append_base64(StringBuilder& units, Bytes bytes, bool is_for_url) {
  auto append_digit = [&](uint32_t value) {
    value %= kBase64Digits.size();
    units.append_unit(is_for_url && value >= kSharedDigits ? kBase64UrlEnd[value - kSharedDigits]
                                                           : kBase64Digits[value]);
  };
  uint32_t bits = 0, count = 0;
  for (uint8_t byte : bytes) {
    bits = bits << 8 | byte;
    for (count += 8; count >= 6;) append_digit(bits >> (count -= 6));
  }
  if (count == 0) return;
  append_digit(bits << (6 - count));
  if (!is_for_url) units.append(count == 2 ? "==" : "=");
}

Result<Value> decode(Thread& thread, Bytes bytes, int encoding) {
  bool is_verbatim = encoding == kLatin1 || (encoding == kUtf8 && is_ascii(text_of(bytes)));
  if (is_verbatim && bytes.size() <= kMaxStringLength) return make_string(thread, text_of(bytes));
  StringBuilder units(thread);
  if (encoding == kUtf8) {
    append_utf8_units(units, bytes);
  } else if (encoding == kUtf16) {
    for (size_t i = 0; i + 1 < bytes.size(); i += 2) units.append_unit(bytes[i] | bytes[i + 1] << 8);
  } else if (encoding == kHex) {
    for (uint8_t byte : bytes)
      for (int nibble : {byte >> 4, byte & 0xf}) units.append_unit("0123456789abcdef"[nibble]);
  } else if (encoding == kBase64 || encoding == kBase64Url) {
    append_base64(units, bytes, encoding == kBase64Url);
  } else {
    for (uint8_t byte : bytes) units.append_unit(byte & 0x7f);
  }
  return TRY(units.finish());
}

Value compare_bytes(Bytes left, Bytes right) {
  return Value::integer(std::clamp(text_of(left).compare(text_of(right)), -1, 1));
}

Value find_bytes(Bytes bytes, Bytes wanted, size_t from, bool is_forward) {
  size_t place = is_forward ? text_of(bytes).find(text_of(wanted), from) : text_of(bytes).rfind(text_of(wanted), from);
  return place == std::string_view::npos ? Value::integer(-1) : index_value(place);
}

constexpr Native kFunctions[] = {{"compareBytes", bound<compare_bytes>},
                                 {"decode", bound<decode>},
                                 {"encode", bound<encode>},
                                 {"findBytes", bound<find_bytes>}};

}  // namespace

std::span<const Native> byte_functions() { return kFunctions; }

Result<Value> create_array_buffer(Thread& thread, std::string_view bytes) {
  ArrayBuffer* buffer =
      TRY(ArrayBuffer::create(thread, intrinsic(thread, Intrinsic::ArrayBufferPrototype), bytes.size()));
  std::ranges::copy(bytes, buffer->data);
  return buffer;
}

bool from_script(Thread& thread, Value value, std::string& text) {
  if (value.is_string()) text = to_utf8(thread, value.as_string());
  return value.is_string();
}

bool from_script(Thread&, Value value, Bytes& bytes) {
  TypedArray* array = TypedArray::from(value);
  if (array) bytes = {array->data, array->byte_length()};
  return array != nullptr;
}

}  // namespace weft::js::node
