// One client, as the service knows it, whichever protocol it speaks. Every call is made under the service's lock, by
// the system thread that is using the runtime of the debugger that is passed.
#pragma once

#include "debugger/engine/debugger.h"
#include "debugger/protocol/connection.h"
#include "debugger/protocol/json.h"

namespace weft::debugger {

class Conversation {
 public:
  explicit Conversation(std::shared_ptr<Connection> connection) : connection(std::move(connection)) {}
  virtual ~Conversation() = default;

  virtual void handle(const Json& request, Debugger& debugger, Stop* stop) = 0;  // The stop is null while it runs.
  virtual void begin_stop(Stop& stop, Debugger& debugger) = 0;
  virtual void announce(const Breakpoint& breakpoint) = 0;
  virtual void log(const std::string& text) = 0;

  virtual bool is_ready() const = 0;  // Whether a program that waits for its client may start.
  virtual bool is_stopped() const = 0;
  virtual uint32_t runtime_named_by(const Json& /*arguments*/) const { return 0; }

  virtual void on_code(Debugger&, const Code&) {}
  virtual void on_console(Debugger&, const ConsoleCall&) {}
  // If so, `give_owed_answers` is called at each poll of the tools.
  virtual bool owes_answers() const { return false; }
  virtual void give_owed_answers(Debugger&) {}
  // Called at the program's end. Whether the process must wait until the client leaves.
  virtual bool outlast_program() { return false; }

  const std::shared_ptr<Connection> connection;
  std::function<void()> on_answer = [] {};  // Called just before each response is sent.
  bool has_ended = false, wants_termination = false, wants_clean_up = false;
};

}  // namespace weft::debugger
