// A formatted text as the pieces that `formatToParts` gives.
#pragma once

#include <unicode/uformattedvalue.h>

#include <functional>

#include "vm/js/intl/icu.h"
#include "vm/object/value.h"

namespace weft::js::intl {

struct TextPart {
  std::string_view type;
  std::u16string text = {};
  std::string_view source = {}, unit = {};  // Each is shown unless it is empty.
};
using TextParts = std::vector<TextPart>;

struct Field {
  int32_t category, id, begin, end;
};

// A text with its fields, which may lie within each other.
struct Formatted {
  static Formatted of(const UFormattedValue* value, Status& status, bool wants_fields = true);

  // `type_of` gives an empty name for a field that makes no part. What is in no field is a literal.
  TextParts split(const std::function<std::string_view(const Field&)>& type_of) const;
  // Sets the `source` of each part of a range. The fields of `span_category` cover the range's two ends.
  void mark_sources(TextParts& parts, int32_t span_category) const;

  std::u16string text;
  std::vector<Field> fields = {};
};

Value to_array(Thread& thread, const TextParts& parts);
Value to_value(Thread& thread, std::u16string_view text);
std::u16string join(const TextParts& parts);

}  // namespace weft::js::intl
