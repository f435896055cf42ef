#include "vm/lua/api/modules.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <vector>

#include "vm/lua/api/bridge.h"

namespace weft::lua::api {
namespace {

luaL_Stream& check_stream(lua_State* state) {
  return *static_cast<luaL_Stream*>(luaL_checkudata(state, 1, LUA_FILEHANDLE));
}

Symbol failure(Symbol::Outcome outcome) {
  const char* reason = dlerror();
  return {outcome, {}, reason != nullptr ? reason : "the symbol is null"};
}

// Those of all states, whose exit handlers have yet to run.
class Libraries {
 public:
  static Libraries& instance() {
    static Libraries& libraries = *new Libraries;  // Another thread may load one while the process ends.
    return libraries;
  }

  void add(void* handle) {
    link_map* library = nullptr;
    if (dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0) return;
    if (library->l_name[0] == '\0') return;  // An empty path opens weft itself.
    std::lock_guard lock(mutex_);
    if (std::ranges::find(libraries_, library) == libraries_.end()) libraries_.push_back(library);
  }

  const link_map* take_newest() {
    std::lock_guard lock(mutex_);
    if (libraries_.empty()) return nullptr;
    const link_map* library = libraries_.back();
    libraries_.pop_back();
    return library;
  }

 private:
  std::mutex mutex_;
  std::vector<const link_map*> libraries_;
};

// What `dlclose` would call, of which the first entry runs the `atexit` handlers and the static destructors.
std::span<void (*const)()> termination_functions(const link_map& library) {
  uintptr_t start = 0;
  size_t bytes = 0;
  for (const Elf64_Dyn* entry = library.l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_FINI_ARRAY) start = library.l_addr + entry->d_un.d_ptr;
    if (entry->d_tag == DT_FINI_ARRAYSZ) bytes = entry->d_un.d_val;
  }
  return {std::bit_cast<void (*const*)()>(start), bytes / sizeof(void*)};
}

}  // namespace

// A library stays loaded: its threads may outlive any state.
Symbol load_symbol(Thread& thread, const char* path, const std::string& name) {
  bool only_links = name.starts_with('*');
  void* library = dlopen(path, RTLD_NOW | (only_links ? RTLD_GLOBAL : RTLD_LOCAL));
  if (library == nullptr) return failure(Symbol::kNoLibrary);
  Libraries::instance().add(library);
  if (only_links) return {Symbol::kFound, Value::boolean(true)};
  auto function = reinterpret_cast<CFunction>(dlsym(library, name.c_str()));
  if (function == nullptr) return failure(Symbol::kNoFunction);
  Value value = function_for(thread, function);
  ForeignFunction::of(value)->suggest_name(name);
  return {Symbol::kFound, value};
}

void run_exit_handlers() {
  while (const link_map* library = Libraries::instance().take_newest()) {
    std::span functions = termination_functions(*library);
    std::for_each(functions.rbegin(), functions.rend(), [](auto function) { function(); });
  }
}

int close_file(lua_State* state) { return luaL_fileresult(state, std::fclose(check_stream(state).f) == 0, nullptr); }

int close_pipe(lua_State* state) {
  std::FILE* file = check_stream(state).f;
  errno = 0;
  return luaL_execresult(state, pclose(file));
}

int refuse_to_close(lua_State* state) {
  check_stream(state).closef = refuse_to_close;
  lua_pushnil(state);
  lua_pushstring(state, kCannotClose);
  return 2;
}

}  // namespace weft::lua::api
