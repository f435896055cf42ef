#include "vm/node/core_modules.h"

#include <algorithm>

#include "vm/js/builtins/lazy_property.h"
#include "vm/js/compiler/host_script.h"
#include "vm/node/binding.h"
#include "vm/node/embedded.h"
#include "vm/node/granted_natives.h"
#include "vm/node/host.h"
#include "vm/node/missing_modules.h"
#include "vm/node/network/network.h"
#include "vm/node/system/system.h"
#include "vm/node/threads/binding.h"
#include "vm/object/access_plan.h"

namespace weft::js::node {
namespace {

constexpr std::string_view kScheme = "node:", kInternal = "internal/";
constexpr std::string_view kNeedsScheme = "test";  // Without "node:", such a name is a package's.
constexpr std::string_view kNeedingContextsInHttp[] = {"async_hooks", "internal/http/request"};  // Together.
constexpr std::string_view kParameters[] = {"exports", "require", "module", "binding"};

std::string_view without_scheme(std::string_view specifier) {
  return specifier.substr(specifier.starts_with(kScheme) ? kScheme.size() : 0);
}

const EmbeddedScript* find_script(std::string_view name) {
  auto script = std::ranges::find(embedded_scripts(), name, &EmbeddedScript::name);
  return script == embedded_scripts().end() ? nullptr : &*script;
}

Result<Value> require_core(Thread& thread, const std::string& specifier) {
  return Host::of(thread).loader.core.require(thread, specifier);
}

constexpr Native kRequire("require", bound<require_core>, 1);

Value webassembly_natives(Thread& thread) { return Host::of(thread).loader.foreign().webassembly_natives(thread); }

constexpr Native kWasiNatives("webAssemblyNatives", bound<webassembly_natives>);

enum LazyState : uint8_t { kHolder, kModule, kName };

// Both the getter and the setter.
Result<Value> settle_property(Thread& thread, Arguments arguments) {
  Function& self = arguments.callee();
  std::string_view name = self.state(kName).as_string()->view();
  Value value =
      arguments.size() > 0
          ? arguments[0]
          : TRY(Host::of(thread).loader.core.get_export(thread, self.state(kModule).as_string()->view(), name));
  TRY(define_own_property(thread, self.state(kHolder), PropertyKey::from_utf8(thread, name),
                          {.value = value, .writable = true}));
  return value;
}

constexpr Native kSettleProperty(kLazyAccessorName, settle_property);

// A global that is made on first use gets an accessor of its own here, which leaves the global object alone.
Object* create_globals(Thread& thread, std::span<const std::pair<String*, Value>> values) {
  Object* globals = Object::create(thread, nullptr);
  watch_object(*thread.runtime, *globals);
  for (const auto& [name, value] : values) {
    Function* getter = value.is_accessor() ? as<Function>(value.as_accessor()->getter) : nullptr;
    if (getter && getter->native() == &kSettleProperty)
      define_lazily(thread, *globals, getter->state(kModule).as_string()->view(), {name->view()});
    else
      globals->put_own(thread, PropertyKey::from_name(name), value, getter ? kAccessor : kPlain);
  }
  return globals;
}

Object* create_binding(Thread& thread, Object& globals) {
  Object* binding = Object::create(thread, nullptr);
  define_value(thread, *binding, "globals", &globals);
  define_native(thread, *binding, kWasiNatives);
  // These only compute, or go through the loader, which minds the grants itself.
  for (auto list : {byte_functions, context_functions, converter_functions, crypto_functions, path_functions,
                    zlib_functions, script_functions, url_functions, websocket_functions})
    define_natives(thread, *binding, list());
  // A guest has no workers, so its ports lead only to itself.
  for (auto list : {port_functions, worker_functions}) define_natives(thread, *binding, list());
  define_granted_natives(thread, *binding, file_system_functions(), kGrantFiles);
  define_granted_natives(thread, *binding, child_functions(), kGrantProcesses);
  define_granted_natives(thread, *binding, stream_functions(), kGrantFiles | kGrantProcesses | kGrantNetwork);
  define_natives(thread, *binding, network_functions());
  for (auto list : {machine_functions, process_state_functions, signal_functions, terminal_functions})
    define_granted_natives(thread, *binding, list(), kGrantSystem);
  return binding;
}

}  // namespace

bool CoreModules::is_public(std::string_view specifier) {
  std::string_view name = without_scheme(specifier);
  if (specifier.starts_with(kNeedsScheme)) return false;
  return !name.starts_with(kInternal) &&
         (find_script(name) || std::ranges::count(kMissingModules, name, &MissingModule::name) > 0);
}

std::vector<std::string> CoreModules::public_names() {
  std::vector<std::string> names;
  for (const MissingModule& missing : kMissingModules)
    if (is_public(missing.name)) names.emplace_back(missing.name);
  for (const EmbeddedScript& script : embedded_scripts())
    if (is_public(script.name)) names.emplace_back(script.name);
  std::ranges::sort(names);
  return names;
}

void CoreModules::remember_globals(Thread& thread) {
  Object& global = *Realm::of(thread).global;
  KeyList keys;
  global.append_own_keys(thread, keys);
  first_globals_.reserve(keys.size());
  for (PropertyKey key : keys) first_globals_.emplace_back(key.name(), global.find_own(key).value);
}

Value CoreModules::first_global(std::string_view name) const {
  return std::ranges::find(first_globals_, name, [](const auto& global) { return global.first->view(); })->second;
}

Result<Value> CoreModules::require(Thread& thread, std::string_view specifier) {
  const EmbeddedScript* script = find_script(without_scheme(specifier));
  if (!script) return get_export(thread, "internal/missing", without_scheme(specifier));
  if (!modules_.contains(script->name)) {
    Object* module = modules_[script->name] = Object::create(thread);
    if (run(thread, script->name, script->text, *module).threw()) {
      modules_.erase(script->name);
      return Thrown{};
    }
    if (script->name == "events") TRY(Host::of(thread).adopt_events(thread));
    if (std::ranges::count(kNeedingContextsInHttp, script->name) > 0 &&
        std::ranges::all_of(kNeedingContextsInHttp, [&](auto name) { return is_loaded(name); }))
      TRY(require(thread, "internal/async_context/http"));
  }
  return get(thread, modules_[script->name], PropertyKey::from_utf8(thread, "exports"));
}

Result<Value> CoreModules::get_export(Thread& thread, std::string_view specifier, std::string_view name) {
  Value exports = TRY(require(thread, specifier));
  return get(thread, exports, PropertyKey::from_utf8(thread, name));
}

Result<Value> CoreModules::run(Thread& thread, std::string_view name, std::string_view text, Object& module) {
  if (!binding_) {
    globals_ = create_globals(thread, first_globals_);
    binding_ = create_binding(thread, *globals_);
  }
  Object* exports = Object::create(thread);
  define_value(thread, module, "exports", exports, kPlain);
  SourceRef source = make_source(std::string(kScheme).append(name), std::string(text));
  Function* body = TRY(compile_host_script(thread, source, kParameters, *globals_));
  return call(thread, body, exports, {exports, Function::create(thread, kRequire), &module, binding_});
}

void CoreModules::visit_roots(gc::RootVisitor& visitor) const {
  visitor.root(binding_);
  visitor.root(globals_);
  for (const auto& [name, value] : first_globals_) {
    visitor.root(name);
    visit_root(visitor, value);
  }
  for (const auto& [name, module] : modules_) visitor.root(module);
}

void define_lazily(Thread& thread, Object& holder, std::string_view module,
                   std::initializer_list<std::string_view> exports, Attributes attributes) {
  String* source = make_string(thread, module);
  for (std::string_view name : exports) {
    Function* settle = Function::create(thread, kSettleProperty, {&holder, source, make_string(thread, name)});
    define_value(thread, holder, name, Accessor::create(thread, settle, settle), attributes | kAccessor);
  }
}

}  // namespace weft::js::node
