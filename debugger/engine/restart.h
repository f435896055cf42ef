// Whether a frame can be entered again, and with what.
#pragma once

#include "debugger/engine/expected.h"
#include "debugger/engine/frames.h"

namespace weft::debugger {

struct Restart {
  FrameHandle frame;
  std::vector<Value> arguments;
  bool has_original_arguments = false;
};

// `own` is the Catcher of the stop itself, which will be gone by the time that frames are dropped.
Expected<Restart> plan_restart(Thread& running, FrameHandle handle, const Catcher& own);

}  // namespace weft::debugger
