#include "vm/node/common_js.h"

#include "vm/bytecode/code.h"
#include "vm/node/binding.h"
#include "vm/node/host.h"
#include "vm/support/files.h"

namespace weft::js::node {
namespace {

constexpr std::string_view kScript = "internal/common_js";
constexpr std::string_view kParameters[] = {"exports", "require", "module", "__filename", "__dirname"};

PropertyKey key(Thread& thread, std::string_view text) { return PropertyKey::from_utf8(thread, text); }

bool is_native(Value value, const Native& native) {
  return as<Function>(value) && as<Function>(value)->native() == &native;
}

enum RequireState : uint8_t { kReferrer, kModule };  // The state of `require` and of its functions.

std::string referrer_of(Thread& thread, Arguments arguments) {
  return to_utf8(thread, arguments.callee().state(kReferrer).as_string());
}

Result<std::string> specifier_of(Thread& thread, Arguments arguments, std::string_view name = "request") {
  if (!arguments[0].is_string() || arguments[0].as_string()->length == 0)
    TRY(call_script(thread, kScript, "checkSpecifier", {arguments[0], from_utf8(thread, name)}));
  return to_utf8(thread, arguments[0].as_string());
}

Result<Value> require_for(Thread& thread, const std::string& referrer, Value module, Arguments arguments) {
  Loader& loader = Host::of(thread).loader;
  if (Object* patched = loader.common_js.patched_class)
    return invoke(thread, patched, key(thread, "_load"), {arguments[0], module, Value::boolean(false)});
  return loader.require(thread, referrer, TRY(specifier_of(thread, arguments, "id")), Condition::Require, module);
}

Result<Value> require_for_receiver(Thread& thread, Arguments arguments) {
  Value module = arguments.receiver();
  return require_for(thread, TRY(to_utf8_string(thread, TRY(get(thread, module, key(thread, "filename"))))), module,
                     arguments);
}

constexpr Native kRequireMethod("Module.prototype.require", require_for_receiver, 1);

// It goes through `module.require`, if a script has replaced that.
Result<Value> require_module(Thread& thread, Arguments arguments) {
  Value module = arguments.callee().state(kModule);
  Function* method = as<Function>(TRY(get(thread, module, key(thread, "require"))));
  if (method && method->native() != &kRequireMethod) return call(thread, method, module, {arguments[0]});
  return require_for(thread, referrer_of(thread, arguments), module, arguments);
}

Result<Value> resolve_module(Thread& thread, Arguments arguments) {
  std::string referrer = referrer_of(thread, arguments), specifier = TRY(specifier_of(thread, arguments));
  Value module = arguments.callee().state(kModule);
  Object* patched = Host::of(thread).loader.common_js.patched_class;
  if (!patched) return CommonJs::resolve(thread, referrer, specifier, arguments[1], module);
  return invoke(thread, patched, key(thread, "_resolveFilename"),
                {arguments[0], module, Value::boolean(false), arguments[1]});
}

Result<Value> list_folders(Thread& thread, Arguments arguments) {
  std::string specifier = TRY(specifier_of(thread, arguments)),
              directory = directory_of(referrer_of(thread, arguments));
  if (CoreModules::is_public(specifier)) return Value::null();
  if (specifier.starts_with('.') && is_path(specifier)) return array_of(thread, directory);
  std::vector<std::string> folders = module_folders(directory);
  std::ranges::copy(global_folders(thread), std::back_inserter(folders));
  return to_script(thread, folders);
}

Result<Value> compile_and_run(Thread& thread, Arguments arguments) {
  std::string path = TRY(to_utf8_string(thread, arguments[1]));
  Loader& loader = Host::of(thread).loader;
  Object* wrapping = loader.common_js.wrapping_class;
  Value text = wrapping ? TRY(invoke(thread, wrapping, key(thread, "wrap"), {arguments[0]})) : arguments[0];
  SourceRef source = make_source(path, TRY(to_utf8_string(thread, text)));
  if (!wrapping) return loader.run_handled_source(thread, arguments.receiver(), path, source);
  Value body = TRY(run_script(thread, source));
  if (!as<Function>(body)) return throw_is_not(thread, body, "a function");
  return loader.common_js.run(thread, *as<Function>(body), arguments.receiver(), path);
}

// The loader does not use these two functions. They are for a script's own handler to call.
Result<Value> load_script(Thread& thread, Value module, const std::string& path) {
  String* text = from_utf8(thread, TRY(Loader::read_source(thread, path))->text);
  return invoke(thread, module, key(thread, "_compile"), {text, from_utf8(thread, path)});
}

Result<Value> load_json(Thread& thread, Value module, const std::string& path) {
  TRY(set(thread, module, key(thread, "exports"), TRY(Host::of(thread).loader.parse_json(thread, path))));
  return Value::undefined();
}

Result<Value> is_preloading(Thread& thread, Arguments) { return Value::boolean(Host::of(thread).loader.is_preloading); }

Array* children_of(Thread& thread, Value module) {
  Array* children =
      module.is_instance() ? as<Array>(as_instance(module)->find_own(key(thread, "children")).value) : nullptr;
  return children && children->is_dense(thread) ? children : nullptr;
}

bool has_prototype(Value value, Object* prototype) {
  return value.is_instance() && !as_instance(value)->object_class().methods &&
         as_instance(value)->prototype() == prototype;
}

Result<Value> warn_if_missing(Thread& thread, Value, PropertyKey name, Value receiver) {
  Object* ordinary = intrinsic(thread, Intrinsic::ObjectPrototype);
  if (TRY(has_property(thread, ordinary, name))) return get(thread, ordinary, name, receiver);
  std::string text = name.describe(thread);
  if (text != "__esModule") {
    TRY(Host::of(thread).warn(
        thread, "Accessing non-existent property '" + text + "' of module exports inside circular dependency",
        "Warning"));
  }
  return Value::undefined();
}

// It leaves indices alone, since a prototype with exotic ones would slow every Array.
constexpr InternalMethods kWatcherMethods{.is_exotic_key = [](Thread&, PropertyKey name) { return !name.is_index(); },
                                          .get = warn_if_missing};
constexpr ObjectClass kWatcherClass{"Object", &kWatcherMethods};

constexpr Native kIsPreloading("get Module.prototype.isPreloading", is_preloading);
constexpr Native kRequire("require", require_module, 1), kResolve("require.resolve", resolve_module, 1);
constexpr Native kPaths("require.resolve.paths", list_folders, 1);
constexpr Native kLoadScript("", bound<load_script>, 2), kLoadJson("", bound<load_json>, 2);
constexpr Native kCompile("Module.prototype._compile", compile_and_run, 2);

}  // namespace

Result<Function*> CommonJs::compile(Thread& thread, SourceRef source, Dialect dialect) {
  return compile_function_body(thread, std::move(source), kParameters, dialect);
}

Result<Value> CommonJs::resolve(Thread& thread, const std::string& referrer, const std::string& specifier,
                                Value options, Value module) {
  Value paths = is_object(options) ? TRY(get(thread, options, key(thread, "paths"))) : Value::undefined();
  std::vector<std::string> directories;
  if (!paths.is_undefined() && !from_script(thread, paths, directories))
    return throw_with_code(thread, "ERR_INVALID_ARG_VALUE", "The property 'options.paths' must be an Array of strings",
                           Intrinsic::TypeError);
  if (specifier.starts_with("node:") && !CoreModules::is_public(specifier))
    return throw_with_code(thread, "MODULE_NOT_FOUND", "Cannot find module '" + specifier + "'");
  if (paths.is_undefined())
    return from_utf8(thread, TRY(Resolver(thread, Condition::Require, module).resolve(referrer, specifier)));
  return from_utf8(thread, TRY(Resolver(thread, Condition::Require).resolve_from(directories, referrer, specifier)));
}

void CommonJs::install(Thread& thread) {
  prototype = Object::create(thread);
  define_native(thread, *prototype, kCompile);
  define_native(thread, *prototype, kRequireMethod);
  define_native(thread, *prototype, kIsPreloading);
  define_lazily(thread, *prototype, kScript, {"constructor"});
  cache = Object::create(thread, nullptr);
  extensions = Object::create(thread, nullptr);
  define_value(thread, *extensions, ".js", Function::create(thread, kLoadScript), kPlain);
  define_value(thread, *extensions, ".json", Function::create(thread, kLoadJson), kPlain);
}

Object* CommonJs::create_module(Thread& thread, const std::string& path, Value parent) const {
  Object* module = Object::create(thread, prototype);
  auto define = [&](std::string_view name, Value value) { define_value(thread, *module, name, value, kPlain); };
  define("id", from_utf8(thread, path == main_path ? "." : path));
  define("path", from_utf8(thread, directory_of(path)));
  define("exports", Object::create(thread));
  define("filename", from_utf8(thread, path));
  define("loaded", Value::boolean(false));
  define("children", Array::create(thread));
  define("paths", to_script(thread, module_folders(directory_of(path))));
  define_value(thread, *module, "parent",
               path == main_path ? Value::null()
               : parent.is_nil() ? Value::undefined()
                                 : parent);
  if (Array* children = children_of(thread, parent)) children->append(thread, module);
  return module;
}

Result<Value> CommonJs::reuse(Thread& thread, Object& module, Value parent) {
  if (Array* children = children_of(thread, parent)) {
    uint32_t index = 0;
    while (index < children->length && !TRY(get_index(thread, children, index)).is_identical(&module)) index++;
    if (index == children->length) children->append(thread, &module);
  }
  Value exports = TRY(get(thread, &module, key(thread, "exports")));
  Object* ordinary = intrinsic(thread, Intrinsic::ObjectPrototype);
  if (module.find_own(key(thread, "loaded")).value.tag() == Tag::False && has_prototype(exports, ordinary) &&
      !as_instance(exports)->find_own(key(thread, "__esModule"))) {
    if (!cycle_watcher) cycle_watcher = create<Object>(thread, ordinary, kWatcherClass);
    TRY(set_prototype_of(thread, exports, cycle_watcher));
  }
  return exports;
}

Result<void> CommonJs::finish(Thread& thread, Object& module) const {
  TRY(try_set(thread, &module, key(thread, "loaded"), Value::boolean(true)));
  Value exports = module.find_own(key(thread, "exports")).value;
  if (cycle_watcher && has_prototype(exports, cycle_watcher))
    TRY(set_prototype_of(thread, exports, cycle_watcher->prototype()));
  return {};
}

// An error is being thrown, so this must run no script.
void CommonJs::abandon(Thread& thread, Object& module, const std::string& path, Value parent) const {
  cache->remove_own(thread, key(thread, path));
  Array* children = children_of(thread, parent);
  if (children && children->length > 0 && (*children->elements)[children->length - 1].get().is_identical(&module))
    children->truncate(thread, children->length - 1);
}

Function* CommonJs::create_require(Thread& thread, const std::string& referrer, Value module) const {
  Value name = from_utf8(thread, referrer), main = find(thread, main_path);
  Function* require = Function::create(thread, kRequire, {name, module});
  Function* resolve = Function::create(thread, kResolve, {name, module});
  define_value(thread, *resolve, "paths", Function::create(thread, kPaths, {name}), kPlain);
  define_value(thread, *require, "resolve", resolve, kPlain);
  define_value(thread, *require, "main", main.is_nil() ? Value::undefined() : main, kPlain);
  define_value(thread, *require, "extensions", extensions, kPlain);
  define_value(thread, *require, "cache", cache, kPlain);
  return require;
}

Result<Value> CommonJs::run(Thread& thread, Function& body, Value module, const std::string& path) const {
  Value exports = TRY(get(thread, module, key(thread, "exports")));
  return call(thread, &body, exports,
              {exports, create_require(thread, path, module), module, from_utf8(thread, path),
               from_utf8(thread, directory_of(path))});
}

Value CommonJs::find(Thread& thread, std::string_view path) const {
  Value module = cache->find_own(key(thread, path)).value;
  return module.is_instance() ? module : Value::nil();
}

Value CommonJs::module_for(Thread& thread, const std::string& path) const {
  Value module = find(thread, path);
  return module.is_nil() ? create_module(thread, path, {}) : module;
}

// Any of these may be an accessor: that is how nyc stays on top of the handlers that come after it.
Result<Value> CommonJs::handler_for(Thread& thread, const std::string& path, bool is_common_js) const {
  CoreModules& core = Host::of(thread).loader.core;
  Value load = is_common_js ? TRY(get(thread, prototype, key(thread, "load"))) : Value::undefined();
  if (is_callable(load) && !load.is_identical(TRY(core.get_export(thread, kScript, "load"))))
    return core.get_export(thread, kScript, "callLoad");

  // The longest extension wins. A leading dot does not begin an extension.
  Value handler = Value::undefined();
  for (size_t dot = path.rfind('/') + 1; handler.is_undefined() && (dot = path.find('.', dot + 1)) != path.npos;)
    handler = TRY(get(thread, extensions, key(thread, path.substr(dot))));
  if (handler.is_undefined() && !path.ends_with(".lua") && !path.ends_with(".mjs") && !path.ends_with(".mts"))
    handler = TRY(get(thread, extensions, key(thread, ".js")));
  if (!is_callable(handler) || is_native(handler, kLoadJson)) return Value::nil();
  if (!is_native(handler, kLoadScript)) return handler;
  bool is_changed = wrapping_class || !is_native(TRY(get(thread, prototype, key(thread, "_compile"))), kCompile);
  return is_common_js && is_changed ? handler : Value::nil();
}

void CommonJs::visit_roots(gc::RootVisitor& visitor) const {
  for (Object* object : {prototype, cache, extensions, patched_class, wrapping_class, cycle_watcher})
    visitor.root(object);
}

}  // namespace weft::js::node
