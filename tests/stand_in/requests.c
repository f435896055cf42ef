// For guest_test.py: runs each line of its input in a state of its own, and is idle in between. A # before a line asks
// for a short sleep first.
#include <poll.h>

#include "host.h"

int main(void) {
  char line[1000];
  while (fgets(line, sizeof line, stdin) != NULL) {
    if (line[0] == '#' && poll(NULL, 0, 20) != 0) return puts("the wait was interrupted");
    lua_State* state = new_state();
    run(state, "answer", line + (line[0] == '#'));
    lua_close(state);
    fflush(stdout);
  }
}
