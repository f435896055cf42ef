// The protocol from a client's side, one request at a time. Ctrl-C during any wait asks for a pause.
#pragma once

#include "debugger/engine/expected.h"
#include "debugger/protocol/connection.h"
#include "debugger/protocol/json.h"

namespace weft::debugger {

class Client {
 public:
  explicit Client(int socket) : connection_(socket, socket, SIZE_MAX) {}

  Expected<Json> ask(const char* command, Json arguments = Json::object());  // Gives the body of the answer.
  std::optional<Json> wait_for_stop();  // Gives the body of the event. Nothing if the program ends.

  bool has_ended = false;
  std::optional<int> exit_status;
  std::function<void(const Json&)> on_breakpoint = [](const Json&) {};

 private:
  Json receive();  // Acts on an event. Null at the end.

  Connection connection_;
  std::optional<Json> stop_;
};

}  // namespace weft::debugger
