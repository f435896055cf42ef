// #sec-module-namespace-exotic-objects. Under each exported name the object stores the variable's box.
#include "vm/js/compiler/source_text.h"
#include "vm/js/execution/globals.h"
#include "vm/js/modules/module.h"
#include "vm/js/runtime/array.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"

namespace weft::js {
namespace {

struct Namespace : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) { visitor.pointer(sorted_names); }

  Array* sorted_names;
  Module* synthetic;  // Its module, if that makes exports on demand.
};

Result<OwnProperty> get_own_export(Thread& thread, Value self, PropertyKey key) {
  if (key.is_symbol()) return ordinary_get_own_property(thread, self, key);
  StoredProperty stored = as_instance(self)->find_own(key);
  if (!stored) return OwnProperty();
  Module* synthetic = static_cast<Namespace*>(as_instance(self))->synthetic;
  Box* box = stored.value.as_box();
  if (box->get().is_nil() && synthetic != nullptr) TRY(demand_export(thread, *synthetic, key.describe(thread)));
  Value value = box->get();
  if (value.is_nil()) return throw_uninitialized(thread, key.describe(thread));
  return OwnProperty(PropertyDescriptor::of(value, kPermanent));
}

// The usual read, with no descriptor.
Result<Value> get_export(Thread& thread, Value self, PropertyKey key, Value receiver) {
  Value stored = key.is_symbol() ? Value::nil() : as_instance(self)->find_own(key).value;
  Value value = stored.is_nil() ? stored : stored.as_box()->get();
  return value.is_nil() ? ordinary_get(thread, self, key, receiver) : value;
}

Result<bool> define_export(Thread& thread, Value self, PropertyKey key, const PropertyDescriptor& descriptor) {
  if (key.is_symbol()) return ordinary_define_own_property(thread, self, key, descriptor);
  OwnProperty current = TRY(get_own_export(thread, self, key));
  if (!current || descriptor.is_configurable() || descriptor.enumerable == false) return false;
  if (descriptor.is_accessor() || descriptor.writable == false) return false;
  return descriptor.value.is_nil() || same_value(thread, descriptor.value, current->value);
}

Result<KeyList> list_exports(Thread& thread, Value self) {
  Array& sorted = *static_cast<Namespace*>(as_instance(self))->sorted_names;
  KeyList keys;
  for (uint32_t i = 0; i < sorted.length; i++) keys.append(thread, PropertyKey::from_raw((*sorted.elements)[i].get()));
  keys.append(thread, names(thread).symbol_to_string_tag);
  return keys;
}

Result<bool> has_export(Thread&, Value self, PropertyKey key) {
  return static_cast<bool>(as_instance(self)->find_own(key));
}

constexpr InternalMethods kMethods{
    .get_own_property = get_own_export,
    .define_own_property = define_export,
    .has_property = has_export,
    .get = get_export,
    .set = [](Thread&, Value, PropertyKey, Value, Value) -> Result<bool> { return false; },
    .delete_property = [](Thread& thread, Value self, PropertyKey key) -> Result<bool> {
      return !TRY(has_export(thread, self, key));
    },
    .own_keys = list_exports,
};
constinit const ObjectClass Namespace::kClass = define_class<Namespace>("Module", &kMethods);

}  // namespace

Box* namespace_box(Thread& thread, Module& module) {
  if (module.namespace_box) return module.namespace_box;
  auto* object = create<Namespace>(thread, nullptr);
  object->sorted_names = Array::create(thread);
  object->synthetic = module.is_synthetic() ? &module : nullptr;
  object->make_sparse(thread);
  module.namespace_box = Box::create(*thread.runtime, object);
  if (!module.is_synthetic() || module.has_listed_names) fill_namespace(thread, module);
  return module.namespace_box;
}

void fill_namespace(Thread& thread, Module& module) {
  auto* object = as<Namespace>(module.namespace_box->get());
  std::vector<std::string> exported = exported_names(module);
  std::ranges::sort(exported, {}, compiler::decode_source);
  exported.erase(std::ranges::unique(exported).begin(), exported.end());
  for (const std::string& name : exported) {
    Box* box = resolve_export(thread, module, name).box;
    if (box == nullptr) continue;
    PropertyKey key = PropertyKey::from_utf8(thread, name);
    object->add_own(thread, key, box, kPermanent);
    object->sorted_names->append(thread, key.raw());
  }
  object->add_own(thread, names(thread).symbol_to_string_tag, from_utf8(thread, "Module"), kConstant);
  object->stop_extensions(thread);
}

}  // namespace weft::js
