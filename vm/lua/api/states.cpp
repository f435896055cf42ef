// The C API's states: closing one, its settings, its collector and its standard libraries.
// vm/embed makes them.
#include "vm/lua/api/bridge.h"
#include "vm/lua/library/parts.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;

const char lua_ident[] = "$LuaVersion: " LUA_VERSION ", as implemented by weft $";

namespace {

Value ask_collector(lua_State* state, std::string_view option, int first, int second) {
  return perform(state, [&](Thread& thread) {
    State& language = State::of(thread);
    if (language.collector == nullptr) add_collectgarbage(thread, *new_table(thread));
    return call(thread, language.collector, {literal(thread, option), Value::integer(first), Value::integer(second)});
  });
}

Object& table_of_globals(lua_State* state) {
  Value globals = state->bridge->realm.globals();
  if (!globals.is_object()) luaL_error(state, "the registry has no table of globals");
  return *globals.as_object();
}

int push_library(lua_State* state, Object* library) {
  push_new(state, library);
  return 1;
}

}  // namespace

void lua_close(lua_State* state) {
  Bridge& bridge = *state->bridge;
  enter(state, [&](Thread& thread) { bridge.runtime.finalize_all(thread); });
  // A runtime that is still running a C function is only ever closed on the way to `exit`.
  if (bridge.current()->call == nullptr) std::exchange(bridge.owner, nullptr).reset();
}

lua_CFunction lua_atpanic(lua_State* state, lua_CFunction panic) { return std::exchange(state->bridge->panic, panic); }
lua_Number lua_version(lua_State*) { return LUA_VERSION_NUM; }
int lua_setcstacklimit(lua_State*, unsigned) { return Thread::kMaxNativeDepth; }

lua_Alloc lua_getallocf(lua_State* state, void** data) {
  if (data != nullptr) *data = state->bridge->allocator.data;
  return state->bridge->allocator.function;
}

// As in lua5.4, what lua_gc counts so far came from the old allocator, and goes back to the new one.
void lua_setallocf(lua_State* state, lua_Alloc function, void* data) {
  Allocator& allocator = state->bridge->allocator;
  gc::Heap& heap = state->bridge->runtime.heap;
  allocator.cover_exactly(heap.bytes_in_use());
  allocator.function = function;
  allocator.data = data;
  heap.set_sponsor(&allocator);
}

void lua_setwarnf(lua_State* state, lua_WarnFunction warner, void* data) {
  state->bridge->warner = warner;
  state->bridge->warner_data = data;
}

void lua_warning(lua_State* state, const char* piece, int continues) {
  State::of(*state->thread).warn(piece, continues != 0);
}

int lua_gc(lua_State* state, int what, ...) {
  struct Request {
    std::string_view option;
    int operand_count;
  };
  static constexpr Request kRequests[] = {{"stop", 0}, {"restart", 0},   {"collect", 0},      {"", 0},
                                          {"", 0},     {"step", 1},      {"setpause", 1},     {"setstepmul", 1},
                                          {"", 0},     {"isrunning", 0}, {"generational", 2}, {"incremental", 2}};
  Runtime& runtime = state->bridge->runtime;
  if (runtime.is_finalizing()) return -1;
  if (what == LUA_GCCOUNT) return static_cast<int>(runtime.heap.bytes_in_use() / 1024);
  if (what == LUA_GCCOUNTB) return static_cast<int>(runtime.heap.bytes_in_use() % 1024);
  if (what < 0 || what > LUA_GCINC || kRequests[what].option.empty()) return -1;

  std::array<int, 2> operands{};
  va_list arguments;
  va_start(arguments, what);
  for (int i = 0; i < kRequests[what].operand_count; i++) operands[i] = va_arg(arguments, int);
  va_end(arguments);
  Value answer = ask_collector(state, kRequests[what].option, operands[0], operands[1]);
  if (answer.is_string()) return answer.as_string()->view() == kRequests[LUA_GCGEN].option ? LUA_GCGEN : LUA_GCINC;
  return answer.is_integer() ? static_cast<int>(answer.as_integer()) : is_true(answer);
}

int luaopen_base(lua_State* state) {
  Object& globals = table_of_globals(state);
  add_base(*state->thread, globals);
  add_loading(*state->thread, globals);
  add_collectgarbage(*state->thread, globals);
  set_field(*state->thread, globals, LUA_GNAME, &globals);
  return push_library(state, &globals);
}

int luaopen_package(lua_State* state) {
  table_of_globals(state);  // `require` goes there.
  lua_getfield(state, LUA_REGISTRYINDEX, "LUA_NOENV");
  bool ignores_environment = is_true(pop(state));
  luaL_getsubtable(state, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  return push_library(state, open_package(*state->thread, *pop(state).as_object(), ignores_environment));
}

int luaopen_coroutine(lua_State* state) { return push_library(state, open_coroutine(*state->thread)); }
int luaopen_debug(lua_State* state) { return push_library(state, open_debug(*state->thread)); }
int luaopen_io(lua_State* state) { return push_library(state, open_io(*state->thread)); }
int luaopen_math(lua_State* state) { return push_library(state, open_math(*state->thread)); }
int luaopen_os(lua_State* state) { return push_library(state, open_os(*state->thread, nullptr)); }
int luaopen_string(lua_State* state) { return push_library(state, open_string(*state->thread)); }
int luaopen_table(lua_State* state) { return push_library(state, open_table(*state->thread)); }
int luaopen_utf8(lua_State* state) { return push_library(state, open_utf8(*state->thread)); }

void luaL_openlibs(lua_State* state) {
  static constexpr luaL_Reg kLibraries[] = {{LUA_GNAME, luaopen_base},          {LUA_LOADLIBNAME, luaopen_package},
                                            {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
                                            {LUA_IOLIBNAME, luaopen_io},        {LUA_OSLIBNAME, luaopen_os},
                                            {LUA_STRLIBNAME, luaopen_string},   {LUA_MATHLIBNAME, luaopen_math},
                                            {LUA_UTF8LIBNAME, luaopen_utf8},    {LUA_DBLIBNAME, luaopen_debug}};
  for (auto [name, open] : kLibraries) {
    luaL_requiref(state, name, open, 1);
    drop(state, 1);
  }
  if (Thread& thread = *state->thread; thread.runtime->options.test_hooks)
    set_field(thread, table_of_globals(state), "hooks", open_test_hooks(thread));
}
