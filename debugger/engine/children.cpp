#include "debugger/engine/children.h"

#include <fmt/core.h>

#include <algorithm>

#include "debugger/engine/values.h"
#include "vm/js/builtins/collections.h"
#include "vm/js/builtins/date.h"
#include "vm/js/runtime/promise.h"
#include "vm/js/runtime/proxy.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/object/userdata.h"

namespace weft::debugger {
namespace {

constexpr size_t kMaxNamed = 500;
constexpr auto kLua = LanguageId::Lua, kJavaScript = LanguageId::JavaScript;

// Counts them all, and makes only those on the page.
class Lister {
 public:
  Lister(Thread& thread, Value value, Page page) : thread_(thread), value_(value), page_(page) {
    if (value.is_object()) list_table(*value.as_object());
    if (value.is_instance()) list_object(*js::as_instance(value));
    if (value.is_userdata()) add_internal("(metatable)", value.as_userdata()->metatable, kLua);
  }

  ChildCounts counts() const {
    size_t indexed = elements_ + (entries_ > kMaxNamed ? entries_ : 0);
    return {indexed, position_ - indexed};
  }

  std::vector<Child> children;

 private:
  bool is_full() const { return page_.count > 0 && children.size() == page_.count; }

  template <class Make>
  void add(Make make) {
    if (position_++ >= page_.start && children.size() < page_.count) children.push_back(make());
  }
  template <class Make>
  void add_entry(Make make) {
    entries_++;
    add(make);
  }
  template <class Read>
  void add_elements(size_t count, int64_t first, LanguageId language, Read read) {
    for (size_t i = page_.start; i < count && children.size() < page_.count; i++) {
      int64_t index = first + static_cast<int64_t>(i);
      children.push_back({fmt::format("[{}]", index), read(index), language, Value::integer(index), true});
    }
    position_ = elements_ = count;
  }
  void add_internal(const char* name, Value value, LanguageId language) {
    if (page_.has_internals && (!value.is_cell() || value.payload() != 0))
      add([&] { return Child{name, value, language}; });
  }

  std::string label(Value key, LanguageId language) const {
    if (key.is_string() && is_plain_name(to_text(thread_, key, language))) return to_text(thread_, key, language);
    if (key.is_object() || key.is_instance())
      return fmt::format("[{} {:#x}]", type_of(thread_, key, language), key.payload());
    return '[' + summarize(thread_, key, language) + ']';
  }

  void list_table(Object& table) {
    int64_t length = 0;
    while (!table.get_integer(length + 1).is_nil()) length++;
    add_elements(length, 1, kLua, [&](int64_t index) { return table.get_integer(index); });
    Value key;
    Value value;
    for (Object::Cursor cursor = 0; !is_full() && table.next(cursor, key, value);) {
      if (!key.is_integer() || key.as_integer() < 1 || key.as_integer() > length)
        add_entry([&] { return Child{label(key, kLua), value, kLua, key}; });
    }
    add_internal("(metatable)", table.metatable, kLua);
  }

  void list_object(js::Object& object) {
    if (js::Proxy* proxy = js::Proxy::from(value_)) {
      add([&] { return Child{"[[Target]]", proxy->target(), kJavaScript}; });
      return add([&] { return Child{"[[Handler]]", proxy->handler(), kJavaScript}; });
    }
    if (js::TypedArray* array = js::TypedArray::from(value_)) {
      add_elements(array->length, 0, kJavaScript, [&](int64_t index) {
        return js::load_element(thread_, array->element_kind,
                                array->data + index * js::element_size(array->element_kind));
      });
    } else if (const auto* array = js::as<js::Array>(value_)) {
      add_elements(array->length, 0, kJavaScript,
                   [&](int64_t index) { return object.find_own(js::PropertyKey::from_index(index)).value; });
    }
    if (js::Collection* collection = collection_in(value_)) list_collection(*collection);
    list_properties(object);
    list_internal_slots();
    add_internal("[[Prototype]]", object.prototype(), kJavaScript);
  }

