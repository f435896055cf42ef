// What the files of String and RegExp share.
#pragma once

#include "vm/js/builtins/library.h"
#include "vm/js/runtime/slices.h"

namespace weft::js {

inline constexpr size_t kNotFound = std::string_view::npos;

Result<void> require_coercible_receiver(Thread& thread, Arguments arguments);
Result<String*> to_flat_string(Thread& thread, Value value);

// The receiver converted to a string: possibly a rope, then flattened, then as code units.
inline Result<String*> this_string(Thread& thread, Arguments arguments) {
  if (arguments.receiver().is_string()) return arguments.receiver().as_string();
  TRY(require_coercible_receiver(thread, arguments));
  return to_string(thread, arguments.receiver());
}
inline Result<String*> this_flat_string(Thread& thread, Arguments arguments) {
  return flatten(thread, TRY(this_string(thread, arguments)));
}
inline Result<StringView> this_units(Thread& thread, Arguments arguments) {
  return units_of(thread, TRY(this_string(thread, arguments)));
}

std::u16string to_utf16(StringView text);
void append_hexadecimal(StringBuilder& out, uint32_t value, int digits);  // In lower case.
size_t find_string(StringView text, StringView wanted, size_t from);      // #sec-stringindexof

// Builds the result of a `replace`, match by match.
class Replacer {
 public:
  // The replacement is callable, or a flat string.
  Replacer(Thread& thread, String* subject, Value replacement);

  // Whether every match is replaced by the same text, so that `replace_plainly` will do.
  bool is_plain() const { return is_plain_; }
  void replace_plainly(size_t begin, size_t end);
  // `captures` begins with the whole match. `groups` is undefined if there are no named ones.
  Result<void> replace(size_t position, std::span<const Value> captures, Value groups);
  Result<Value> finish();

 private:
  void skip(size_t begin, size_t end);
  Result<String*> call_function(size_t position, std::span<const Value> captures, Value groups);
  Result<void> expand(StringBuilder& out, size_t position, std::span<const Value> captures, Value groups);

  Thread& thread_;
  String* subject_;
  Value replacement_;
  bool is_plain_;
  StringBuilder result_;
  ValueList call_arguments_;
  size_t copied_ = 0;  // The result covers the subject up to this position.
};

// Converts the last argument of a `replace`, unless it is callable.
Result<Value> to_replacement(Thread& thread, Value value);

// The second argument of a `split`.
inline Result<uint32_t> to_split_limit(Thread& thread, Value value) {
  return value.is_undefined() ? UINT32_MAX : to_uint32(thread, value);
}

}  // namespace weft::js
