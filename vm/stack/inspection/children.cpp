#include "vm/stack/inspection/children.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/stack/inspection/inspector.h"
#include "vm/stack/inspection/summaries.h"
#include "vm/stack/runtime.h"

namespace weft::inspection {
namespace {

constexpr size_t kMaxNamed = 500;

ChildList list(Thread& thread, Value value, Page page) {
  ChildList children(thread, thread.runtime->language_of(value), page);
  children.language.inspector().list_children(thread, value, children);
  return children;
}

}  // namespace

bool is_plain_name(std::string_view text) {
  auto is_part = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte == '$'; };
  return !text.empty() && text.size() < kListedLength && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, is_part);
}

ChildCounts count_children(Thread& thread, Value value) { return list(thread, value, {.count = 0}).counts(); }

std::vector<Child> children_of(Thread& thread, Value value, Page page) { return list(thread, value, page).children; }

void ChildList::add_entries_of(Object& table) {
  int64_t end_index = first_index_ + static_cast<int64_t>(elements_);
  Value key;
  Value value;
  for (Object::Cursor cursor = 0; !is_full() && table.next(cursor, key, value);) {
    if (!key.is_integer() || key.as_integer() < first_index_ || key.as_integer() >= end_index)
      add_entry([&] { return Child{.name = name_for(key), .value = value, .key = key}; });
  }
}

void ChildList::add_internal(const char* name, Value value) {
  if (page.has_internals && (!value.is_cell() || value.payload() != 0)) add([&] { return Child{name, value}; });
}

ChildCounts ChildList::counts() const {
  size_t indexed = elements_ + (entries_ > kMaxNamed ? entries_ : 0);
  return {indexed, position_ - indexed};
}

std::string ChildList::name_for(Value key) const {
  if (key.is_string() && is_plain_name(to_text(thread, key, language))) return to_text(thread, key, language);
  if (key.is_object() || key.is_instance())
    return fmt::format("[{} {:#x}]", type_of(thread, key, language), key.payload());
  return '[' + summarize(thread, key, language) + ']';
}

}  // namespace weft::inspection
