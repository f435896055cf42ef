// Modules whose exports are the properties of a value, such as those of a CommonJS file.
//
// Only running such a file tells its names, and it must not run before its turn. So linking gives an empty box for any
// name that is demanded, and the importer checks, just before it runs, that there was such a property. A property that
// nothing demands is not read, since its getter may load a package or print a warning.
#include "vm/js/modules/module.h"
#include "vm/js/runtime/operations.h"

namespace weft::js {
namespace {

Box* box_for(Thread& thread, Module& module, const std::string& name) {
  Box*& box = module.local_exports[name];
  if (!box) box = module.boxes.emplace_back(Box::create(*thread.runtime, Value::nil()));
  return box;
}

Module& create_module(Thread& thread) {
  Module& module = Modules::of(thread).records.emplace_back();
  module.status = Module::Status::Linked;
  return module;
}

void set_exports(Thread& thread, Module& module, Value exports, bool has_named_exports) {
  box_for(thread, module, "default")->set(*thread.runtime, exports);
  if (has_named_exports && is_object(exports)) module.exports = exports;
}

std::vector<std::string> names_with_boxes(const Module& module) {
  std::vector<std::string> names;
  for (const auto& [name, box] : module.local_exports) names.push_back(name);
  return names;
}

Result<void> list_names(Thread& thread, Module& module) {
  if (module.exports.is_nil()) return {};
  for (PropertyKey key : TRY(enumerable_own_keys(thread, module.exports)))
    if (!key.is_symbol() && !key.is_index()) box_for(thread, module, key.describe(thread));
  if (TRY(get_own_property(thread, module.exports, PropertyKey::from_utf8(thread, "__esModule"))))
    box_for(thread, module, "__esModule");
  return {};
}

}  // namespace

Module* create_synthetic_module(Thread& thread, Value exports, bool has_named_exports) {
  Module& module = create_module(thread);
  set_exports(thread, module, exports, has_named_exports);
  return &module;
}

Module* create_deferred_module(Thread& thread, Function& produce) {
  Module& module = create_module(thread);
  module.produce = &produce;
  return &module;
}

Result<void> refresh_synthetic_module(Thread& thread, Module& module) {
  if (module.exports.is_nil()) return {};
  for (const std::string& name : names_with_boxes(module)) {
    if (name == "default" || box_for(thread, module, name)->get().is_nil()) continue;
    Value value = TRY(get(thread, module.exports, PropertyKey::from_utf8(thread, name)));
    box_for(thread, module, name)->set(*thread.runtime, value);
  }
  return {};
}

Result<void> run_synthetic(Thread& thread, Module& module) {
  if (module.has_listed_names) return {};
  if (module.produce) set_exports(thread, module, TRY(call(thread, module.produce, Value::undefined())), true);
  module.produce = nullptr;
  for (const std::string& name : names_with_boxes(module)) TRY(demand_export(thread, module, name));
  TRY(list_names(thread, module));
  if (!std::exchange(module.has_listed_names, true) && module.namespace_box) fill_namespace(thread, module);
  return {};
}

Result<void> demand_export(Thread& thread, Module& module, const std::string& name) {
  Box* box = box_for(thread, module, name);
  if (module.produce || !box->get().is_nil()) return {};
  PropertyKey key = PropertyKey::from_utf8(thread, name);
  if (!module.exports.is_nil() && TRY(get_own_property(thread, module.exports, key))) {
    box->set(*thread.runtime, TRY(get(thread, module.exports, key)));
  } else {
    module.local_exports.erase(name);
  }
  return {};
}

// Linking must know the names that `export *` passes on, so the module runs before its turn.
Result<void> demand_all_exports(Thread& thread, Module& module) {
  TRY(run_synthetic(thread, module));
  for (const std::string& name : names_with_boxes(module)) TRY(demand_export(thread, module, name));
  return {};
}

}  // namespace weft::js
