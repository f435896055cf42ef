// The probe for a script's own hooks. Attaching a probe to a thread overlays the opcodes of each function that the
// thread is in or enters, and moves its frames to the interpreter. Probes cost nothing while none is attached.
//
// A probe that only counts instructions may turn to estimates. Then nothing is overlaid, and every tier keeps a rough
// count.
//
// When an event fires, the frame that it is about is on top of the stack. No event fires during another.
#pragma once

#include "vm/stack/result.h"

namespace weft {

struct Code;

// The registers of the top frame that hold the arguments or the results.
struct Transfer {
  uint32_t first, count;
};

class Probe {
 public:
  virtual ~Probe() = default;

  virtual Result<void> on_call(Thread& thread, Transfer arguments) = 0;
  virtual Result<void> on_return(Thread& thread, Transfer results) = 0;
  // Before each instruction but the first, Enter. `previous` is the one that this frame ran last, so 0 at its start.
  virtual Result<void> on_instruction(Thread& thread, const Code& code, uint32_t index, uint32_t previous) = 0;
  // A probe that takes estimates gets only this event, when Runtime::work_until_probe has run out. It must add to that.
  virtual Result<void> on_work_done(Thread& thread) = 0;

  bool takes_estimates = false;
};

}  // namespace weft
