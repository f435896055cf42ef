// `require` and `import`. Either loads any kind of file: CommonJS, an ECMAScript module, JSON, Lua or WebAssembly.
#pragma once

#include <unordered_map>

#include "vm/js/runtime/modules.h"
#include "vm/node/common_js.h"
#include "vm/node/core_modules.h"
#include "vm/node/resolver.h"

namespace weft::js::node {

// The modules that need another language.
class ForeignModules {
 public:
  virtual Result<Value> require_named(Thread& thread, std::string_view specifier) = 0;  // Nil if it names none of them.
  // Gives the named module if it is an ECMAScript module, and otherwise null.
  virtual Result<Module*> import_named(Thread& thread, std::string_view specifier) = 0;
  virtual Result<Value> run_lua_file(Thread& thread, const std::string& path) = 0;
  virtual void define_webassembly(Thread& thread, Object& global, bool may_compile) = 0;  // For the current realm.
  virtual Result<Value> compile_webassembly(Thread& thread, const std::string& path, std::string bytes) = 0;
  virtual Object* webassembly_natives(Thread& thread) = 0;  // For node:wasi, and for copying modules.

 protected:
  ~ForeignModules() = default;
};

// A Detected file is CommonJS, unless it parses only as an ECMAScript module.
enum class Format : uint8_t { Detected, CommonJs, Module, Script, Json, Lua, WebAssembly };

Dialect dialect_of(std::string_view path);
SourceRef make_source(std::string name, std::string text);
Result<SourceRef> source_of_file(Thread& thread, std::string name, std::string bytes);  // Detects the bytes' encoding.

class Loader {
 public:
  explicit Loader(ForeignModules& foreign) : foreign_(foreign) {}

  void install(Thread& thread);
  ForeignModules& foreign() const { return foreign_; }

  // The referrer is the path of the file that asks; any other name means the current directory. The parent is its
  // `module`.
  Result<Value> require(Thread& thread, std::string_view referrer, std::string_view specifier,
                        Condition condition = Condition::Require, Value parent = {});
  Result<Module*> import(Thread& thread, std::string_view referrer, std::string_view specifier, std::string_view type);
  // Without a format, the file's name and package decide.
  Result<void> run_main(Thread& thread, const std::string& path, std::optional<Format> format);
  // For `module._compile`, whose text may be CommonJS or an ECMAScript module.
  Result<Value> run_handled_source(Thread& thread, Value module, const std::string& path, SourceRef source);
  // Text that is in no file. Unless it is a module it runs as a script, with `require` and `module` for globals.
  Result<Value> run_text(Thread& thread, SourceRef source, Format format, Dialect dialect = Dialect::JavaScript);
  Result<void> check_syntax(Thread& thread, SourceRef source, std::optional<Format> format);  // Runs nothing.
  // Updates the named exports of the core modules that were imported.
  Result<void> refresh_core_exports(Thread& thread);

  Result<Value> manifest_in(Thread& thread, const std::string& directory);  // Its package.json, or nil.
  Result<Value> parse_json(Thread& thread, const std::string& path);
  static Result<SourceRef> read_source(Thread& thread, const std::string& path);
  static void describe_module(Thread& thread, std::string_view name, Object& meta);
  void visit_roots(gc::RootVisitor& visitor) const;

  CommonJs common_js;
  CoreModules core;
  std::string main_name;
  bool is_preloading = false;

 private:
  // Compiled, but not run. At most one is set.
  struct Program {
    Function* common_js = nullptr;
    Module* module = nullptr;
    Value handler;
  };

  Result<Value> find_named(Thread& thread, std::string_view specifier);  // Nil if it is to be found in a file.
  Result<Format> format_of(Thread& thread, const std::string& path);
  Result<std::string> resolve(Thread& thread, std::string_view referrer, std::string_view specifier,
                              Condition condition, Value parent = {});
  // Respects the handlers that scripts have set for `require`.
  Result<Program> prepare(Thread& thread, const std::string& path, Format format);
  // As an ECMAScript module.
  Result<SourceRef> wrap_webassembly(Thread& thread, const std::string& path, std::string bytes);
  static Result<Program> compile_source(Thread& thread, SourceRef source, Format format, Dialect dialect);
  Result<Module*> import_data(Thread& thread, std::string_view url);
  // A module is loaded once for each query that its URL has.
  Result<Program> compile(Thread& thread, const std::string& path, Format format, std::string_view query = {});
  Result<Value> require_file(Thread& thread, const std::string& path, Format format, const Program& program,
                             Value parent = {});
  Result<Value> fill_module(Thread& thread, Object& module, const std::string& path, Format format,
                            const Program& program);
  Result<Value> require_module(Thread& thread, const std::string& path, Module& module);
  Module* defer_file(Thread& thread, const std::string& path, const Program& program);
  Module* wrap_exports(Thread& thread, const std::string& name, Value exports, bool has_named_exports);

  ForeignModules& foreign_;
  std::unordered_map<std::string, Module*> records_, synthetic_;
  std::unordered_map<std::string, Value> named_, manifests_;
  std::unordered_map<std::string, std::string> resolutions_;  // By referrer and specifier, for `require`.
  Value parse_json_;
  // The main file was declared not to be CommonJS, so files that declare no format are modules too.
  bool prefers_modules_ = false;
};

}  // namespace weft::js::node
