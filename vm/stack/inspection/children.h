// What an object holds, a page at a time. Storage is read as it is: no getter, trap or metamethod runs.
//
// The indexed children come first. They are the elements, and the other entries too if those are many.
#pragma once

#include <string>
#include <vector>

#include "vm/stack/language.h"

namespace weft::inspection {

struct Child {
  std::string name;
  Value value;
  const Language* language = nullptr;  // The language that holds the value.
  Value key = {};                      // Nil if it cannot be assigned.
  bool is_element = false;
};

struct ChildCounts {
  size_t indexed = 0, named = 0;
};

struct Page {
  size_t start = 0, count = SIZE_MAX;
  bool has_internals = true;  // Such as the metatable.
};

bool is_plain_name(std::string_view text);  // One that may follow a dot.
ChildCounts count_children(Thread& thread, Value value);
std::vector<Child> children_of(Thread& thread, Value value, Page page);

// A language adds an object's children to this list. The list counts them all, but makes only those on the page, so
// each child is passed as a function that makes it. The list fills in each child's language.
class ChildList {
 public:
  ChildList(Thread& thread, const Language& language, Page page) : thread(thread), language(language), page(page) {}

  // The elements must come first. `read` takes an index, from `first`.
  template <class Read>
  void add_elements(size_t count, int64_t first, Read read) {
    for (size_t i = page.start; i < count && children.size() < page.count; i++) {
      int64_t index = first + static_cast<int64_t>(i);
      children.push_back({'[' + std::to_string(index) + ']', read(index), &language, Value::integer(index), true});
    }
    position_ = elements_ = count;
    first_index_ = first;
  }
  template <class Make>
  void add_entry(Make make) {
    entries_++;
    add(make);
  }
  void add_entries_of(Object& table);  // All that were not added as elements.
  // For what is no entry, such as the state of a promise.
  template <class Make>
  void add(Make make) {
    if (position_++ >= page.start && children.size() < page.count) children.emplace_back(make()).language = &language;
  }
  void add_internal(const char* name, Value value);  // If the page wants it, and it is no null pointer.

  bool is_full() const { return page.count > 0 && children.size() == page.count; }
  size_t element_count() const { return elements_; }
  size_t entry_count() const { return entries_; }
  ChildCounts counts() const;
  std::string name_for(Value key) const;  // `name`, or else `[key]`.

  Thread& thread;
  const Language& language;
  const Page page;
  std::vector<Child> children;

 private:
  size_t position_ = 0, elements_ = 0, entries_ = 0;
  int64_t first_index_ = 0;
};

}  // namespace weft::inspection
