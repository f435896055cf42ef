// For guest_test.py: runs each line of its input in a state of its own, and is idle in between.
#include "host.h"

int main(void) {
  char line[1000];
  while (fgets(line, sizeof line, stdin) != NULL) {
    lua_State* state = new_state();
    run(state, "answer", line);
    lua_close(state);
    fflush(stdout);
  }
}
