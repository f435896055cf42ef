#include "vm/js/node/loader.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "vm/bytecode/code.h"
#include "vm/bytecode/source_text.h"
#include "vm/js/builtins/builtins.h"
#include "vm/js/node/files.h"
#include "vm/js/node/host.h"

namespace weft::js::node {
namespace {

constexpr std::string_view kParameters[] = {"exports", "require", "module", "__filename", "__dirname"};

// The state of these is the referrer.
std::string referrer_of(Thread& thread, Arguments arguments) {
  return to_utf8(thread, arguments.callee().state(0).as_string());
}

Result<std::string> specifier_of(Thread& thread, Arguments arguments) {
  if (!arguments[0].is_string() || arguments[0].as_string()->length == 0)
    return throw_is_not(thread, arguments[0], "the name of a module");
  return to_utf8(thread, arguments[0].as_string());
}

Result<Value> require_module(Thread& thread, Arguments arguments) {
  return Host::of(thread).loader.require(thread, referrer_of(thread, arguments), TRY(specifier_of(thread, arguments)));
}

template <Condition kCondition>
Result<Value> resolve_module(Thread& thread, Arguments arguments) {
  std::string path =
      TRY(Resolver(thread, kCondition).resolve(referrer_of(thread, arguments), TRY(specifier_of(thread, arguments))));
  return from_utf8(thread, kCondition == Condition::Import ? path_to_url(path) : path);
}

constexpr Native kRequire("require", require_module, 1);
constexpr Native kResolve("require.resolve", resolve_module<Condition::Require>, 1);
constexpr Native kMetaResolve("import.meta.resolve", resolve_module<Condition::Import>, 1);

PropertyKey key(Thread& thread, std::string_view text) { return PropertyKey::from_utf8(thread, text); }

// Of Node's own modules, there are only those that are globals too.
Value find_core_module(Thread& thread, std::string_view specifier) {
  if (specifier.starts_with("node:")) specifier.remove_prefix(std::strlen("node:"));
  bool is_global = specifier == "process" || specifier == "console";
  return is_global ? Realm::of(thread).global->find_own(key(thread, specifier)).value : Value::nil();
}

Result<Value> evaluate_module(Thread& thread, Module& module) {
  TRY(Host::of(thread).wait_for(thread, *TRY(run_module(thread, module))));
  return module_namespace(thread, module);
}

Result<Value> evaluate_main_module(Thread& thread, Module& module, std::string_view name) {
  constexpr int kUnsettledStatus = 13;
  Host& host = Host::of(thread);
  Promise& promise = *TRY(run_module(thread, module));
  if (TRY(host.settle(thread, promise))) return host.wait_for(thread, promise);
  write_output(STDERR_FILENO, fmt::format("Warning: a top-level await in {} never settled\n", name));
  if (TRY(get(thread, host.process, key(thread, "exitCode"))).is_undefined())
    TRY(set(thread, host.process, key(thread, "exitCode"), Value::integer(kUnsettledStatus)));
  return Value::undefined();
}

}  // namespace

SourceRef make_source(std::string name, std::string text) {
  return std::make_shared<Source>(Source{name, name, std::move(text)});
}

Result<SourceRef> source_of_file(Thread& thread, std::string name, std::string bytes) {
  if (std::string_view complaint = encoding_complaint(bytes); !complaint.empty())
    return throw_error(thread, Intrinsic::Error, fmt::format("Cannot read {}: {}", name, complaint));
  bytes.erase(0, bytes.size() - without_byte_order_mark(bytes).size());
  return make_source(std::move(name), std::move(bytes));
}

void Loader::install(Thread& thread) {
  cache_ = Object::create(thread, nullptr);
  Object& json = *Realm::of(thread).global->find_own(key(thread, "JSON")).value.as_js_object();
  parse_json_ = json.find_own(key(thread, "parse")).value;
}

Result<Value> Loader::require(Thread& thread, std::string_view referrer, std::string_view specifier,
                              Condition condition) {
  if (Value named = TRY(find_named(thread, specifier)); !named.is_nil()) return named;
  std::string path = TRY(Resolver(thread, condition).resolve(referrer, specifier));
  Format format = TRY(format_of(thread, path));
  Program program = TRY(compile(thread, path, format));
  return program.module ? evaluate_module(thread, *program.module) : require_file(thread, path, format, program);
}

// What is no ECMAScript module runs as soon as it is found, since only that tells what it exports.
Result<Module*> Loader::import(Thread& thread, std::string_view referrer, std::string_view specifier,
                               std::string_view type) {
  if (!type.empty() && type != "json")
    return throw_type_error(thread, fmt::format("Import attribute type \"{}\" is unsupported", type));
  if (Value named = TRY(find_named(thread, specifier)); !named.is_nil())
    return wrap_exports(thread, std::string(specifier), named, true);
  std::string path = TRY(Resolver(thread, Condition::Import).resolve(referrer, specifier));
  Format format = type.empty() ? TRY(format_of(thread, path)) : Format::Json;
  // Where the program is said to be a module, so is a file beside it that does not say otherwise.
  if (format == Format::Detected && records_.contains(main_path_) && !has_extension(main_path_, ".mjs") &&
      path.find("/node_modules/") == std::string::npos)
    format = Format::Module;
  Program program = TRY(compile(thread, path, format));
  if (program.module) return program.module;
  return wrap_exports(thread, path, TRY(require_file(thread, path, format, program)), format != Format::Json);
}

Result<void> Loader::run_main(Thread& thread, const std::string& path, std::optional<Format> format) {
  main_path_ = real_path(join_path(current_directory(), path));
  if (format == Format::Script) {
    TRY(run_script(thread, TRY(read_source(thread, main_path_))));
    return {};
  }
  if (!format) format = TRY(format_of(thread, main_path_));
  Program program = TRY(compile(thread, main_path_, *format));
  TRY(program.module ? evaluate_main_module(thread, *program.module, main_path_)
                     : require_file(thread, main_path_, *format, program));
  return {};
}

Result<Value> Loader::run_text(Thread& thread, SourceRef source, Format format) {
  if (format == Format::Module) return evaluate_main_module(thread, *TRY(parse_module(thread, source)), source->name);
  Object& global = *Realm::of(thread).global;
  if (format != Format::Script && !global.find_own(key(thread, "require"))) {
    Object* module = create_module_object(thread, source->name);
    define_value(thread, global, "require", create_require(thread, source->name));
    define_value(thread, global, "module", module);
    define_value(thread, global, "exports", module->find_own(key(thread, "exports")).value);
  }
  return run_script(thread, source);
}

Result<Value> Loader::find_named(Thread& thread, std::string_view specifier) {
  if (auto known = named_.find(std::string(specifier)); known != named_.end()) return known->second;
  Value module = find_core_module(thread, specifier);
  if (module.is_nil()) module = TRY(foreign_.require_named(thread, specifier));
  if (!module.is_nil()) named_[std::string(specifier)] = module;
  return module;
}

Result<Format> Loader::format_of(Thread& thread, const std::string& path) {
  constexpr std::pair<std::string_view, Format> kExtensions[] = {
      {".mjs", Format::Module}, {".cjs", Format::CommonJs}, {".json", Format::Json}, {".lua", Format::Lua}};
  for (auto [extension, format] : kExtensions)
    if (has_extension(path, extension)) return format;
  std::string type = TRY(Resolver(thread, Condition::Require).package_type(path));
  return type == "module" ? Format::Module : type == "commonjs" ? Format::CommonJs : Format::Detected;
}

Result<Loader::Program> Loader::compile(Thread& thread, const std::string& path, Format format) {
  if (format == Format::Json || format == Format::Lua || cache_->find_own(key(thread, path))) return Program{};
  if (auto known = records_.find(path); known != records_.end()) return Program{.module = known->second};
  SourceRef source = TRY(read_source(thread, path));
  Completion as_common_js;
  if (format != Format::Module) {
    as_common_js =
        attempt(thread, [&]() -> Result<Value> { return TRY(compile_function_body(thread, source, kParameters)); });
    if (!as_common_js.is_abrupt) return Program{.common_js = as<Function>(as_common_js.value)};
    if (format == Format::CommonJs) return throw_value(thread, as_common_js.value);
  }
  Module* module = nullptr;
  Completion as_module = attempt(thread, [&]() -> Result<Value> {
    module = TRY(parse_module(thread, source));
    return Value::undefined();
  });
  if (module) return Program{.module = records_[path] = module};
  // The reading that got further is the one that was meant.
  auto line_of = [](Value error) { return as<Error>(error) ? as<Error>(error)->origin.line : -1; };
  return throw_value(thread,
                     line_of(as_module.value) > line_of(as_common_js.value) ? as_module.value : as_common_js.value);
}

// A module is in the cache while it runs, so that a cycle sees what it has exported so far.
Result<Value> Loader::require_file(Thread& thread, const std::string& path, Format format, const Program& program) {
  Value module = TRY(get(thread, cache_, key(thread, path)));
  if (module.is_undefined()) {
    module = create_module_object(thread, path);
    TRY(create_data_property(thread, cache_, key(thread, path), module));
    if (fill_module(thread, *module.as_js_object(), path, format, program).threw()) {
      cache_->remove_own(thread, key(thread, path));
      return Thrown{};
    }
    TRY(try_set(thread, module, key(thread, "loaded"), Value::boolean(true)));
  }
  return get(thread, module, key(thread, "exports"));
}

Result<Value> Loader::fill_module(Thread& thread, Object& module, const std::string& path, Format format,
                                  const Program& program) {
  if (!program.common_js) {
    Value exports = TRY(format == Format::Lua ? foreign_.run_lua_file(thread, path) : parse_json(thread, path));
    define_value(thread, module, "exports", exports, kPlain);
    return exports;
  }
  Value exports = module.find_own(key(thread, "exports")).value;
  Function* require = create_require(thread, path);
  define_value(thread, module, "require", require);
  return call(thread, program.common_js, exports,
              {exports, require, &module, from_utf8(thread, path), from_utf8(thread, directory_of(path))});
}

Result<Value> Loader::parse_json(Thread& thread, const std::string& path) {
  String* text = from_utf8(thread, TRY(read_source(thread, path))->text);
  Completion parsed = attempt(thread, [&] { return call(thread, parse_json_, Value::undefined(), {text}); });
  if (!parsed.is_abrupt) return parsed.value;
  return throw_syntax_error(
      thread,
      fmt::format("{}: {}", path, TRY(to_utf8_string(thread, TRY(get(thread, parsed.value, names(thread).message))))));
}

Result<Module*> Loader::wrap_exports(Thread& thread, const std::string& name, Value exports, bool has_named_exports) {
  if (auto known = records_.find(name); known != records_.end()) return known->second;
  Object* table = Object::create(thread, nullptr);
  if (has_named_exports && is_object(exports)) {
    for (PropertyKey exported : TRY(own_keys(thread, exports)))
      if (!exported.is_symbol() && !exported.is_index())
        table->put_own(thread, exported, TRY(get(thread, exports, exported)));
  }
  table->put_own(thread, names(thread).default_, exports);
  return records_[name] = create_synthetic_module(thread, name, *table);
}

Object* Loader::create_module_object(Thread& thread, const std::string& path) {
  Object* module = Object::create(thread);
  define_value(thread, *module, "id", from_utf8(thread, path == main_path_ ? "." : path), kPlain);
  define_value(thread, *module, "path", from_utf8(thread, directory_of(path)), kPlain);
  define_value(thread, *module, "exports", Object::create(thread), kPlain);
  define_value(thread, *module, "filename", from_utf8(thread, path), kPlain);
  define_value(thread, *module, "loaded", Value::boolean(false), kPlain);
  return module;
}

Function* Loader::create_require(Thread& thread, const std::string& referrer) {
  Value name = from_utf8(thread, referrer);
  Function* require = Function::create(thread, kRequire, {name});
  Value main = cache_->find_own(key(thread, main_path_)).value;
  define_value(thread, *require, "resolve", Function::create(thread, kResolve, {name}), kPlain);
  define_value(thread, *require, "main", main.is_js_object() ? main : Value::undefined(), kPlain);
  define_value(thread, *require, "cache", cache_, kPlain);
  return require;
}

Result<Value> Loader::manifest_in(Thread& thread, const std::string& directory) {
  if (auto known = manifests_.find(directory); known != manifests_.end()) return known->second;
  std::string path = join_path(directory, "package.json");
  Value manifest = is_file(path) ? TRY(parse_json(thread, path)) : Value::nil();
  return manifests_[directory] = manifest;
}

Result<SourceRef> Loader::read_source(Thread& thread, const std::string& path) {
  std::optional<std::string> text = read_file(path);
  if (!text)
    return throw_error(thread, Intrinsic::Error, fmt::format("Cannot read {}: {}", path, std::strerror(errno)));
  return source_of_file(thread, path, std::move(*text));
}

void Loader::describe_module(Thread& thread, std::string_view name, Object& meta) {
  std::string path = join_path(current_directory(), name);
  define_value(thread, meta, "dirname", from_utf8(thread, directory_of(path)), kPlain);
  define_value(thread, meta, "filename", from_utf8(thread, path), kPlain);
  define_value(thread, meta, "resolve", Function::create(thread, kMetaResolve, {from_utf8(thread, path)}), kPlain);
  define_value(thread, meta, "url", from_utf8(thread, path_to_url(path)), kPlain);
}

void Loader::visit_roots(gc::RootVisitor& visitor) const {
  visitor.root(cache_);
  visit_root(visitor, parse_json_);
  for (const auto& [specifier, module] : named_) visit_root(visitor, module);
  for (const auto& [directory, manifest] : manifests_) visit_root(visitor, manifest);
}

}  // namespace weft::js::node
