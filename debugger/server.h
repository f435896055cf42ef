// The debugger as the rest of weft meets it. Until a client comes it has no thread and no socket. It must last until
// the process ends.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "debugger/engine/expected.h"
#include "debugger/inspector/target.h"
#include "debugger/protocol/launch.h"
#include "debugger/visit/visit.h"

namespace weft {
class Runtime;
class Thread;
}  // namespace weft

namespace weft::debugger {

class RuntimeList;
class Service;

class Server {
 public:
  explicit Server(Tools& tools);
  ~Server();

  // Each of these three is called by the system thread that is using the runtime.
  void add_runtime(Runtime& runtime);
  void on_call(Thread& thread);  // After Runtime::call_tools.
  void remove_runtime(Runtime& runtime);

  // The methods below are for the first runtime's system thread. No client can attach until handle_attention_signal is
  // called.
  static void handle_attention_signal();
  static void ignore_attention_signal();   // Call this instead to refuse all clients.
  static void note_invitation(int token);  // For a thread that receives the signal without a handler.

  // At most one of these four is called next. The first returns once the client has launched a program, and never if
  // the client attaches to another process.
  Launch serve_standard_streams();
  Expected<int> listen(int port, bool waits_for_client);  // Gives the port.
  void open_terminal();
  Expected<std::string> listen_for_devtools(int port, bool waits_for_client, Target target);  // Gives the URL.

  void begin(Thread& thread);  // Before any script runs.
  void finish(int status);     // After the last script has run.

  Ending ending;
  VisitHost visits;

 private:
  Service& service();

  Tools& tools_;
  std::unique_ptr<RuntimeList> runtimes_;
  std::atomic<Service*> service_ = nullptr;  // Never freed: threads that outlive `main` use it.
};

}  // namespace weft::debugger
