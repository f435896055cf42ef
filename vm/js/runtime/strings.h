// JavaScript's strings are sequences of UTF-16 code units. All have Tag::String and String's header, and one of three
// kinds: narrow (a byte a unit; what Lua has), wide (only if some unit is above 0xFF) and rope. Up to
// String::kMaxInternedLength units a string is flat and interned, so it is equal only to itself.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "gc/charge.h"
#include "vm/object/string.h"
#include "vm/stack/result.h"
#include "vm/support/utf8.h"

namespace weft::js {

inline constexpr size_t kMaxStringLength = (size_t{1} << 29) - 24;

// A byte that is no UTF-8, in a string of another language, becomes one of these lone surrogates.
inline constexpr char32_t kEscapedByteBase = 0xdc00;
constexpr bool is_escaped_byte(char32_t code) {
  return code >= kEscapedByteBase + 0x80 && code <= kEscapedByteBase + 0xff;
}

// Two strings that are not yet joined. Flattening leaves the result in `left`, and `right` null.
struct Rope : String {
  bool has_wide_part() const { return (detail & 1) != 0; }
  void set_has_wide_part(bool has_it) { detail |= has_it ? 1 : 0; }

  String* left;
  String* right;
};

inline bool is_rope(const String* string) { return string->kind == static_cast<uint8_t>(CellKind::Rope); }

// The units of a flat string, or a part of them. On the machine stack it keeps its string alive.
class StringView {
 public:
  StringView() = default;
  StringView(std::string_view latin1) : data_(latin1.data()), size_(latin1.size()) {}
  StringView(std::u16string_view units) : data_(units.data()), size_(units.size()), is_wide_(true) {}
  explicit StringView(const String& flat)
      : data_(flat.data()), size_(flat.length), is_wide_(flat.is_wide()), has_raw_bytes_(flat.has(String::kRawBytes)) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool is_wide() const { return is_wide_; }              // A part of a wide string is wide, whatever it holds.
  bool has_raw_bytes() const { return has_raw_bytes_; }  // Its escaped bytes are to be written as bytes.
  std::string_view narrow() const { return {static_cast<const char*>(data_), size_}; }
  std::u16string_view wide() const { return {static_cast<const char16_t*>(data_), size_}; }

  char16_t operator[](size_t index) const { return is_wide_ ? wide()[index] : static_cast<uint8_t>(narrow()[index]); }
  // A lone surrogate stands for itself.
  char32_t code_point_at(size_t index) const {
    char16_t unit = (*this)[index];
    bool is_pair = is_lead_surrogate(unit) && index + 1 < size_ && is_trail_surrogate(wide()[index + 1]);
    return is_pair ? join_surrogates(unit, wide()[index + 1]) : unit;
  }
  StringView slice(size_t begin, size_t end) const {
    StringView part = *this;
    part.data_ = static_cast<const char*>(data_) + (begin << is_wide_);
    part.size_ = end - begin;
    return part;
  }
  // Calls `action` with a span of uint8_t or of char16_t.
  template <class Action>
  decltype(auto) visit(Action action) const {
    if (is_wide_) return action(std::span(static_cast<const char16_t*>(data_), size_));
    return action(std::span(static_cast<const uint8_t*>(data_), size_));
  }

  int compare(StringView other) const;  // By code units.
  bool operator==(StringView other) const { return size_ == other.size_ && compare(other) == 0; }

 private:
  const void* data_ = "";
  size_t size_ = 0;
  bool is_wide_ = false;
  bool has_raw_bytes_ = false;
};

String* flatten_rope(Thread& thread, Rope& rope);
inline String* flatten(Thread& thread, String* string) {
  if (!is_rope(string)) [[likely]]
    return string;
  auto& rope = static_cast<Rope&>(*string);
  return rope.right ? flatten_rope(thread, rope) : rope.left;
}
inline StringView view_of(Thread& thread, String* string) { return StringView(*flatten(thread, string)); }

// For text that is known to be within kMaxStringLength. A StringBuilder checks.
String* make_string(Thread& thread, StringView units);
String* from_code_unit(Thread& thread, char16_t unit);
String* substring(Thread& thread, String* string, size_t begin, size_t end);
// A surrogate may be encoded alone, as in WTF-8. Any other byte that is no UTF-8 becomes U+FFFD.
String* from_utf8(Thread& thread, std::string_view text);

enum class LoneSurrogates : uint8_t { Replace, Encode };
std::string to_utf8(StringView units, LoneSurrogates lone = LoneSurrogates::Replace);
inline std::string to_utf8(Thread& thread, String* string) { return to_utf8(view_of(thread, string)); }

Result<String*> concatenate(Thread& thread, String* left, String* right);
bool equal_long_strings(Thread& thread, String* left, String* right);
inline bool equal_strings(Thread& thread, String* left, String* right) {
  return left == right ||
         (!left->is_interned() && left->length == right->length && equal_long_strings(thread, left, right));
}
inline int compare_strings(Thread& thread, String* left, String* right) {
  return view_of(thread, left).compare(view_of(thread, right));
}

// Narrow until it is given a wide unit. Past kMaxStringLength, or the heap's limit, it drops what it is given, and
// `finish` throws.
class StringBuilder {
 public:
  explicit StringBuilder(Thread& thread) : thread_(thread) {}

  void append(StringView units);
  void append(const char* latin1) { append(std::string_view(latin1)); }
  void append(String* string) { append(view_of(thread_, string)); }
  void append_unit(char16_t unit) {
    if (unit <= 0xff && !is_wide_ && narrow_.size() < checked_length_) [[likely]]
      return narrow_.push_back(static_cast<char>(unit));
    append(std::u16string_view(&unit, 1));
  }
  void append_code_point(char32_t code_point);

  size_t size() const { return is_wide_ ? wide_.size() : narrow_.size(); }
  bool is_too_long() const { return is_too_long_; }
  Result<String*> finish();

 private:
  bool make_room(size_t length);

  Thread& thread_;
  size_t checked_length_ = size_t{1} << 14;  // A length that is known to be within the limits.
  gc::Charge charge_;
  std::string narrow_;
  std::u16string wide_;
  bool is_wide_ = false;
  bool is_too_long_ = false;
  bool has_raw_bytes_ = false;
};

}  // namespace weft::js
