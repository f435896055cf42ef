#include "vm/node/loader.h"

#include <fmt/core.h>

#include <cstring>

#include "vm/bytecode/code.h"
#include "vm/bytecode/source_text.h"
#include "vm/js/builtins/builtins.h"
#include "vm/node/granted_natives.h"
#include "vm/node/host.h"
#include "vm/node/program.h"
#include "vm/support/base64.h"
#include "vm/support/files.h"

namespace weft::js::node {
namespace {

PropertyKey key(Thread& thread, std::string_view text) { return PropertyKey::from_utf8(thread, text); }

// The file need not exist. As in any URL, a query, a fragment and a final slash are kept.
std::string url_of_relative(Thread& thread, std::string_view referrer, std::string_view specifier) {
  size_t end = std::min(specifier.find_first_of("?#"), specifier.size());
  std::string_view escaped = specifier.substr(0, end), last = escaped.substr(escaped.rfind('/') + 1);
  std::string path = join_path(directory_of(referrer), decode_percents(escaped));
  if (is_file(path) && !Host::of(thread).options.has("--preserve-symlinks")) path = real_path(path);
  if (path != "/" && (last.empty() || last == "." || last == "..")) path += '/';
  return path_to_url(path).append(specifier.substr(end));
}

// `import.meta.resolve`. Its state is the referrer.
Result<Value> resolve_url(Thread& thread, Arguments arguments) {
  std::string referrer = to_utf8(thread, arguments.callee().state(0).as_string());
  std::string specifier = TRY(to_utf8_string(thread, arguments[0]));
  if (specifier.starts_with("file:///")) specifier.erase(0, std::string_view("file://").size());
  if (is_path(specifier)) return from_utf8(thread, url_of_relative(thread, referrer, specifier));
  if (specifier.find(':') < specifier.find_first_of("/#")) return arguments[0];  // It is a URL already.
  std::string found = TRY(Resolver(thread, Condition::Import).resolve(referrer, specifier));
  return from_utf8(thread, found.starts_with('/')       ? path_to_url(found)
                           : found.starts_with("node:") ? found
                                                        : "node:" + found);
}

constexpr Native kMetaResolve("import.meta.resolve", resolve_url, 1);

Result<Value> evaluate_module(Thread& thread, Module& module) {
  TRY(Host::of(thread).wait_for(thread, *TRY(run_module(thread, module))));
  return module_namespace(thread, module);
}

// It does not wait: if the module awaits, the host's own loop goes on with it.
Result<Value> start_main_module(Thread& thread, Module& module) {
  Host& host = Host::of(thread);
  Promise& promise = *TRY(run_module(thread, module));
  if (promise.status == Promise::Status::Rejected) return host.rejections.throw_reason(thread, promise.result.get());
  host.main_promise = &promise;
  TRY(run_jobs(thread));
  return Value::undefined();
}

Result<std::string> read_bytes(Thread& thread, const std::string& path) {
  TRY(require_grant(thread, "Reading a file", kGrantFiles));
  if (std::optional<std::string> bytes = read_file(path)) return std::move(*bytes);
  return throw_error(thread, Intrinsic::Error, fmt::format("Cannot read {}: {}", path, std::strerror(errno)));
}

// Whether the text parses only as an ECMAScript module. Most texts lack the words below, and need no second parse.
bool is_only_a_module(Thread& thread, const SourceRef& source, Dialect dialect) {
  auto is_mentioned = [&](std::string_view word) { return source->text.find(word) != std::string::npos; };
  if (std::ranges::none_of(std::array{"import", "export", "await"}, is_mentioned)) return false;
  auto parses = [&](auto parse) {
    return !attempt(thread, [&]() -> Result<Value> {
              TRY(parse(thread, source, dialect));
              return Value::undefined();
            }).is_abrupt;
  };
  return !parses(CommonJs::compile) && parses(parse_module);
}

}  // namespace

Dialect dialect_of(std::string_view path) {
  bool has_types = has_extension(path, ".ts") || has_extension(path, ".mts") || has_extension(path, ".cts");
  return has_types ? Dialect::TypeScript : Dialect::JavaScript;
}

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
  common_js.install(thread);
  Object& json = *as_instance(Realm::of(thread).global->find_own(key(thread, "JSON")).value);
  parse_json_ = json.find_own(key(thread, "parse")).value;
}

