// The debugger as the rest of weft meets it. Until a client comes it has no thread and no socket, only a handler for
// one signal. It must last until the process ends.
#pragma once

#include <functional>
#include <memory>

#include "debugger/engine/expected.h"
#include "debugger/protocol/launch.h"

namespace weft {
class Runtime;
class Thread;
}  // namespace weft

namespace weft::debugger {

class Server {
 public:
  Server();
  ~Server();

  // At most one of these comes first. The first returns once a program is launched, and not at all for an `attach`.
  Launch serve_standard_streams();
  Expected<int> listen(int port, bool waits_for_client);  // Gives the port.
  void open_terminal();

  void begin(Thread& thread);  // Before any script runs.
  void finish(int status);     // After the last.

  std::function<bool(Thread&)> before_termination;  // When a client ends the program.

 private:
  class Service;

  Service& service();

  Service* service_ = nullptr;  // Never freed: threads that outlive `main` use it.
};

}  // namespace weft::debugger
