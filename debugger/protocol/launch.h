#pragma once

#include <functional>
#include <string>
#include <vector>

namespace weft {
class Thread;
}

namespace weft::debugger {

// What a client's `launch` asks for. Its directory and environment have been applied.
struct Launch {
  std::string program;
  std::vector<std::string> arguments;
  bool debugs = true;
};

// How a client ends the program.
struct Ending {
  std::function<bool()> ask;                   // Leaves it to the program's own handler. False if it has none.
  std::function<void(Thread&)> clean_up;       // Runs what the program does at its exit.
  std::function<bool(Thread&)> write_reports;  // False if one could not be written.
  std::function<bool()> is_forced = {};        // By a signal or a limit, so that it must not wait for a client.
};

}  // namespace weft::debugger