Result<Value> Loader::require(Thread& thread, std::string_view referrer, std::string_view specifier,
                              Condition condition, Value parent) {
  if (Value named = TRY(find_named(thread, specifier)); !named.is_nil()) return named;
  std::string path = TRY(resolve(thread, referrer, specifier, condition, parent));
  // A script may replace a built-in module through the cache. The "node:" form still gives the built-in one.
  if (Value known = common_js.find(thread, path); !known.is_nil() && !path.starts_with("node:"))
    return common_js.reuse(thread, *as_instance(known), parent);
  if (CoreModules::is_public(path)) return core.require(thread, path);
  Format format = TRY(format_of(thread, path));
  Program program = TRY(prepare(thread, path, format));
  if (program.module)
    return condition == Condition::Require ? require_module(thread, path, *program.module)
                                           : evaluate_module(thread, *program.module);
  if (!parent.is_instance()) parent = common_js.module_for(thread, std::string(referrer));
  return require_file(thread, path, format, program, parent);
}

// Code that was compiled to CommonJS looks for `__esModule` before it believes in a default export.
Result<Value> Loader::require_module(Thread& thread, const std::string& path, Module& module) {
  Value exports = TRY(evaluate_module(thread, module));
  auto has = [&](std::string_view name) { return has_property(thread, exports, key(thread, name)); };
  if (TRY(has("module.exports"))) return get(thread, exports, key(thread, "module.exports"));
  if (!TRY(has("default")) || TRY(has("__esModule"))) return exports;
  std::string name = path + "#required";
  if (!records_.contains(name)) {
    std::string text = fmt::format(
        R"(export * from "{0}"; export {{ default }} from "{0}"; export const __esModule = true)", path_to_url(path));
    Module* facade = TRY(parse_module(thread, make_source(name, std::move(text))));
    records_[name] = facade;
  }
  return evaluate_module(thread, *records_[name]);
}

Result<Value> Loader::run_handled_source(Thread& thread, Value module, const std::string& path, SourceRef source) {
  Program program = TRY(compile_source(thread, std::move(source), Format::Detected, dialect_of(path)));
  if (!program.module) return common_js.run(thread, *program.common_js, module, path);
  Module* record = records_.try_emplace(path, program.module).first->second;  // It may have been imported before.
  TRY(set(thread, module, key(thread, "exports"), TRY(require_module(thread, path, *record))));
  return Value::undefined();
}

// A resolution is remembered for as long as its module is in the cache.
Result<std::string> Loader::resolve(Thread& thread, std::string_view referrer, std::string_view specifier,
                                    Condition condition, Value parent) {
  if (condition != Condition::Require) return Resolver(thread, condition).resolve(referrer, specifier);
  std::string& path = resolutions_[directory_of(referrer).append(1, '\0').append(specifier)];
  if (common_js.find(thread, path).is_nil())
    path = TRY(Resolver(thread, condition, parent).resolve(referrer, specifier));
  return path;
}

Result<Module*> Loader::import(Thread& thread, std::string_view referrer, std::string_view specifier,
                               std::string_view type) {
  if (!type.empty() && type != "json")
    return throw_type_error(thread, fmt::format("Import attribute type \"{}\" is unsupported", type));
  if (Module* record = TRY(foreign_.import_named(thread, specifier))) return record;
  if (Value named = TRY(find_named(thread, specifier)); !named.is_nil())
    return wrap_exports(thread, std::string(specifier), named, true);
  if (specifier.starts_with("data:")) return import_data(thread, specifier);
  bool is_url = is_path(specifier) || specifier.starts_with("file:");
  size_t end = is_url ? std::min(specifier.find_first_of("?#"), specifier.size()) : specifier.size();
  std::string path = TRY(resolve(thread, referrer, specifier.substr(0, end), Condition::Import));
  if (CoreModules::is_public(path)) return wrap_exports(thread, path, TRY(core.require(thread, path)), true);
  if (auto known = synthetic_.find(path); known != synthetic_.end()) return known->second;
  Format format = type.empty() ? TRY(format_of(thread, path)) : Format::Json;
  if (format == Format::Detected && prefers_modules_ && path.find("/node_modules/") == std::string::npos)
    format = Format::Module;
  Program program = TRY(compile(thread, path, format, specifier.substr(end)));
  if (program.module) return program.module;
  if (format == Format::Json)
    return wrap_exports(thread, path, TRY(require_file(thread, path, format, program)), false);
  return defer_file(thread, path, program);
}

