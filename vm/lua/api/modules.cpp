#include "vm/lua/library/c_modules.h"

#include <dlfcn.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "vm/lua/api/bridge.h"
#include "vm/lua/surroundings.h"
#include "vm/support/grants.h"

namespace weft::lua::api {
namespace {

luaL_Stream& check_stream(lua_State* state) {
  return *static_cast<luaL_Stream*>(luaL_checkudata(state, 1, LUA_FILEHANDLE));
}

Symbol failure(Symbol::Outcome outcome) {
  const char* reason = dlerror();
  return {outcome, {}, reason != nullptr ? reason : "the symbol is null"};
}

std::atomic<bool> has_foreign_code = false;

}  // namespace

// A library stays loaded: its threads may outlive any state.
Symbol load_symbol(Thread& thread, const char* path, const std::string& name) {
  if (!is_granted(kGrantNativeCode)) return {Symbol::kNoLibrary, {}, missing_grant("a C module", kGrantNativeCode)};
  bool only_links = name.starts_with('*');
  void* library = dlopen(path, RTLD_NOW | (only_links ? RTLD_GLOBAL : RTLD_LOCAL));
  if (library == nullptr) return failure(Symbol::kNoLibrary);
  note_foreign_code();
  if (only_links) return {Symbol::kFound, Value::boolean(true)};
  auto function = reinterpret_cast<CFunction>(dlsym(library, name.c_str()));
  if (function == nullptr) return failure(Symbol::kNoFunction);
  Value value = function_for(thread, function);
  ForeignFunction::of(value)->suggest_name(name);
  return {Symbol::kFound, value};
}

void note_foreign_code() { has_foreign_code = true; }

void end_process(int status) {
  if (has_foreign_code) std::exit(status);
  std::fflush(nullptr);
  std::_Exit(status);
}

int close_file(lua_State* state) { return luaL_fileresult(state, std::fclose(check_stream(state).f) == 0, nullptr); }

int close_pipe(lua_State* state) {
  std::FILE* file = check_stream(state).f;
  errno = 0;
  return luaL_execresult(state, close_shell_pipe(file));
}

int refuse_to_close(lua_State* state) {
  check_stream(state).closef = refuse_to_close;
  lua_pushnil(state);
  lua_pushstring(state, kCannotClose);
  return 2;
}

}  // namespace weft::lua::api
