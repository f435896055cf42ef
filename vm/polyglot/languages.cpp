#include "vm/polyglot/languages.h"

#include "vm/bytecode/code.h"
#include "vm/lua/library/support.h"
#include "vm/polyglot/lua_files.h"
#include "vm/polyglot/wasm/javascript_host.h"
#include "vm/polyglot/wasm/lua_host.h"
#include "vm/stack/walker.h"
#include "vm/support/files.h"

namespace weft::polyglot {
namespace {

constexpr std::string_view kLuaPrefix = "lua:", kJavaScriptPrefix = "js:", kWasmPrefix = "wasm:";

// The innermost Lua file on the stack.
std::string requiring_file(Thread& thread) {
  for (StackWalker walker(thread); !walker.done(); walker.advance()) {
    const Code* code = walker.frame().code();
    if (code && code->description.language == &lua::kLanguage && code->description.source->name.starts_with('@'))
      return join_path(current_directory(), std::string_view(code->description.source->name).substr(1));
  }
  return {};
}

// These two loaders and the searcher have the Languages as their upvalue.
Returned load_weft(Thread& thread, Arguments arguments) {
  return Value(open_weft_for_lua(thread, Languages::from(lua::upvalue(arguments, 0).get())));
}

Returned load_javascript(Thread& thread, Arguments arguments) {
  std::string_view specifier = TRY(lua::check_text(thread, arguments, 1));
  js::node::Host& host = Languages::from(lua::upvalue(arguments, 0).get()).need_javascript(thread);
  return use_javascript(thread, [&] {
    return host.loader.require(thread, requiring_file(thread), specifier, js::node::Condition::Either);
  });
}

Returned load_wasm_module(Thread& thread, Arguments) { return Value(open_wasm_module(thread)); }

Returned load_wasm_file(Thread& thread, Arguments arguments) {
  return require_wasm_file(thread, std::string(TRY(lua::check_text(thread, arguments, 1))));
}

constexpr Builtin kLoadWasmModule("", load_wasm_module), kLoadWasmFile("", load_wasm_file);
constexpr Builtin kLoadWeft("package.preload.weft", load_weft), kLoadJavaScript("", load_javascript);

// This searcher comes last, so a program's own module `wasm` is found first.
Returned search_other_languages(Thread& thread, Arguments arguments) {
  std::string_view name = TRY(lua::check_text(thread, arguments, 0));
  if (name == "wasm") return Value(lua::new_builtin(thread, kLoadWasmModule));
  if (name.starts_with(kWasmPrefix)) {
    std::string path = join_path(directory_of(requiring_file(thread)), name.substr(kWasmPrefix.size()));
    return arguments.results(lua::new_builtin(thread, kLoadWasmFile), TRY(lua::make_string(thread, path)));
  }
  if (!name.starts_with(kJavaScriptPrefix)) return Returned::none();
  Value specifier = TRY(lua::make_string(thread, name.substr(kJavaScriptPrefix.size())));
  return arguments.results(lua::new_builtin(thread, kLoadJavaScript, {lua::upvalue(arguments, 0).get()}), specifier);
}

constexpr Builtin kSearchOtherLanguages("package.searchers.javascript", search_other_languages);

}  // namespace

void Languages::need_lua(Thread& thread) {
  if (thread.runtime->has(lua::kLanguage)) return;
  lua::Realm& realm = lua::State::install(*thread.runtime);
  lua::open_libraries(thread, lua_options_.ignores_environment, lua_options_.exit_observer);
  Object& package = *lua::get_field(thread, *realm.loaded, "package").as_object();
  lua::set_field(thread, *lua::get_field(thread, package, "preload").as_object(), "weft",
                 lua::new_builtin(thread, kLoadWeft, {handle()}));
  Object& searchers = *lua::get_field(thread, package, "searchers").as_object();
  WEFT_CHECK(searchers.set_integer(*thread.runtime, searchers.border() + 1,
                                   lua::new_builtin(thread, kSearchOtherLanguages, {handle()})));
  if (additions) additions->adapt_lua(thread);
}

js::node::Host& Languages::need_javascript(Thread& thread) {
  if (host_) return *host_;
  host_.emplace(std::move(host_options_), *this).install(thread);
  if (additions) additions->adapt_javascript(thread);
  return *host_;
}

Result<Value> Languages::require_named(Thread& thread, std::string_view specifier) {
  if (specifier == "weft") return open_weft_for_javascript(thread, *this);
  if (!specifier.starts_with(kLuaPrefix)) return additions ? additions->require_named(thread, specifier) : Value::nil();
  need_lua(thread);
  return use_lua(thread, [&]() -> Result<Value> {
    Value require = TRY(lua::get(thread, lua::Realm::of(thread).globals(), lua::literal(thread, "require")));
    return call(thread, require, {TRY(lua::make_string(thread, specifier.substr(kLuaPrefix.size())))});
  });
}

Result<js::Module*> Languages::import_named(Thread& thread, std::string_view specifier) {
  return additions ? additions->import_named(thread, specifier) : nullptr;
}

Result<Value> Languages::run_lua_file(Thread& thread, const std::string& path) {
  need_lua(thread);
  if (path != host_->loader.common_js.main_path) return require_lua_file(thread, path);
  return run_lua_program(thread, path, host_->options.arguments);
}

void Languages::define_webassembly(Thread& thread, js::Object& global, bool may_compile) {
  polyglot::define_webassembly(thread, global, may_compile);
}

Result<Value> Languages::compile_webassembly(Thread& thread, const std::string& path, std::string bytes) {
  return compile_wasm_file(thread, path, std::move(bytes));
}

js::Object* Languages::webassembly_natives(Thread& thread) { return create_webassembly_natives(thread); }

}  // namespace weft::polyglot
