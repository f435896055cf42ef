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

  virtual bool is_ready() const = 0;  // For a program that has waited to start.
  virtual bool is_stopped() const = 0;
  virtual uint32_t runtime_named_by(const Json& /*arguments*/) const { return 0; }

  virtual void on_code(Debugger&, const Code&) {}
  virtual void on_console(Debugger&, const ConsoleCall&) {}
  virtual bool owes_answers() const { return false; }  // If so, it is given each poll of the tools.
  virtual void give_owed_answers(Debugger&) {}
  virtual bool outlast_program() { return false; }  // At the program's end. Whether to go on until the client leaves.

  const std::shared_ptr<Connection> connection;
  std::function<void()> on_answer = [] {};  // Just before each.
  bool has_ended = false, wants_termination = false, wants_clean_up = false;
};

}  // namespace weft::debugger