Result<Module*> Loader::import_data(Thread& thread, std::string_view url) {
  std::string name(url);
  if (auto known = records_.find(name); known != records_.end()) return known->second;
  size_t comma = url.find(',');
  if (comma == url.npos)
    return throw_with_code(thread, "ERR_INVALID_URL", "Invalid URL: " + name, Intrinsic::TypeError);
  std::string_view header = url.substr(0, comma).substr(std::string_view("data:").size());
  std::string_view type = header.substr(0, header.find(';'));
  std::string text = decode_percents(url.substr(comma + 1, url.find('#', comma) - comma - 1));
  if (header.ends_with(";base64")) {
    std::string digits = text;
    text.resize(base64::parse(digits, {reinterpret_cast<uint8_t*>(text.data()), text.size()}));
  }
  if (type == "application/json")
    return wrap_exports(thread, name, TRY(call(thread, parse_json_, Value::undefined(), {from_utf8(thread, text)})),
                        false);
  bool is_wasm = type == "application/wasm";
  if (!is_wasm && type != "text/javascript" && type != "application/javascript")
    return throw_with_code(thread, "ERR_UNKNOWN_MODULE_FORMAT",
                           fmt::format("Unknown module format: {} for URL {}", type, url), Intrinsic::RangeError);
  Module* module = TRY(parse_module(
      thread, is_wasm ? TRY(wrap_webassembly(thread, name, std::move(text))) : make_source(name, std::move(text))));
  return records_[name] = module;
}

// The state of the function is the path, and the compiled body if it has one.
Module* Loader::defer_file(Thread& thread, const std::string& path, const Program& program) {
  static constexpr Native kRunFile("", [](Thread& thread, Arguments arguments) -> Result<Value> {
    Loader& self = Host::of(thread).loader;
    std::string path = to_utf8(thread, arguments.callee().state(0).as_string());
    Program program{.common_js = as<Function>(arguments.callee().state(1))};
    if (!program.common_js) return self.require(thread, path, path);
    return self.require_file(thread, path, Format::CommonJs, program);
  });
  Module*& record = synthetic_[path];
  Value body = program.common_js ? program.common_js : Value::undefined();
  if (!record)
    record = create_deferred_module(thread, *Function::create(thread, kRunFile, {from_utf8(thread, path), body}));
  return record;
}

Result<void> Loader::run_main(Thread& thread, const std::string& path, std::optional<Format> format) {
  main_name = join_path(current_directory(), path);
  if (!Host::of(thread).options.has("--preserve-symlinks-main")) main_name = real_path(main_name);
  common_js.main_path = main_name;
  prefers_modules_ = format == Format::Module || format == Format::Script;
  if (format == Format::Script) {
    TRY(run_script(thread, TRY(read_source(thread, main_name)), dialect_of(main_name)));
    return {};
  }
  if (!format) format = TRY(format_of(thread, main_name));
  Program program = TRY(prepare(thread, main_name, *format));
  TRY(program.module ? start_main_module(thread, *program.module) : require_file(thread, main_name, *format, program));
  return {};
}

Result<Value> Loader::run_text(Thread& thread, SourceRef source, Format format, Dialect dialect) {
  Object& global = *Realm::of(thread).global;
  main_name = source->name;
  if (format == Format::Detected)
    format = is_only_a_module(thread, source, dialect) ? Format::Module : Format::CommonJs;
  if (format == Format::CommonJs && !global.find_own(key(thread, "require"))) {
    Object* module = common_js.create_module(thread, source->name, {});
    define_value(thread, global, "require", common_js.create_require(thread, source->name, module));
    define_value(thread, global, "module", module);
    define_value(thread, global, "exports", module->find_own(key(thread, "exports")).value);
    define_value(thread, global, "__filename", from_utf8(thread, source->name));
    define_value(thread, global, "__dirname", from_utf8(thread, "."));
  }
  if (format != Format::Script) define_modules_as_globals(thread, source->text);
  if (format == Format::Module) return start_main_module(thread, *TRY(parse_module(thread, source, dialect)));
  return run_script(thread, source, dialect);
}

