// What an object holds, a page at a time. Storage is read as it is: no getter, trap or metamethod runs.
//
// The indexed children come first. They are the elements, and the other entries too if those are many.
#pragma once

#include <string>
#include <vector>

#include "debugger/engine/language_id.h"
#include "vm/stack/language.h"

namespace weft::js {
struct Collection;
}

namespace weft::debugger {

struct Child {
  std::string name;
  Value value;
  LanguageId language;
  Value key = {};  // Nil if it cannot be assigned.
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
// By the child's key. The value is of the child's language. False if the object will not have it.
bool assign_child(Thread& thread, Value object, Value key, Value value);

js::Collection* collection_in(Value value);  // Null unless it is a Map or a Set.

}  // namespace weft::debugger
