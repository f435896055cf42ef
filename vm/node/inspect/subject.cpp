// Finds out what kind of object is to be shown, what it is called, and which of its properties count.
#include <fmt/core.h>

#include "vm/js/runtime/typed_array.h"
#include "vm/node/inspect/inspector.h"

namespace weft::js::node {
namespace {

using Kind = Subject::Kind;

constexpr std::pair<std::string_view, Kind> kKinds[] = {{"Arguments", Kind::Arguments},
                                                        {"Module", Kind::Namespace},
                                                        {"Map", Kind::Collection},
                                                        {"Set", Kind::Collection},
                                                        {"WeakMap", Kind::WeakCollection},
                                                        {"WeakSet", Kind::WeakCollection},
                                                        {"Map Iterator", Kind::Iterator},
                                                        {"Set Iterator", Kind::Iterator},
                                                        {"ArrayBuffer", Kind::Buffer},
                                                        {"SharedArrayBuffer", Kind::Buffer},
                                                        {"DataView", Kind::View},
                                                        {"Promise", Kind::Promise},
                                                        {"Error", Kind::Error},
                                                        {"RegExp", Kind::RegExp},
                                                        {"Date", Kind::Date}};

bool inherits_from(const Object& object, const Object* prototype) {
  for (const Object* link = object.prototype(); link; link = link->prototype())
    if (link == prototype) return true;
  return false;
}

Result<Kind> kind_of(Thread& thread, Value value) {
  if (is_callable(value)) return Kind::Function;
  if (TRY(is_array(thread, value))) return Kind::Array;
  if (is_foreign(value)) return value.is_object() ? Kind::Plain : Kind::Foreign;
  if (TypedArray::from(value)) return Kind::TypedArray;
  if (!is_object(PrimitiveObject::unwrap(value))) return Kind::Boxed;
  const Object& object = *as_instance(value);
  for (auto [name, kind] : kKinds)
    if (name == object.object_class().name) return kind;
  return inherits_from(object, intrinsic(thread, Intrinsic::ErrorPrototype)) ? Kind::Error : Kind::Plain;
}

// A list may have millions of indices. They need not be listed if its shape has all its other keys.
Result<KeyList> keys_to_consider(Thread& thread, const Subject& subject) {
  const Object* object = subject.object.is_instance() ? as_instance(subject.object) : nullptr;
  if (!subject.is_list() || !object || object->hash()) return own_keys(thread, subject.object);
  KeyList keys;
  if (subject.kind == Kind::Array) keys.append(thread, names(thread).length);
  for (bool wants_symbols : {false, true}) {
    for (uint32_t index = 0; index < object->shape->slot_count; index++) {
      PropertyKey key = PropertyKey::from_name(object->shape->name_at(index));
      bool is_listed = subject.kind == Kind::Array && key == names(thread).length;
      if (key.is_symbol() == wants_symbols && !key.is_private() && !is_listed) keys.append(thread, key);
    }
  }
  return keys;
}

}  // namespace

bool is_builtin_class(Value constructor) { return as<Function>(constructor) && as<Function>(constructor)->native(); }

std::string Subject::prefix(std::string_view size) const {
  std::string text =
      name ? fmt::format("{}{} ", *name, size) : fmt::format("[{}{}: null prototype] ", class_name, size);
  return tag.empty() || tag == (name ? *name : class_name) ? text : fmt::format("{}[{}] ", text, tag);
}

Result<Subject> Inspector::examine(Value object) {
  Subject subject{.object = object, .kind = TRY(kind_of(thread_, object))};
  if (object.is_instance()) {
    subject.class_name = as_instance(object)->object_class().name;
    subject.name = TRY(constructor_name_of(object));
  } else {
    subject.class_name = subject.kind == Kind::Array ? "Array" : subject.kind == Kind::Function ? "Function" : "Object";
    subject.name = subject.class_name;
  }
  PropertyKey tag_key = names(thread_).symbol_to_string_tag;
  subject.tag = TRY(string_property(thread_, object, tag_key));
  if (!subject.tag.empty() && subject.kind != Kind::Namespace) {
    OwnProperty own = TRY(get_own_property(thread_, object, tag_key));
    if (own && (own->is_enumerable() || options_.shows_hidden)) subject.tag.clear();
  }
  // A collection whose prototypes no longer make it iterable is shown as a plain object.
  bool is_iterable = subject.is_list() || subject.kind == Kind::Collection || subject.kind == Kind::Iterator;
  if (is_iterable && subject.name && object.is_instance() &&
      !TRY(has_property(thread_, object, names(thread_).symbol_iterator)))
    subject.kind = Kind::Plain;
  TRY(collect_keys(subject));
  return subject;
}

// The first named constructor along the chain that the object is an instance of.
Result<std::optional<std::string>> Inspector::constructor_name_of(Value object) {
  Object* first = TRY(get_prototype_of(thread_, object));
  for (Object* link = as_instance(object); link; link = TRY(get_prototype_of(thread_, link))) {
    TRY(poll(thread_));
    OwnProperty property = TRY(get_own_property(thread_, link, names(thread_).constructor));
    if (!property || property->is_accessor() || !is_callable(property->value)) continue;
    std::string name = TRY(to_text(thread_, TRY(get(thread_, property->value, names(thread_).name))));
    Completion is_instance = attempt(
        thread_, [&]() -> Result<Value> { return Value::boolean(TRY(instance_of(thread_, object, property->value))); });
    if (!name.empty() && !is_instance.is_abrupt && to_boolean(is_instance.value)) return std::optional(name);
  }
  if (!first) return std::optional<std::string>();

  TRY(check_stack(thread_));
  std::string above = "Complex prototype";
  if (!is_too_deep()) {
    depth_++;
    std::optional<std::string> name = TRY(constructor_name_of(first));
    depth_--;
    above = name ? *name : TRY(inspect(thread_, first, {.depth = -1, .calls_custom = false}));
  }
  return std::optional(fmt::format("{} <{}>", as_instance(object)->object_class().name, above));
}

Result<void> Inspector::collect_keys(Subject& subject) {
  Value primitive = PrimitiveObject::unwrap(subject.object);
  uint64_t first_index = subject.is_list()       ? kMaxArrayLength
                         : primitive.is_string() ? primitive.as_string()->length
                                                 : 0;
  for (PropertyKey key : TRY(keys_to_consider(thread_, subject))) {
    if (key.is_index() && key.index() < first_index) continue;
    // To ask a namespace about an export that is not initialized is an error.
    bool is_export = subject.kind == Kind::Namespace && !key.is_symbol();
    if (is_export || options_.shows_hidden || TRY(is_enumerable(thread_, subject.object, key)))
      subject.keys.append(thread_, key);
  }
  return {};
}

}  // namespace weft::js::node
