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
  std::function<bool()> ask;                   // Asks the program's own handler to end it. False if it has none.
  std::function<void(Thread&)> clean_up;       // Runs what the program does at its exit.
  std::function<bool(Thread&)> write_reports;  // False if one could not be written.
  // Whether a signal or a limit is ending the program, which then must not wait for a client.
  std::function<bool()> is_forced = {};
};

}  // namespace weft::debugger
