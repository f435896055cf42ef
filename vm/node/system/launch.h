// Starts a program. libuv would call `fork`, which copies the page tables of the whole heap and waits for the compiler.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace weft::js::node {

struct Command {
  std::vector<std::string> candidates;  // The paths to try, in order.
  std::vector<std::string> arguments, variables;
  std::string directory;  // Empty for the current one.
  // What each of the child's descriptors is a copy of. -1 means /dev/null for the first three, and closed for the rest.
  std::vector<int> descriptors;
  int64_t user = -1, group = -1;
  bool is_detached = false;
};

struct Launched {
  int failure = 0;  // An errno. Then there is no process.
  pid_t process = 0;
  int descriptor = -1;  // It becomes readable when the process has ended.
};

Launched launch(Command command);

}  // namespace weft::js::node
