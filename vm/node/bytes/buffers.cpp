// The natives of Buffer: conversions, copies and searches. A range that a script gives is cut down to the bytes that
// are there, so a wrong one can give a wrong answer, but cannot reach other memory.
#include <algorithm>
#include <cstring>
#include <functional>

#include "vm/bytecode/code.h"
#include "vm/node/bytes/encodings.h"
#include "vm/support/base64.h"

namespace weft::js::node {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

BufferView* view_from(Value value) {
  if (TypedArray* array = TypedArray::from(value)) return array;
  return as<DataView>(value);
}

Result<Value> encode_text(Thread& thread, StringView text, Encoding encoding, Value prototype) {
  return encode(thread, text, encoding, prototype.is_instance() ? as_instance(prototype) : nullptr);
}

Result<Value> decode_range(Thread& thread, Bytes bytes, Encoding encoding, size_t start, size_t end) {
  return decode(thread, part_of(bytes, start, end), encoding);
}

size_t write_text(StringView text, Encoding encoding, Bytes target, size_t start, size_t end) {
  return encode_into(text, encoding, part_of(target, start, end)).bytes_written;
}

Value write_utf8(Thread& thread, StringView text, Bytes target) {
  Encoded encoded = encode_into(text, Encoding::Utf8, target);
  return array_of(thread, encoded.units_read, encoded.bytes_written);
}

Value compare_bytes(Bytes left, Bytes right) {
  return Value::integer(std::clamp(text_of(left).compare(text_of(right)), -1, 1));
}

size_t copy_bytes(Bytes source, size_t start, size_t end, Bytes target, size_t target_start) {
  source = part_of(source, start, end);
  target = part_of(target, target_start);
  size_t count = std::min(source.size(), target.size());
  if (count > 0) std::memmove(target.data(), source.data(), count);
  return count;
}

// Each copy doubles what is filled.
void fill_bytes(Bytes target, size_t start, size_t end, Bytes pattern) {
  target = part_of(target, start, end);
  size_t filled = copy_bytes(pattern, 0, pattern.size(), target, 0);
  while (filled > 0 && filled < target.size()) filled += copy_bytes(target, 0, filled, target, filled);
}

template <size_t kWidth>
void swap_bytes(Bytes bytes) {
  for (size_t start = 0; start + kWidth <= bytes.size(); start += kWidth)
    std::ranges::reverse(bytes.subspan(start).first<kWidth>());
}

// Scanning for a single byte of the wanted text is fastest while that byte is rare. This counts the false starts, to
// tell when it is not.
class FalseStarts {
 public:
  explicit FalseStarts(size_t wanted_size) : cost_of_one_(kFixedCost + wanted_size) {}
  bool add_exceeds(size_t bytes_passed) { return ++count_ * cost_of_one_ > kAllowance + bytes_passed; }

