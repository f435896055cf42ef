// The probe for a debugger. It observes every thread, and leaves the compilers on: a program pays only where it has
// traps. While one is attached, each frame's arguments are kept, so that it can be restarted.
//
// When an event fires, the frame that it is about is on top of the stack. An event that returns "threw" may be
// restarting a frame, and not raising an error.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "vm/bytecode/traps.h"
#include "vm/stack/thread.h"

namespace weft {

// What a script prints, as values.
struct ConsoleCall {
  std::string_view method;  // As a console calls it: "log", "warn" and so on.
  std::span<const Value> values;
  const Language& language;
};

class DebugProbe {
 public:
  virtual Result<void> on_trap(Thread& thread, Code& code, uint32_t index) = 0;
  // Fires after Runtime::call_tools, and on entry to code that the debugger has not seen yet.
  virtual Result<void> on_poll(Thread& thread) = 0;
  virtual Result<void> on_throw(Thread& thread, Value error) = 0;  // Before any handler.
  virtual void on_switch(Thread& thread) = 0;                      // Just before it runs.
  virtual void on_console(const ConsoleCall& call) = 0;            // From a built-in. It runs no script.
  virtual void visit_roots(gc::RootVisitor& visitor) = 0;

  bool wants_every_poll = false;

 protected:
  ~DebugProbe() = default;
};

// These fire the events in which a debugger may stop and evaluate. They run it pinned (see pinning.h), or skip the
// event if there is no memory for that.
Result<void> report_trap(Thread& thread, Code& code, uint32_t index);
Result<void> report_poll(Thread& thread);
Result<void> report_throw(Thread& thread, Value error);

void attach_debug_probe(Runtime& runtime, DebugProbe* probe);  // Null detaches; the traps must be gone by then.

// Null removes them. Frames that are running the code move to the interpreter.
void set_traps(Runtime& runtime, Code& code, std::unique_ptr<Traps> traps);

}  // namespace weft
