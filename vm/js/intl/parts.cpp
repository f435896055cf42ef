#include "vm/js/intl/parts.h"

#include "vm/js/builtins/builtins.h"

namespace weft::js::intl {

Formatted Formatted::of(const UFormattedValue* value, Status& status, bool wants_fields) {
  int32_t length = 0;
  const char16_t* units = ufmtval_getString(value, &length, status);
  if (status.has_failed()) return {};
  Formatted result{{units, static_cast<size_t>(length)}};
  if (!wants_fields) return result;
  Owned<UConstrainedFieldPosition, ucfpos_close> position(ucfpos_open(status));
  while (ufmtval_nextPosition(value, position.get(), status)) {
    Field field{ucfpos_getCategory(position.get(), status), ucfpos_getField(position.get(), status), 0, 0};
    ucfpos_getIndexes(position.get(), &field.begin, &field.end, status);
    result.fields.push_back(field);
  }
  return result;
}

// Each unit belongs to the shortest field that it is in. No part reaches across the edge of any field.
TextParts Formatted::split(const std::function<std::string_view(const Field&)>& type_of) const {
  std::vector<const Field*> owners(text.size());
  std::vector<bool> is_edge(text.size() + 1);
  for (const Field& field : fields) {
    is_edge[field.begin] = is_edge[field.end] = true;
    if (type_of(field).empty()) continue;
    for (const Field*& owner : std::span(owners).subspan(field.begin, field.end - field.begin))
      if (!owner || field.end - field.begin <= owner->end - owner->begin) owner = &field;
  }
  TextParts parts;
  for (size_t index = 0; index < text.size(); index++) {
    if (index == 0 || is_edge[index]) parts.push_back({owners[index] ? type_of(*owners[index]) : "literal"});
    parts.back().text += text[index];
  }
  return parts;
}

void Formatted::mark_sources(TextParts& parts, int32_t span_category) const {
  for (int32_t begin = 0; TextPart & part : parts) {
    part.source = "shared";
    for (const Field& field : fields) {
      if (field.category == span_category && field.begin <= begin && begin < field.end)
        part.source = field.id == 0 ? "startRange" : "endRange";
    }
    begin += static_cast<int32_t>(part.text.size());
  }
}

Value to_array(Thread& thread, const TextParts& parts) {
  Array* array = Array::create(thread, parts.size());
  for (const TextPart& part : parts) {
    Object* object = Object::create(thread);
    define_value(thread, *object, "type", make_string(thread, part.type), kPlain);
    define_value(thread, *object, "value", to_value(thread, part.text), kPlain);
    if (!part.source.empty()) define_value(thread, *object, "source", make_string(thread, part.source), kPlain);
    if (!part.unit.empty()) define_value(thread, *object, "unit", make_string(thread, part.unit), kPlain);
    array->append(thread, object);
  }
  return array;
}

Value to_value(Thread& thread, std::u16string_view text) { return make_string(thread, text); }

std::u16string join(const TextParts& parts) {
  std::u16string text;
  for (const TextPart& part : parts) text += part.text;
  return text;
}

}  // namespace weft::js::intl
