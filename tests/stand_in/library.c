// The standard library as C functions, and a table of globals that the host chooses.
#include "host.h"

static lua_CFunction wrapped;

static lua_CFunction c_function(lua_State* state, const char* code) {
  load(state, code);
  lua_call(state, 0, 1);
  lua_CFunction function = lua_tocfunction(state, -1);
  lua_pop(state, 1);
  return function;
}

static int call_directly(lua_State* state) { return wrapped(state); }

// Gives a copy of the function, or nothing if it is no C function.
static int clone(lua_State* state) {
  lua_CFunction function = lua_tocfunction(state, 1);
  if (function == NULL) return 0;
  int count = 0;
  while (lua_getupvalue(state, 1, count + 1) != NULL) count++;
  lua_pushcclosure(state, function, count);
  return 1;
}

static void use_as_c_functions(void) {
  lua_State* state = new_state();
  lua_register(state, "clone", clone);
  lua_register(state, "call_directly", call_directly);
  run(state, "with upvalues",
      "local names = {}\n"
      "for module, library in pairs(package.loaded) do for name, value in pairs(library) do\n"
      "  if type(value) == 'function' and clone(value) ~= value then\n"
      "    assert(clone(value) and debug.getinfo(value, 'u').nups == 1, name)\n"
      "    names[#names + 1] = module .. '.' .. name\n"
      "  end\n"
      "end end\n"
      "table.sort(names) return table.concat(names, ' ')");
  run(state, "clones",
      "return clone(math.random)(3, 3), clone(require) 'string' == string, clone(('a b'):gmatch '%a')(),"
      "clone(coroutine.wrap(function() return 4 end))(), clone(load 'return')");
  run(state, "no hidden upvalues",
      "return select('#', debug.getupvalue(string.find, 1)), debug.setupvalue(io.write, 1, 0)");

  wrapped = c_function(state, "return string.format");
  run(state, "direct", "return call_directly('%s-%03d', 'a', 7)");
  wrapped = c_function(state, "return coroutine.yield");
  run(state, "direct yield", "local f = coroutine.wrap(function() return call_directly(1) + 1 end) return f(), f(5)");

  lua_State* bare = luaL_newstate();
  const char* const names[] = {"pairs", "type", "find", "floor", "count"};
  const char* const codes[] = {"return pairs", "return type", "return string.find", "return math.floor",
                               "return select"};
  for (int index = 0; index < 5; index++) lua_register(bare, names[index], c_function(state, codes[index]));
  lua_State* other = new_state();
  printf("the same in every state: %d\n", c_function(other, "return print") == c_function(state, "return print"));
  lua_close(other);
  lua_close(state);
  run(bare, "in a bare state",
      "for key in pairs { a = 1 } do return key, type(key), floor(2.5), count('#'), find('xyz', 'y+') end");
  lua_close(bare);
}

static void replace_globals(void) {
  lua_State* state = new_state();
  run(state, "old", "name = 'old' function old_name() return name end");
  load(state, "return { name = 'new', load = load, old_name = old_name }");
  lua_call(state, 0, 1);
  lua_rawseti(state, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
  lua_gc(state, LUA_GCCOLLECT);
  run(state, "new", "made = 1 return name, load 'return name' (), old_name(), print");
  lua_getglobal(state, "made");
  show(state, "lua_getglobal", 0);
  lua_pushcfunction(state, luaopen_base);
  lua_call(state, 0, 0);
  run(state, "base again", "return _G.name, type(print)");
  printf("mode: %d\n", lua_gc(state, LUA_GCGEN, 0, 0) == LUA_GCINC);
  lua_close(state);
}

int main(void) {
  use_as_c_functions();
  replace_globals();
}