Result<void> Loader::check_syntax(Thread& thread, SourceRef source, std::optional<Format> format) {
  if (!format) format = source->name.starts_with('/') ? TRY(format_of(thread, source->name)) : Format::Detected;
  Dialect dialect = dialect_of(source->name);
  TRY(compile_source(thread, std::move(source),
                     *format == Format::Module || *format == Format::Detected ? *format : Format::CommonJs, dialect));
  return {};
}

Result<void> Loader::refresh_core_exports(Thread& thread) {
  std::vector<Module*> modules;
  for (const auto& [name, module] : synthetic_)
    if (CoreModules::is_public(name)) modules.push_back(module);
  for (Module* module : modules) TRY(refresh_synthetic_module(thread, *module));
  return {};
}

Result<Value> Loader::find_named(Thread& thread, std::string_view specifier) {
  if (auto known = named_.find(std::string(specifier)); known != named_.end()) return known->second;
  Value module = TRY(foreign_.require_named(thread, specifier));
  // Lua remembers its own modules, and may be told to forget one.
  if (!module.is_nil() && !specifier.starts_with("lua:")) named_[std::string(specifier)] = module;
  return module;
}

Result<Format> Loader::format_of(Thread& thread, const std::string& path) {
  constexpr std::pair<std::string_view, Format> kExtensions[] = {
      {".mjs", Format::Module}, {".cjs", Format::CommonJs}, {".mts", Format::Module},      {".cts", Format::CommonJs},
      {".json", Format::Json},  {".lua", Format::Lua},      {".wasm", Format::WebAssembly}};
  for (auto [extension, format] : kExtensions)
    if (has_extension(path, extension)) return format;
  std::string type = TRY(Resolver(thread, Condition::Require).package_type(path));
  return type == "module" ? Format::Module : type == "commonjs" ? Format::CommonJs : Format::Detected;
}

Result<Loader::Program> Loader::prepare(Thread& thread, const std::string& path, Format format) {
  Value handler = TRY(common_js.handler_for(thread, path, format == Format::Detected || format == Format::CommonJs));
  return handler.is_nil() ? compile(thread, path, format) : Program{.handler = handler};
}

Result<Loader::Program> Loader::compile(Thread& thread, const std::string& path, Format format,
                                        std::string_view query) {
  if (format == Format::Json || format == Format::Lua || !common_js.find(thread, path).is_nil()) return Program{};
  if (has_extension(path, ".node"))
    return throw_with_code(thread, "ERR_DLOPEN_FAILED",
                           fmt::format("Cannot load {}: weft has no native add-ons", path));
  std::string name = path + std::string(query);
  if (auto known = records_.find(name); known != records_.end()) return Program{.module = known->second};
  if (dialect_of(path) == Dialect::TypeScript && path.find("/node_modules/") != std::string::npos)
    return throw_with_code(
        thread, "ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING",
        fmt::format("Stripping types is currently unsupported for files under node_modules, for \"{}\"", path));
  Program program = TRY(format == Format::WebAssembly
                            ? compile_source(thread, TRY(wrap_webassembly(thread, path, TRY(read_bytes(thread, path)))),
                                             Format::Module, Dialect::JavaScript)
                            : compile_source(thread, TRY(read_source(thread, path)), format, dialect_of(path)));
  if (program.module) records_[name] = program.module;
  return program;
}

Result<SourceRef> Loader::wrap_webassembly(Thread& thread, const std::string& path, std::string bytes) {
  constexpr std::string_view kScript = "internal/webassembly";
  Value compiled = TRY(foreign_.compile_webassembly(thread, path, std::move(bytes)));
  std::string specifier = "compiled:" + path;
  named_[specifier] = TRY(call_script(thread, kScript, "instantiatorOf", {compiled}));
  Value text = TRY(call_script(thread, kScript, "wrapperFor", {compiled, from_utf8(thread, specifier)}));
  return SourceRef(std::make_shared<Source>(Source{path, path, to_utf8(thread, text.as_string())}));
}

