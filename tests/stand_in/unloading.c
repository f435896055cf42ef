// A host that loads the library when it needs it, and unloads it while code is being compiled.
#include <dlfcn.h>

#include "host.h"

#define FIND(name) ((__typeof__(name)*)dlsym(library, #name))

int main(void) {
  for (int round = 0; round < 3; round++) {
    void* library = dlopen("liblua5.4.so.0", RTLD_NOW);
    if (library == NULL) return puts(dlerror());
    lua_State* state = FIND(luaL_newstate)();
    FIND(luaL_loadstring)(state, HOT_LOOP);
    int status = FIND(lua_pcallk)(state, 0, 1, 0, 0, NULL);
    printf("%d %s\n", status, FIND(lua_tolstring)(state, -1, NULL));
    FIND(lua_close)(state);
    printf("unloaded: %d\n", dlclose(library));
  }
}
