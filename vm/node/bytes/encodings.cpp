#include "vm/node/bytes/encodings.h"

#include <algorithm>
#include <cstring>

#include "vm/js/runtime/memory.h"
#include "vm/support/base64.h"

namespace weft::js::node {
namespace {

using Input = std::span<const uint8_t>;

template <class Unit>
bool is_pair_at(std::span<const Unit> units, size_t index) {
  return is_lead_surrogate(units[index]) && index + 1 < units.size() && is_trail_surrogate(units[index + 1]);
}

template <class Unit>
size_t utf8_size(std::span<const Unit> units, bool has_raw_bytes) {
  size_t size = units.size();
  for (size_t index = count_ascii(units); index < units.size(); index++)
    size += (units[index] >= 0x80) + (units[index] >= 0x800) - (is_pair_at(units, index) ? 2 : 0);
  for (size_t index = 0; has_raw_bytes && index < units.size(); index++)
    if (is_escaped_byte(units[index]) && (index == 0 || !is_pair_at(units, index - 1))) size -= 2;
  return size;
}

template <class Unit>
Encoded write_utf8(std::span<const Unit> units, bool has_raw_bytes, Bytes target) {
  size_t read = count_ascii(units.first(std::min(units.size(), target.size()))), written = read;
  std::copy_n(units.begin(), read, target.begin());
  for (; read < units.size() && written < target.size(); read++) {
    char32_t code = units[read];
    if (code < 0x80 || (has_raw_bytes && is_escaped_byte(code))) {
      target[written++] = static_cast<uint8_t>(code);
      continue;
    }
    if (is_pair_at(units, read)) code = join_surrogates(code, units[read + 1]);
    if (is_surrogate(code)) code = kReplacementCharacter;
    size_t length = utf8_length(code);
    if (written + length > target.size()) break;
    if (code > 0xffff) read++;
    encode_utf8(code, [&](uint8_t byte) { target[written++] = byte; });
  }
  return {read, written};
}

// Stops at the first pair that is not two hexadecimal digits.
template <class Unit>
size_t parse_hex(std::span<const Unit> digits, Bytes target) {
  static constexpr auto kValues = [] {
    std::array<int8_t, 256> values{};
    values.fill(-1);
    for (int8_t value = 0; value < 16; value++)
      values["0123456789abcdef"[value]] = values["0123456789ABCDEF"[value]] = value;
    return values;
  }();
  size_t count = std::min(digits.size() / 2, target.size());
  for (size_t index = 0; index < count; index++) {
    int high = kValues[digits[2 * index] & 0xff], low = kValues[digits[2 * index + 1] & 0xff];
    if ((high | low) < 0) return index;
    target[index] = static_cast<uint8_t>(high << 4 | low);
  }
  return count;
}

// Of a wide unit, only the low byte counts.
size_t parse_base64(StringView digits, Bytes target) {
  if (!digits.is_wide()) return base64::parse(digits.narrow(), target);
  return base64::parse(std::string(digits.wide().begin(), digits.wide().end()), target);
}

template <class Unit>
size_t write_latin1(std::span<const Unit> units, Bytes target) {
  size_t count = std::min(units.size(), target.size());
  std::copy_n(units.begin(), count, target.begin());
  return count;
}

template <class Unit>
size_t write_utf16(std::span<const Unit> units, Bytes target) {
  size_t count = std::min(units.size(), target.size() / 2);
  for (size_t index = 0; index < count; index++) {
    char16_t unit = units[index];
    std::memcpy(&target[2 * index], &unit, sizeof unit);
  }
  return 2 * count;
}

// `fill` writes the Latin-1 units of a new string.
template <class Fill>
Result<Value> build_narrow(Thread& thread, size_t length, Fill fill) {
  if (length <= String::kMaxInternedLength) {
    char units[String::kMaxInternedLength];
    fill(units);
    return make_string(thread, std::string_view(units, length));
  }
  if (length > kMaxStringLength) return Value::undefined();
  TRY(require_memory(thread, length));
  String* string = thread.runtime->long_string(length);
  if (!string) return kLanguage.exceed(thread, Limit::Memory);
  fill(string->data());
  return string;
}

// `fill` writes at most `capacity` units, and says how many.
template <class Fill>
Result<Value> build_wide(Thread& thread, size_t capacity, Fill fill) {
  TRY(require_memory(thread, capacity));
  auto units = std::make_unique_for_overwrite<char16_t[]>(capacity);
  return string_within_limits(thread, std::u16string_view(units.get(), fill(units.get())));
}

Result<Value> decode_utf8(Thread& thread, Input bytes) {
  if (bytes.size() > 3 * kMaxStringLength) return Value::undefined();
  size_t ascii_count = count_ascii(bytes);
  if (ascii_count == bytes.size()) return string_within_limits(thread, text_of(bytes));
  return build_wide(thread, bytes.size(), [&](char16_t* units) {
    char16_t* end = std::copy_n(bytes.begin(), ascii_count, units);
    for (size_t next = ascii_count; next < bytes.size();) {
      char32_t code = take_strict_utf8(bytes, next);
      if (code <= 0xffff || code == kBadSequence) {
        *end++ = static_cast<char16_t>(code == kBadSequence ? kReplacementCharacter : code);
      } else {
        *end++ = lead_surrogate_of(code);
        *end++ = trail_surrogate_of(code);
      }
    }
    return static_cast<size_t>(end - units);
  });
}

Result<Value> decode_utf16(Thread& thread, Input bytes) {
  size_t count = bytes.size() / 2;
  if (count > kMaxStringLength) return Value::undefined();
  return build_wide(thread, count, [&](char16_t* units) {
    std::copy_n(bytes.begin(), 2 * count, reinterpret_cast<uint8_t*>(units));
    return count;
  });
}

void print_hex(Input bytes, char* __restrict digits) {
  auto digit = [](uint8_t value) { return static_cast<char>(value + (value < 10 ? '0' : 'a' - 10)); };
  for (size_t index = 0; index < bytes.size(); index++) {
    digits[2 * index] = digit(bytes[index] >> 4);
    digits[2 * index + 1] = digit(bytes[index] & 15);
  }
}

}  // namespace

bool from_script(Thread& thread, Value value, Encoding& encoding) {
  uint8_t number = 0;
  if (!from_script(thread, value, number) || number > static_cast<uint8_t>(Encoding::Base64Url)) return false;
  encoding = static_cast<Encoding>(number);
  return true;
}

size_t encoded_size(StringView text, Encoding encoding) {
  size_t length = text.size();
  switch (encoding) {
    case Encoding::Utf8: return text.visit([&](auto units) { return utf8_size(units, text.has_raw_bytes()); });
    case Encoding::Latin1:
    case Encoding::Ascii: return length;
    case Encoding::Utf16: return 2 * length;
    case Encoding::Hex: return length / 2;
    case Encoding::Base64:
    case Encoding::Base64Url:
      while (length > 0 && length + 2 > text.size() && text[length - 1] == '=') length--;
      return length * 3 / 4;
  }
}

Encoded encode_into(StringView text, Encoding encoding, Bytes target) {
  return text.visit([&](auto units) -> Encoded {
    switch (encoding) {
      case Encoding::Utf8: return write_utf8(units, text.has_raw_bytes(), target);
      case Encoding::Latin1:
      case Encoding::Ascii: return {.bytes_written = write_latin1(units, target)};
      case Encoding::Utf16: return {.bytes_written = write_utf16(units, target)};
      case Encoding::Hex: return {.bytes_written = parse_hex(units, target)};
      case Encoding::Base64:
      case Encoding::Base64Url: return {.bytes_written = parse_base64(text, target)};
    }
  });
}

Result<Value> encode(Thread& thread, StringView text, Encoding encoding, Object* prototype) {
  size_t size = encoded_size(text, encoding);
  ArrayBuffer* buffer = TRY(ArrayBuffer::create(thread, intrinsic(thread, Intrinsic::ArrayBufferPrototype), size));
  bool is_all_ascii = encoding == Encoding::Utf8 && size == text.size();
  size_t written = encode_into(text, is_all_ascii ? Encoding::Latin1 : encoding, {buffer->data, size}).bytes_written;
  return TypedArray::create(thread, ElementKind::Uint8, prototype, *buffer, 0, written);
}

Result<Value> decode(Thread& thread, Input bytes, Encoding encoding) {
  switch (encoding) {
    case Encoding::Utf8: return decode_utf8(thread, bytes);
    case Encoding::Latin1: return string_within_limits(thread, text_of(bytes));
    case Encoding::Utf16: return decode_utf16(thread, bytes);
    case Encoding::Hex: return build_narrow(thread, 2 * bytes.size(), [&](char* units) { print_hex(bytes, units); });
    case Encoding::Ascii:
      return build_narrow(thread, bytes.size(), [&](char* units) {
        std::ranges::transform(bytes, units, [](uint8_t byte) { return static_cast<char>(byte & 0x7f); });
      });
    case Encoding::Base64:
    case Encoding::Base64Url: {
      bool is_for_url = encoding == Encoding::Base64Url;
      return build_narrow(thread, base64::digit_count(bytes.size(), is_for_url),
                          [&](char* units) { base64::print(bytes, is_for_url, units); });
    }
  }
}

Result<Value> string_within_limits(Thread& thread, StringView units) {
  if (units.size() > kMaxStringLength) return Value::undefined();
  if (units.size() > String::kMaxInternedLength) TRY(require_memory(thread, units.size() << units.is_wide()));
  return make_string(thread, units);
}

}  // namespace weft::js::node
