// Starts a program. libuv would call `fork`, which copies the page tables of the whole heap and waits for the compiler.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace weft::js::node {

struct Command {
  std::vector<std::string> candidates;  // The paths to try, in order.
  std::vector<std::string> arguments, variables;
  std::string directory;         // Empty for the current one.
  std::vector<int> descriptors;  // For each of the child's. -1 is /dev/null among the first three, and else none.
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
