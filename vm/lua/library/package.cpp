// The package library and `require`. The upvalue of `require` and of each searcher is the table `package`.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "vm/lua/library/c_modules.h"
#include "vm/lua/library/parts.h"
#include "vm/lua/library/shared_files.h"
#include "vm/lua/library/support.h"
#include "vm/lua/load.h"
#include "vm/lua/surroundings.h"
#include "vm/stack/call.h"
#include "vm/support/bundled_files.h"
#include "vm/support/grants.h"

namespace weft::lua {
namespace {

// Those of Debian's lua5.4.
constexpr std::string_view kDefaultPath =
    "/usr/local/share/lua/5.4/?.lua;/usr/local/share/lua/5.4/?/init.lua;"
    "/usr/local/lib/lua/5.4/?.lua;/usr/local/lib/lua/5.4/?/init.lua;"
    "/usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua;./?.lua;./?/init.lua";
constexpr std::string_view kDefaultNativePath =
    "/usr/local/lib/lua/5.4/?.so;/usr/lib/x86_64-linux-gnu/lua/5.4/?.so;/usr/lib/lua/5.4/?.so;"
    "/usr/local/lib/lua/5.4/loadall.so;./?.so";

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

// In the variable's value, ";;" stands for the default.
std::string path_from_environment(const std::string& variable, std::string_view fallback) {
  std::optional<std::string> value = environment_variable((variable + "_5_4").c_str());
  if (!value) value = environment_variable(variable.c_str());
  if (!value) return std::string(fallback);
  std::string_view path = *value;
  size_t mark = path.find(";;");
  if (mark == std::string_view::npos) return *value;
  return fmt::format("{}{}{}", path.substr(0, mark == 0 ? 0 : mark + 1), fallback,
                     mark + 2 == path.size() ? "" : path.substr(mark + 1));
}

// In a bundle, the bundled modules come before any outside it, whatever the script has done to the path.
std::string with_bundled_first(std::string_view path, std::string_view field) {
  std::vector<std::string> entries = bundled::search_places(field);
  auto own_end = std::ptrdiff_t{0};
  for (size_t begin = 0; begin < path.size();) {
    std::string entry(path.substr(begin, path.find(';', begin) - begin));
    begin += entry.size() + 1;
    if (entry.empty() || std::find(entries.begin(), entries.begin() + own_end, entry) != entries.begin() + own_end)
      continue;
    std::erase(entries, entry);
    entries.insert(bundled::holds(entry) ? entries.begin() + own_end++ : entries.end(), entry);
  }
  std::string joined;
  for (const std::string& entry : entries) joined.append(joined.empty() ? "" : ";").append(entry);
  return joined;
}

struct Search {
  bool found = false;
  std::string text;  // The file's name, or else a list of those that were tried.
};

Result<Search> search_path(Thread& thread, std::string_view name, std::string_view path,
                           std::string_view separator = ".", std::string_view directory_separator = "/") {
  if (!is_granted(kGrantFiles)) return Search{false, missing_grant("looking for a file", kGrantFiles)};
  constexpr size_t kCopies = 3;  // The candidates, and the message that lists them.
  double most =
      1.0 * kCopies * std::ranges::count(path, '?') * name.size() * std::max<size_t>(directory_separator.size(), 1);
  if (most > String::kMaxLength || !thread.runtime->heap.could_fit(static_cast<size_t>(most)))
    return raise_out_of_memory(thread);
  std::string candidates = replace_all(path, "?", replace_all(name, separator, directory_separator));
  for (size_t begin = 0; begin < candidates.size();) {
    std::string file = candidates.substr(begin, candidates.find(';', begin) - begin);
    if (bundled::access(file.c_str(), R_OK) == 0) return Search{true, file};
    begin += file.size() + 1;
  }
  return Search{false, fmt::format("no file '{}'", replace_all(candidates, ";", "'\n\tno file '"))};
}

Result<Value> package_field(Thread& thread, Arguments arguments, std::string_view name) {
  return get(thread, upvalue(arguments, 0).get(), literal(thread, name));
}

Result<Search> search_field(Thread& thread, Arguments arguments, std::string_view name, std::string_view field) {
  Value path = TRY(package_field(thread, arguments, field));
  if (path.is_number()) path = number_to_string(thread, path);
  if (!path.is_string()) return raise_error(thread, fmt::format("'package.{}' must be a string", field));
  if (bundled::is_mounted()) return search_path(thread, name, with_bundled_first(path.as_string()->view(), field));
  return search_path(thread, name, path.as_string()->view());
}

Thrown raise_load_error(Thread& thread, std::string_view name, std::string_view file, std::string_view why) {
  return raise_error(thread, fmt::format("error loading module '{}' from file '{}':\n\t{}", name, file, why));
}

Returned search_preload(Thread& thread, Arguments arguments) {
  String* name = TRY(check_string(thread, arguments, 0));
  Value loader = TRY(get(thread, get_field(thread, *Realm::of(thread).registry, "_PRELOAD"), name));
  if (loader.is_nil()) return make_string(thread, fmt::format("no field package.preload['{}']", name->view()));
  return arguments.results(loader, literal(thread, ":preload:"));
}

Returned give_upvalue(Thread&, Arguments arguments) { return upvalue(arguments, 0).get(); }

constexpr Builtin kGiveModule("", give_upvalue);

Returned search_lua(Thread& thread, Arguments arguments) {
  std::string_view name = TRY(check_text(thread, arguments, 0));
  Search search = TRY(search_field(thread, arguments, name, "path"));
  if (!search.found) return make_string(thread, search.text);
  if (Value module = take_required_by_path(thread, search.text); !module.is_nil())
    return arguments.results(new_builtin(thread, kGiveModule, {module}), TRY(make_string(thread, search.text)));
  Loaded loaded = load_file(thread, search.text.c_str());
  if (!loaded.function) return raise_load_error(thread, name, search.text, loaded.error);
  note_required_by_name(thread, search.text, arguments[0]);
  return arguments.results(loaded.function, TRY(make_string(thread, search.text)));
}

// For "a.b-2" the function is luaopen_a_b, or else luaopen_2.
api::Symbol find_opener(Thread& thread, const std::string& path, std::string_view module) {
  std::string file = bundled::path_for_loading(path);
  std::string name = replace_all(module, ".", "_");
  size_t mark = name.find('-');
  api::Symbol symbol = api::load_symbol(thread, file.c_str(), "luaopen_" + name.substr(0, mark));
  if (mark == std::string::npos || symbol.outcome != api::Symbol::kNoFunction) return symbol;
  return api::load_symbol(thread, file.c_str(), "luaopen_" + name.substr(mark + 1));
}

Returned search_library(Thread& thread, Arguments arguments, std::string_view name, std::string_view library) {
  Search search = TRY(search_field(thread, arguments, library, "cpath"));
  if (!search.found) return make_string(thread, search.text);
  api::Symbol opener = find_opener(thread, search.text, name);
  if (opener.outcome == api::Symbol::kFound)
    return arguments.results(opener.value, TRY(make_string(thread, search.text)));
  if (opener.outcome == api::Symbol::kNoFunction && name != library)
    return make_string(thread, fmt::format("no module '{}' in file '{}'", name, search.text));
  return raise_load_error(thread, name, search.text, opener.error);
}

Returned search_native(Thread& thread, Arguments arguments) {
  std::string_view name = TRY(check_text(thread, arguments, 0));
  return search_library(thread, arguments, name, name);
}

// "a.b.c" may be in the library of "a".
Returned search_native_root(Thread& thread, Arguments arguments) {
  std::string_view name = TRY(check_text(thread, arguments, 0));
  size_t dot = name.find('.');
  return dot == std::string_view::npos ? Returned::none()
                                       : search_library(thread, arguments, name, name.substr(0, dot));
}

struct Loader {
  Value function, data;
};

Result<Loader> find_loader(Thread& thread, Arguments arguments, Value name) {
  Value searchers = TRY(package_field(thread, arguments, "searchers"));
  if (!searchers.is_object()) return raise_error(thread, "'package.searchers' must be a table");
  std::string reasons;
  for (int64_t index = 1;; index++) {
    Value searcher = searchers.as_object()->get_integer(index);
    if (searcher.is_nil())
      return raise_error(thread, fmt::format("module '{}' not found:{}", name.as_string()->view(), reasons));
    Value* end = thread.stack_end();
    Arguments results(end, TRY(call_for_all(thread, searcher, {&name, 1})).size());
    if (results[0].is_function() || results[0].is_callable_instance()) return Loader{results[0], results[1]};
    if (results[0].is_string() || results[0].is_number())
      reasons.append("\n\t").append(TRY(check_text(thread, results, 0)));
    thread.pop_to(end);
  }
}

Returned base_require(Thread& thread, Arguments arguments) {
  Value name = TRY(check_string(thread, arguments, 0));
  Value loaded = Realm::of(thread).loaded;
  Value module = TRY(get(thread, loaded, name));
  if (is_true(module)) return module;

  Loader loader = TRY(find_loader(thread, arguments, name));
  module = TRY(call(thread, loader.function, {name, loader.data}));
  if (!module.is_nil()) TRY(set(thread, loaded, name, module));
  module = TRY(get(thread, loaded, name));
  if (module.is_nil()) {
    module = Value::boolean(true);
    TRY(set(thread, loaded, name, module));
  }
  return arguments.results(module, loader.data);
}

Returned package_searchpath(Thread& thread, Arguments arguments) {
  std::string_view name = TRY(check_text(thread, arguments, 0));
  std::string_view path = TRY(check_text(thread, arguments, 1));
  std::string_view separator = TRY(optional_text(thread, arguments, 2, "."));
  Search search = TRY(search_path(thread, name, path, separator, TRY(optional_text(thread, arguments, 3, "/"))));
  Value text = TRY(make_string(thread, search.text));
  return search.found ? text : arguments.results(Value::nil(), text);
}

Returned package_loadlib(Thread& thread, Arguments arguments) {
  std::string path = bundled::path_for_loading(TRY(check_text(thread, arguments, 0)).data());
  api::Symbol symbol = api::load_symbol(thread, path.c_str(), std::string(TRY(check_text(thread, arguments, 1))));
  if (symbol.outcome == api::Symbol::kFound) return symbol.value;
  return arguments.results(Value::nil(), TRY(make_string(thread, symbol.error)),
                           literal(thread, symbol.outcome == api::Symbol::kNoLibrary ? "open" : "init"));
}

constexpr Builtin kFunctions[] = {{"package.loadlib", package_loadlib}, {"package.searchpath", package_searchpath}};
constexpr Builtin kRequire[] = {showing_captures({"require", base_require})};
constexpr Builtin kSearchers[] = {
    showing_captures({"package.searchers.preload", search_preload}),
    showing_captures({"package.searchers.lua", search_lua}),
    showing_captures({"package.searchers.native", search_native}),
    showing_captures({"package.searchers.native_root", search_native_root}),
};

}  // namespace

Object* open_package(Thread& thread, Object& preload, bool ignore_environment) {
  Realm& realm = Realm::of(thread);
  Object* package = new_library(thread, kFunctions, 6);
  register_builtins(thread, *realm.globals().as_object(), kRequire, {package});

  Object* searchers = new_table(thread);
  int64_t count = 0;
  for (const Builtin& searcher : kSearchers)
    WEFT_CHECK(searchers->set_integer(*thread.runtime, ++count, new_builtin(thread, searcher, {package})));
  set_field(thread, *package, "searchers", searchers);

  auto set_path = [&](std::string_view field, const char* variable, std::string_view fallback) {
    if (bundled::is_mounted())
      return set_field(thread, *package, field, literal(thread, with_bundled_first("", field)));
    set_field(thread, *package, field,
              literal(thread, ignore_environment ? fallback : path_from_environment(variable, fallback)));
  };
  set_path("path", "LUA_PATH", kDefaultPath);
  set_path("cpath", "LUA_CPATH", kDefaultNativePath);
  set_field(thread, *package, "config", literal(thread, "/\n;\n?\n!\n-\n"));
  set_field(thread, *package, "loaded", realm.loaded);
  set_field(thread, *package, "preload", &preload);
  set_field(thread, *realm.registry, "_PRELOAD", &preload);
  return package;
}

}  // namespace weft::lua