 private:
  static constexpr size_t kFixedCost = 64, kAllowance = 1024;
  size_t cost_of_one_, count_ = 0;
};

size_t find_first(std::string_view text, std::string_view wanted, size_t from) {
  FalseStarts false_starts(wanted.size());
  for (size_t place = from; (place = text.find(wanted[0], place)) != kNowhere; place++) {
    if (text.substr(place).starts_with(wanted)) return place;
    if (!false_starts.add_exceeds(place - from)) continue;
    const void* found = memmem(&text[place], text.size() - place, wanted.data(), wanted.size());
    return found ? static_cast<const char*>(found) - text.data() : kNowhere;
  }
  return kNowhere;
}

// Scans for the last byte of `wanted`.
size_t find_last(std::string_view text, std::string_view wanted, size_t from) {
  FalseStarts false_starts(wanted.size());
  text = text.substr(0, from + wanted.size());
  for (size_t size = text.size(); const void* last_byte = memrchr(text.data(), wanted.back(), text.size());) {
    text = {text.data(), static_cast<const char*>(last_byte) + 1};
    if (text.ends_with(wanted)) return text.size() - wanted.size();
    text.remove_suffix(1);
    if (!false_starts.add_exceeds(size - text.size())) continue;
    auto [begin, after] = std::boyer_moore_searcher(wanted.rbegin(), wanted.rend())(text.rbegin(), text.rend());
    return begin == after ? kNowhere : text.rend() - after;
  }
  return kNowhere;
}

// Only a place that is a multiple of `step` counts.
Value find(std::string_view text, std::string_view wanted, size_t from, bool is_forward, size_t step) {
  if (wanted.empty()) return index_value(std::min(from, text.size()));
  if (wanted.size() > text.size()) return Value::integer(-1);
  if (!is_forward) from = std::min(from, text.size() - wanted.size());
  size_t place = (is_forward ? find_first : find_last)(text, wanted, from - from % step);
  while (place != kNowhere && place % step != 0)
    place = is_forward ? find_first(text, wanted, place + 1) : find_last(text, wanted, place - 1);
  return place == kNowhere ? Value::integer(-1) : index_value(place);
}

// `wanted` is a byte, a string or bytes. In UTF-16, whole units are compared.
Result<Value> find_bytes(Thread& thread, Bytes bytes, Value wanted, Encoding encoding, size_t from, bool is_forward) {
  if (uint8_t byte = 0; from_script(thread, wanted, byte))
    return find(text_of(bytes), text_of({&byte, 1}), from, is_forward, 1);
  if (StringView text; from_script(thread, wanted, text)) {
    if (is_verbatim(text, encoding)) return find(text_of(bytes), text.narrow(), from, is_forward, 1);
    wanted = TRY(encode(thread, text, encoding, nullptr));
  }
  Bytes pattern;
  if (!from_script(thread, wanted, pattern)) return throw_is_not(thread, wanted, "something to search for");
  size_t step = encoding == Encoding::Utf16 ? 2 : 1;
  if (!pattern.empty() && pattern.size() < step) return Value::integer(-1);
  return find(text_of(bytes), text_of(pattern.first(pattern.size() - pattern.size() % step)), from, is_forward, step);
}

bool holds_ascii(Bytes bytes) { return is_ascii(text_of(bytes)); }
bool holds_utf8(Bytes bytes) { return is_utf8(bytes); }

bool is_latin1(StringView text) { return !text.is_wide(); }

// For `btoa`. Null if the text is not Latin-1.
Result<Value> latin1_to_base64(Thread& thread, StringView text) {
  if (text.is_wide()) return Value::null();
  return decode(thread, {reinterpret_cast<const uint8_t*>(text.narrow().data()), text.size()}, Encoding::Base64);
}

// For `atob`. Null unless the text is only digits of the standard alphabet, with all of their padding or none.
Result<Value> base64_to_latin1(Thread& thread, StringView text) {
  if (text.is_wide()) return Value::null();
  std::string_view digits = text.narrow();
  if (digits.size() % 4 == 0) digits.remove_suffix(digits.ends_with("==") ? 2 : digits.ends_with('='));
  if (digits.size() % 4 == 1 || digits.find('-') != kNowhere || digits.find('_') != kNowhere) return Value::null();
  std::vector<uint8_t> bytes(digits.size() * 3 / 4);
  if (base64::parse(digits, bytes) < bytes.size()) return Value::null();  // The parser skipped a bad character.
  return string_within_limits(thread, text_of(bytes));
}

// The keys of a typed array, without its indices.
std::vector<Value> named_keys(Thread& thread, Value value) {
  KeyList keys;
  if (TypedArray* array = TypedArray::from(value)) array->append_own_keys(thread, keys);
  std::vector<Value> values;
  for (PropertyKey key : keys) values.push_back(key.to_value(thread));
  return values;
}

// Whether the nearest script that is not the host's own lies in node_modules.
bool is_called_by_package(Thread& thread) {
  constexpr size_t kFramesSearched = 8;
  for (const StackEntry& entry : capture_stack(thread, kFramesSearched)) {
    std::string_view name = entry.source ? entry.source->display_name : std::string_view("node:");
    if (!name.starts_with("node:")) return name.find("node_modules") != std::string_view::npos;
  }
  return false;
}

size_t heap_limit(Thread& thread) { return thread.runtime->options.max_heap; }

bool is_array_buffer(Value value) { return ArrayBuffer::from(value) != nullptr; }

bool is_byte_array(Value value) {
  TypedArray* array = TypedArray::from(value);
  return array && array->element_kind == ElementKind::Uint8;
}

// Whether a view has no length of its own, and grows with its buffer.
bool follows_buffer(Value value) {
  BufferView* view = view_from(value);
  return view && !view->fixed_length && view->buffer->is_resizable;
}

bool is_borrowed(Value value) {
  ArrayBuffer* buffer = as<ArrayBuffer>(value);
  return buffer && buffer->lender;
}

bool is_detached(Value value) {
  Bytes bytes;
  ArrayBuffer* buffer = bytes_of(value, bytes);
  return buffer && buffer->is_detached();
}

constexpr Native kFunctions[] = {
    {"base64ToLatin1", bound<base64_to_latin1>},
    {"compareBytes", bound<compare_bytes>},
    {"copyBytes", bound<copy_bytes>},
    {"decode", bound<decode_range>},
    {"encode", bound<encode_text>},
    {"encodedSize", bound<encoded_size>},
    {"fillBytes", bound<fill_bytes>},
    {"findBytes", bound<find_bytes>},
    {"followsBuffer", bound<follows_buffer>},
    {"heapLimit", bound<heap_limit>},
    {"isArrayBuffer", bound<is_array_buffer>},
    {"isAscii", bound<holds_ascii>},
    {"isCalledByPackage", bound<is_called_by_package>},
    {"isBorrowed", bound<is_borrowed>},
    {"isDetached", bound<is_detached>},
    {"isLatin1", bound<is_latin1>},
    {"isUint8Array", bound<is_byte_array>},
    {"isUtf8", bound<holds_utf8>},
    {"latin1ToBase64", bound<latin1_to_base64>},
    {"namedKeys", bound<named_keys>},
    {"swap16", bound<swap_bytes<2>>},
    {"swap32", bound<swap_bytes<4>>},
    {"swap64", bound<swap_bytes<8>>},
    {"writeText", bound<write_text>},
    {"writeUtf8", bound<write_utf8>},
};

}  // namespace

std::span<const Native> byte_functions() { return kFunctions; }

Result<Value> create_array_buffer(Thread& thread, std::string_view bytes) {
  ArrayBuffer* buffer =
      TRY(ArrayBuffer::create(thread, intrinsic(thread, Intrinsic::ArrayBufferPrototype), bytes.size()));
  std::ranges::copy(bytes, buffer->data);
  return buffer;
}

ArrayBuffer* bytes_of(Value value, Bytes& bytes) {
  if (BufferView* view = view_from(value)) {
    bytes = {view->data, view->byte_length()};
    return view->buffer;
  }
  ArrayBuffer* buffer = ArrayBuffer::from(value);
  if (buffer) bytes = {buffer->data, buffer->byte_length};
  return buffer;
}

bool from_script(Thread& thread, Value value, std::string& text) {
  if (!value.is_string()) return false;
  StringView units = view_of(thread, value.as_string());
  text.resize(encoded_size(units, Encoding::Utf8));
  encode_into(units, Encoding::Utf8, {reinterpret_cast<uint8_t*>(text.data()), text.size()});
  return true;
}

}  // namespace weft::js::node
