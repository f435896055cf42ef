// Turns what the program and its children write to the standard streams into `output` events.
#pragma once

#include <array>
#include <memory>
#include <thread>

#include "debugger/protocol/connection.h"

namespace weft::debugger {

// It lasts until the process ends.
class OutputCapture {
 public:
  explicit OutputCapture(std::shared_ptr<Connection> connection);

  void flush();  // All that has been written so far is sent before this returns.

 private:
  struct Stream {
    const char* category;
    int descriptor;
    std::string unsent = {};  // The start of a character.
  };

  void forward();

  std::shared_ptr<Connection> connection_;
  std::array<Stream, 2> streams_{{{"stdout", -1}, {"stderr", -1}}};
  std::mutex forwarding_;
};

}  // namespace weft::debugger