Result<Loader::Program> Loader::compile_source(Thread& thread, SourceRef source, Format format, Dialect dialect) {
  Completion as_common_js;
  if (format != Format::Module) {
    as_common_js = attempt(thread, [&]() -> Result<Value> { return TRY(CommonJs::compile(thread, source, dialect)); });
    if (!as_common_js.is_abrupt) return Program{.common_js = as<Function>(as_common_js.value)};
    if (format == Format::CommonJs) return throw_value(thread, as_common_js.value);
  }
  Module* module = nullptr;
  Completion as_module = attempt(thread, [&]() -> Result<Value> {
    module = TRY(parse_module(thread, source, dialect));
    return Value::undefined();
  });
  if (module) return Program{.module = module};
  // Both parses failed. The one that got further is probably the one that was meant.
  auto line_of = [](Value error) { return as<Error>(error) ? as<Error>(error)->origin.line : -1; };
  return throw_value(thread,
                     line_of(as_module.value) > line_of(as_common_js.value) ? as_module.value : as_common_js.value);
}

// A module is in the cache while it runs, so that a cycle sees what it has exported so far.
Result<Value> Loader::require_file(Thread& thread, const std::string& path, Format format, const Program& program,
                                   Value parent) {
  Value module = common_js.find(thread, path);
  if (module.is_nil()) {
    module = common_js.create_module(thread, path, parent);
    TRY(create_data_property(thread, common_js.cache, key(thread, path), module));
    if (path == common_js.main_path) TRY(try_set(thread, Host::of(thread).process, key(thread, "mainModule"), module));
    if (fill_module(thread, *as_instance(module), path, format, program).threw()) {
      common_js.abandon(thread, *as_instance(module), path, parent);
      return Thrown{};
    }
    TRY(common_js.finish(thread, *as_instance(module)));
  }
  return get(thread, module, key(thread, "exports"));
}

Result<Value> Loader::fill_module(Thread& thread, Object& module, const std::string& path, Format format,
                                  const Program& program) {
  if (program.common_js) return common_js.run(thread, *program.common_js, &module, path);
  if (!program.handler.is_nil())
    return call(thread, program.handler, common_js.extensions, {&module, from_utf8(thread, path)});
  Value exports = TRY(format == Format::Lua ? foreign_.run_lua_file(thread, path) : parse_json(thread, path));
  define_value(thread, module, "exports", exports, kPlain);
  return exports;
}

Result<Value> Loader::parse_json(Thread& thread, const std::string& path) {
  String* text = from_utf8(thread, TRY(read_source(thread, path))->text);
  Completion parsed = attempt(thread, [&] { return call(thread, parse_json_, Value::undefined(), {text}); });
  if (!parsed.is_abrupt) return parsed.value;
  return throw_syntax_error(
      thread,
      fmt::format("{}: {}", path, TRY(to_utf8_string(thread, TRY(get(thread, parsed.value, names(thread).message))))));
}

Module* Loader::wrap_exports(Thread& thread, const std::string& name, Value exports, bool has_named_exports) {
  if (auto known = synthetic_.find(name); known != synthetic_.end()) return known->second;
  return synthetic_[name] = create_synthetic_module(thread, exports, has_named_exports);
}

Result<Value> Loader::manifest_in(Thread& thread, const std::string& directory) {
  if (auto known = manifests_.find(directory); known != manifests_.end()) return known->second;
  std::string path = join_path(directory, "package.json");
  Value manifest = is_file(path) ? TRY(parse_json(thread, path)) : Value::nil();
  return manifests_[directory] = manifest;
}

Result<SourceRef> Loader::read_source(Thread& thread, const std::string& path) {
  return source_of_file(thread, path, TRY(read_bytes(thread, path)));
}

void Loader::describe_module(Thread& thread, std::string_view name, Object& meta) {
  std::string path = join_path(current_directory(), name);
  define_value(thread, meta, "dirname", from_utf8(thread, directory_of(path)), kPlain);
  define_value(thread, meta, "filename", from_utf8(thread, path), kPlain);
  define_value(thread, meta, "resolve", Function::create(thread, kMetaResolve, {from_utf8(thread, path)}), kPlain);
  define_value(thread, meta, "url",
               from_utf8(thread, name.starts_with("data:") ? std::string(name) : path_to_url(path)), kPlain);
}

void Loader::visit_roots(gc::RootVisitor& visitor) const {
  common_js.visit_roots(visitor);
  core.visit_roots(visitor);
  visit_root(visitor, parse_json_);
  for (const auto& [specifier, module] : named_) visit_root(visitor, module);
  for (const auto& [directory, manifest] : manifests_) visit_root(visitor, manifest);
}

}  // namespace weft::js::node
