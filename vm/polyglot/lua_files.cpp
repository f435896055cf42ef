#include "vm/polyglot/lua_files.h"

#include <algorithm>
#include <ranges>

#include "vm/lua/library/shared_files.h"
#include "vm/lua/library/support.h"
#include "vm/lua/load.h"
#include "vm/polyglot/relay.h"
#include "vm/support/files.h"

namespace weft::polyglot {
namespace {

// The name by which an entry of `package.path`, made absolute, leads to the file, or else nothing.
std::string_view name_under(const std::string& pattern, std::string_view path) {
  size_t mark = pattern.find('?');
  bool fits = mark != pattern.npos && path.size() >= pattern.size() && path.starts_with(pattern.substr(0, mark)) &&
              path.ends_with(pattern.substr(mark + 1));
  return fits ? path.substr(mark, path.size() - pattern.size() + 1) : "";
}

// The shortest name that Lua could require it by. Outside `package.path` that is the file's own, with no extension.
std::string module_name_of(Thread& thread, std::string_view path) {
  Value package = lua::get_field(thread, *lua::Realm::of(thread).loaded, "package");
  Value places = package.is_object() ? lua::get_field(thread, *package.as_object(), "path") : Value::nil();
  std::string folder = current_directory(), shortest;
  for (auto entry : std::views::split(places.is_string() ? places.as_string()->view() : "", ';')) {
    std::string_view name = name_under(join_path(folder, std::string_view(entry.begin(), entry.end())), path);
    if (!name.empty() && (shortest.empty() || name.size() < shortest.size())) shortest = name;
  }
  std::ranges::replace(shortest, '/', '.');
  std::string_view file = path.substr(path.rfind('/') + 1);
  return shortest.empty() ? std::string(file.substr(0, file.rfind('.'))) : shortest;
}

Result<Function*> compile(Thread& thread, const std::string& path) {
  lua::Loaded chunk = lua::load_file(thread, path.c_str());
  if (!chunk.function) return js::throw_syntax_error(thread, chunk.error);
  return chunk.function;
}

}  // namespace

Result<Value> require_lua_file(Thread& thread, const std::string& path) {
  if (Value module = lua::take_required_by_name(thread, path); !module.is_nil()) return js::from_shared(thread, module);
  Function* chunk = TRY(compile(thread, path));
  std::string name = module_name_of(thread, path);
  Object& loaded = *lua::Realm::of(thread).loaded;
  Value earlier = lua::get_field(thread, loaded, name);
  Value exports =
      TRY(js::call(thread, chunk, Value::undefined(), {js::from_utf8(thread, name), js::from_utf8(thread, path)}));
  // A module may store itself, and return nothing.
  if (Value stored = lua::get_field(thread, loaded, name); exports.is_undefined() && !stored.is_identical(earlier))
    exports = TRY(js::from_shared(thread, stored));
  lua::note_required_by_path(thread, path,
                             exports.is_undefined() ? Value::boolean(true) : js::to_shared(thread, exports));
  return exports;
}

Result<Value> run_lua_program(Thread& thread, const std::string& path, std::span<const std::string> words) {
  Function* chunk = TRY(compile(thread, path));
  Object* arg = lua::new_table(thread);
  lua::set_field(thread, *lua::Realm::of(thread).globals().as_object(), "arg", arg);
  js::ValueList arguments;
  for (int64_t index = -1; const std::string& word : words) {
    if (index > 0) arguments.append(thread, js::from_utf8(thread, word));
    TRY(lua::set_element(thread, *arg, index++, TRY(lua::make_string(thread, word))));
  }
  return js::call(thread, chunk, Value::undefined(), arguments);
}

}  // namespace weft::polyglot