  void list_collection(js::Collection& collection) {
    bool is_map = js::as<js::Map>(value_) != nullptr;
    js::OrderedTable::Cursor cursor;
    while (const js::OrderedTable::Entry* entry = is_full() ? nullptr : cursor.next(collection.table)) {
      add_entry([&] {
        if (is_map)
          return Child{'[' + summarize_briefly(thread_, entry->key.get(), kJavaScript) + ']', entry->value.get(),
                       kJavaScript};
        return Child{.name = fmt::format("[{}]", entries_ - 1),
                     .value = entry->key.get(),
                     .language = kJavaScript,
                     .is_element = true};
      });
    }
  }

  void list_properties(js::Object& object) {
    Value raw;
    Value value;
    for (Object::Cursor cursor = 0; !is_full() && object.next(cursor, raw, value);) {
      auto key = js::PropertyKey::from_raw(raw);
      if (key.is_index() && key.index() < elements_) continue;
      std::string private_name = key.is_private() && key.symbol()->description != nullptr
                                     ? js::to_utf8(thread_, key.symbol()->description)
                                     : "";
      if (key.is_private() && !private_name.starts_with('#')) continue;
      if (!page_.has_internals && !key.is_private() && (object.find_own(key).attributes & kHidden) != 0) continue;
      // A module's namespace has the boxes of its variables.
      add_entry([&] {
        return Child{key.is_private() ? private_name : label(key.is_index() ? raw : key.to_value(thread_), kJavaScript),
                     value.is_box() ? value.as_box()->get() : value, kJavaScript, raw};
      });
    }
  }

  void list_internal_slots() {
    auto add_slot = [&](const char* name, Value value) { add([&] { return Child{name, value, kJavaScript}; }); };
    if (const auto* promise = js::as<js::Promise>(value_)) {
      constexpr const char* kStates[] = {"pending", "fulfilled", "rejected"};
      add_slot("[[State]]", js::from_utf8(thread_, kStates[static_cast<size_t>(promise->status)]));
      if (promise->status != js::Promise::Status::Pending) add_slot("[[Result]]", promise->result.get());
    }
    if (const auto* date = js::as<js::Date>(value_)) add_slot("[[Time]]", Value::floating(date->time));
    if (Value wrapped = js::PrimitiveObject::unwrap(value_); !wrapped.is_instance()) add_slot("[[Value]]", wrapped);
  }

  Thread& thread_;
  Value value_;
  Page page_;
  size_t position_ = 0, elements_ = 0, entries_ = 0;
};

}  // namespace

bool is_plain_name(std::string_view text) {
  auto is_part = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte == '$'; };
  return !text.empty() && text.size() < kListedLength && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, is_part);
}

ChildCounts count_children(Thread& thread, Value value) { return Lister(thread, value, {.count = 0}).counts(); }

std::vector<Child> children_of(Thread& thread, Value value, Page page) { return Lister(thread, value, page).children; }

bool assign_child(Thread& thread, Value object, Value key, Value value) {
  if (key.is_nil()) return false;
  if (object.is_object()) return object.as_object()->set(*thread.runtime, key, value);
  auto property = js::PropertyKey::from_raw(key);
  js::StoredProperty old = js::as_instance(object)->find_own(property);
  if (old && (old.attributes & (kReadOnly | kAccessor)) != 0) return false;
  if (property.is_private()) {
    js::as_instance(object)->put_own(thread, property, value, old.attributes);
    return true;
  }
  js::Completion stored = js::attempt(
      thread, [&]() -> Result<Value> { return Value::boolean(TRY(js::try_set(thread, object, property, value))); });
  return !stored.is_abrupt && stored.value.tag() == Tag::True;
}

js::Collection* collection_in(Value value) {
  if (js::Collection* map = js::as<js::Map>(value)) return map;
  return js::as<js::Set>(value);
}

}  // namespace weft::debugger
