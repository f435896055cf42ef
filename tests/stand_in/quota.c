// An allocator sees a state's memory, and may refuse it.
#include "host.h"

enum { kMegabyte = 1 << 20 };

struct Quota {
  size_t used, limit;
};

static void* allocate(void* data, void* block, size_t old_size, size_t size) {
  struct Quota* quota = data;
  if (block == NULL) old_size = 0;
  if (size > old_size && quota->used - old_size + size > quota->limit) return NULL;
  quota->used += size - old_size;
  if (size != 0) return realloc(block, size);
  free(block);
  return NULL;
}

static int make_endless_chain(lua_State* state) {
  lua_newtable(state);
  for (int links = 0; links < 100000000; links++) {
    lua_createtable(state, 0, 1);
    lua_insert(state, -2);
    lua_setfield(state, -2, "next");
  }
  return 0;
}

static int make_huge_userdata(lua_State* state) { return lua_newuserdatauv(state, 64 * (size_t)kMegabyte, 0) != NULL; }

static void exhaust(size_t limit) {
  struct Quota quota = {0, limit};
  lua_State* state = lua_newstate(allocate, &quota);
  luaL_openlibs(state);
  lua_register(state, "make_endless_chain", make_endless_chain);
  lua_register(state, "make_huge_userdata", make_huge_userdata);
  run(state, "garbage", "for i = 1, 2e4 do local _ = { i, ('x'):rep(200) .. i } end return 'done'");
  run(state, "tables", "local list = {} for i = 1, 1e9 do list[i] = { i } end");
  run(state, "numbers", "local list = {} for i = 1, 1e9 do list[i] = i end");
  run(state, "doubling", "local text = 'x' while true do text = text .. text end");
  run(state, "at once", "return #('x'):rep(1e8)");
  run(state, "closures", "local f while true do local g = f f = function() return g end end");
  run(state, "from C", "make_endless_chain()");
  run(state, "userdata", "make_huge_userdata()");
  run(state, "caught", "return pcall(function() local chain while true do chain = { chain } end end)");
  run(state, "kept", "while true do kept = { kept } end");
  lua_pushnil(state);
  lua_setglobal(state, "kept");
  run(state, "usable", HOT_LOOP);
  lua_close(state);
  printf("left: %zu\n", quota.used);
}

static void follow_growth(void) {
  struct Quota quota = {0, SIZE_MAX};
  lua_State* state = lua_newstate(allocate, &quota);
  luaL_openlibs(state);
  printf("small at first: %d\n", quota.used > 0 && quota.used < kMegabyte / 4);
  run(state, "grow", "text = ('x'):rep(8 << 20) collectgarbage()");
  printf("sees it: %d\n", quota.used > 8 * (size_t)kMegabyte && quota.used < 10 * (size_t)kMegabyte);
  run(state, "shrink", "text = nil collectgarbage()");
  printf("small again: %d\n", quota.used < kMegabyte / 4);
  quota.limit = kMegabyte;
  run(state, "lowered", "return #('x'):rep(2 << 20)");
  quota.limit = 16 * (size_t)kMegabyte;
  run(state, "raised", "return #('x'):rep(2 << 20)");
  lua_close(state);
  printf("left: %zu\n", quota.used);
}

static void replace_allocator(void) {
  lua_State* state = new_state();
  struct Quota quota = {lua_gc(state, LUA_GCCOUNT) * 1024 + lua_gc(state, LUA_GCCOUNTB), 2 * (size_t)kMegabyte};
  lua_setallocf(state, allocate, &quota);
  run(state, "replaced", "local list = {} for i = 1, 1e9 do list[i] = { i } end");
  run(state, "usable", "return 1 + 1");
  lua_close(state);
  printf("left: %zu\n", quota.used);
}

static void finalize_with_no_script(void) {
  lua_State* state = new_state();
  run(state, "finalizer", "finalized = { __gc = function() has_run = true end }");
  for (int count = 0; count < 100000; count++, lua_pop(state, 1)) {
    lua_newtable(state);
    lua_getglobal(state, "finalized");
    lua_setmetatable(state, -2);
  }
  lua_getglobal(state, "has_run");
  show(state, "has run", 0);
  lua_close(state);
}

int main(void) {
  finalize_with_no_script();
  exhaust(kMegabyte / 4);
  exhaust(4 * (size_t)kMegabyte);
  follow_growth();
  replace_allocator();
  struct Quota tiny = {0, 1000};
  lua_State* state = lua_newstate(allocate, &tiny);
  printf("no room: %d, left: %zu\n", state == NULL, tiny.used);
}
