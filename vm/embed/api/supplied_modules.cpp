#include "vm/embed/api/supplied_modules.h"

#include <fmt/core.h>

#include "vm/embed/api/embedding.h"
#include "vm/js/runtime/operations.h"
#include "vm/lua/library/support.h"

namespace weft::embed {
namespace {

// Its upvalue is the module's name.
Returned load_for_lua(Thread& thread, Arguments arguments) {
  Value name = lua::upvalue(arguments, 0).get();
  return Embedding::current().modules.require_for_lua(thread,
                                                      std::string(name.is_string() ? name.as_string()->view() : ""));
}

constexpr Builtin kLoadForLua("", load_for_lua);

// Its `module` is known while it runs, so that a cycle sees what it has exported so far.
Result<Value> run_common_js(Thread& thread, const std::string& name, SuppliedModules::Module& module) {
  Embedding& self = Embedding::current();
  if (module.value.type == WEFT_TYPE_NIL) {
    const js::node::CommonJs& common_js = js::node::Host::of(thread).loader.common_js;
    js::Function& body = *TRY(js::node::CommonJs::compile(thread, js::node::make_source(name, module.text)));
    js::Object* record = common_js.create_module(thread, name, {});
    module.value = self.keep(thread, record);
    if (common_js.run(thread, body, record, name).threw()) {
      self.handles.release(std::exchange(module.value, {}));
      return Thrown{};
    }
    TRY(common_js.finish(thread, *record));
  }
  return js::get(thread, *self.handles.find(module.value), js::PropertyKey::from_utf8(thread, "exports"));
}

}  // namespace

Result<Value> SuppliedModules::define(Thread& thread, std::string_view name, Module module) {
  Embedding& self = Embedding::current();
  lua::Realm& realm = lua::Realm::of(thread);
  Value key = TRY(lua::make_string(thread, name));
  if (name.empty()) return self.refuse("the name is empty");
  if (name.starts_with("lua:") || name.starts_with("js:") || name.starts_with("node:"))
    return self.refuse(fmt::format("the name '{}' begins with a prefix that is weft's own", name));
  if (modules_.contains(std::string(name)) || name == "weft" || !realm.loaded->get(key).is_nil())
    return self.refuse(fmt::format("there is a module '{}' already", name));
  Value exports = TRY(self.take(module.value));
  if (!module.language && exports.is_nil()) return self.refuse("a module cannot be nil");
  TRY(lua::set(thread, lua::get_field(thread, *realm.registry, "_PRELOAD"), key,
               lua::new_builtin(thread, kLoadForLua, {key})));
  module.value = self.keep(thread, exports);
  modules_.emplace(name, std::move(module));
  return Value::nil();
}

Result<Value> SuppliedModules::require_for_lua(Thread& thread, const std::string& name) {
  Embedding& self = Embedding::current();
  auto found = modules_.find(name);
  if (found == modules_.end()) return lua::raise_error(thread, fmt::format("the host has no module '{}'", name));
  const Module& module = found->second;
  if (!module.language) return *self.handles.find(module.value);
  if (module.language != WEFT_LUA) {
    js::node::Loader& loader = self.languages.need_javascript(thread).loader;
    return polyglot::use_javascript(thread, [&] { return loader.require(thread, "", name); });
  }
  lua::Loaded chunk = lua::load_chunk(thread, module.text, '@' + name, "t");
  if (!chunk.function) return lua::raise_message(thread, chunk.error);
  return call(thread, chunk.function, {TRY(lua::make_string(thread, name))});
}

Result<Value> SuppliedModules::require_for_javascript(Thread& thread, const std::string& name) {
  Embedding& self = Embedding::current();
  auto found = modules_.find(name);
  if (found == modules_.end()) return Value::nil();
  Module& module = found->second;
  if (!module.language) return js::from_shared(thread, *self.handles.find(module.value));
  if (module.language == WEFT_LUA) return self.languages.require_named(thread, "lua:" + name);
  if (module.language == WEFT_JS) return run_common_js(thread, name, module);
  js::Module& record = *TRY(record_of(thread, name));
  TRY(js::node::Host::of(thread).wait_for(thread, *TRY(js::run_module(thread, record))));
  return js::module_namespace(thread, record);
}

Result<js::Module*> SuppliedModules::record_of(Thread& thread, const std::string& name) {
  auto found = modules_.find(name);
  if (found == modules_.end() || found->second.language != WEFT_JS_MODULE) return nullptr;
  Module& module = found->second;
  if (module.record == nullptr) module.record = TRY(js::parse_module(thread, js::node::make_source(name, module.text)));
  return module.record;
}

}  // namespace weft::embed

using namespace weft;
using namespace weft::embed;

bool weft_define_module(weft_runtime* runtime, const char* name, weft_value exports) {
  return !weft_failed(Embedding::enter(runtime, [&](Thread& thread, Embedding& self) -> Result<Value> {
    return self.modules.define(thread, TRY(self.take_name(name)), {.value = exports});
  }));
}

bool weft_define_module_text(weft_runtime* runtime, const char* name, weft_language language, const char* text,
                             size_t size) {
  return !weft_failed(Embedding::enter(runtime, [&](Thread& thread, Embedding& self) -> Result<Value> {
    std::string_view source = TRY(self.take_source(language, text, size));
    return self.modules.define(thread, TRY(self.take_name(name)), {language, std::string(source)});
  }));
}
