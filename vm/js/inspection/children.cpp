// What a JavaScript object holds, as the debugger lists it.
#include <fmt/core.h>

#include "vm/js/builtins/collections.h"
#include "vm/js/builtins/date.h"
#include "vm/js/execution/globals.h"
#include "vm/js/inspection/inspector.h"
#include "vm/js/runtime/promise.h"
#include "vm/js/runtime/proxy.h"
#include "vm/js/runtime/typed_array.h"
#include "vm/stack/inspection/summaries.h"

namespace weft::js {
namespace {

using inspection::Child;
using inspection::ChildList;

void list_elements(Value value, ChildList& list) {
  if (TypedArray* array = TypedArray::from(value)) {
    list.add_elements(array->length, 0, [&](int64_t index) {
      return load_element(list.thread, array->element_kind, array->data + index * element_size(array->element_kind));
    });
  } else if (const auto* array = as<Array>(value)) {
    list.add_elements(array->length, 0,
                      [&](int64_t index) { return array->find_own(PropertyKey::from_index(index)).value; });
  }
}

void list_collection(Collection& collection, bool is_map, ChildList& list) {
  OrderedTable::Cursor cursor;
  while (const OrderedTable::Entry* entry = list.is_full() ? nullptr : cursor.next(collection.table)) {
    list.add_entry([&] {
      Value key = entry->key.get();
      if (is_map)
        return Child{'[' + inspection::summarize_briefly(list.thread, key, kLanguage) + ']', entry->value.get()};
      return Child{.name = fmt::format("[{}]", list.entry_count() - 1), .value = key, .is_element = true};
    });
  }
}

void list_properties(Object& object, ChildList& list) {
  Value raw;
  Value value;
  for (Object::Cursor cursor = 0; !list.is_full() && object.next(cursor, raw, value);) {
    auto key = PropertyKey::from_raw(raw);
    if (key.is_index() && key.index() < list.element_count()) continue;
    std::string private_name =
        key.is_private() && key.symbol()->description != nullptr ? to_utf8(list.thread, key.symbol()->description) : "";
    if (key.is_private() && !private_name.starts_with('#')) continue;
    if (!list.page.has_internals && !key.is_private() && (object.find_own(key).attributes & kHidden) != 0) continue;
    // A module's namespace has the boxes of its variables.
    list.add_entry([&] {
      return Child{
          .name = key.is_private() ? private_name : list.name_for(key.is_index() ? raw : key.to_value(list.thread)),
          .value = value.is_box() ? value.as_box()->get() : value,
          .key = raw};
    });
  }
}

void add_slot(const char* name, Value value, ChildList& list) {
  list.add([&] { return Child{name, value}; });
}

void list_internal_slots(Value value, ChildList& list) {
  if (const auto* promise = as<Promise>(value)) {
    bool is_pending = promise->status == Promise::Status::Pending;
    const char* outcome = promise->status == Promise::Status::Fulfilled ? "fulfilled" : "rejected";
    add_slot("[[State]]", from_utf8(list.thread, is_pending ? "pending" : outcome), list);
    if (!is_pending) add_slot("[[Result]]", promise->result.get(), list);
  }
  if (const auto* date = as<Date>(value)) add_slot("[[Time]]", Value::floating(date->time), list);
  if (Value wrapped = PrimitiveObject::unwrap(value); !wrapped.is_instance()) add_slot("[[Value]]", wrapped, list);
}

}  // namespace

Collection* as_map_or_set(Value value) {
  if (Collection* map = as<Map>(value)) return map;
  return as<Set>(value);
}

void JsInspector::list_children(Thread& thread, Value value, ChildList& list) const {
  if (!value.is_instance()) return Inspector::list_children(thread, value, list);
  if (Proxy* proxy = Proxy::from(value)) {
    add_slot("[[Target]]", proxy->target(), list);
    return add_slot("[[Handler]]", proxy->handler(), list);
  }
  list_elements(value, list);
  if (Collection* collection = as_map_or_set(value)) list_collection(*collection, as<Map>(value) != nullptr, list);
  list_properties(*as_instance(value), list);
  list_internal_slots(value, list);
  list.add_internal("[[Prototype]]", as_instance(value)->prototype());
}

bool JsInspector::assign_child(Thread& thread, Value object, Value key, Value value) const {
  if (!object.is_instance()) return Inspector::assign_child(thread, object, key, value);
  auto property = PropertyKey::from_raw(key);
  StoredProperty old = as_instance(object)->find_own(property);
  if (old && (old.attributes & (kReadOnly | kAccessor)) != 0) return false;
  if (property.is_private()) {
    as_instance(object)->put_own(thread, property, value, old.attributes);
    return true;
  }
  Completion stored =
      attempt(thread, [&]() -> Result<Value> { return Value::boolean(TRY(try_set(thread, object, property, value))); });
  return !stored.is_abrupt && stored.value.tag() == Tag::True;
}

Value JsInspector::ancestor_of(Thread& thread, Value value) const {
  if (value.is_string()) return intrinsic(thread, Intrinsic::StringPrototype);
  Object* prototype = value.is_instance() ? as_instance(value)->prototype() : nullptr;
  return prototype != nullptr ? Value(prototype) : Value::nil();
}

Value JsInspector::globals(Thread& thread) const { return Realm::of(thread).global; }

std::vector<Child> JsInspector::declared_globals(Thread& thread) const {
  std::vector<Child> variables;
  const Globals& declared = Globals::of(thread);
  for (String* name : declared.names())
    variables.push_back({to_utf8(thread, name), declared.find(name)->get(), &kLanguage});
  return variables;
}

}  // namespace weft::js
