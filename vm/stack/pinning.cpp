#include "vm/stack/pinning.h"

#include "vm/stack/runtime.h"
#include "vm/stack/x86_64/machine.h"

namespace weft {
namespace {

struct PinnedCall {
  Thread& thread;
  void (*body)(void*);
  void* context;
};

void run_call(void* argument) {
  PinnedCall call = *static_cast<PinnedCall*>(argument);
  call.body(call.context);
  call.thread.move_in();
}

}  // namespace

bool run_on_side_stack(Thread& thread, void (*body)(void*), void* context) {
  WEFT_ASSERT(&thread == running_thread && !thread.fiber.is_displaced);
  Runtime& runtime = *thread.runtime;
  Stack* side = runtime.stacks.take();
  if (side == nullptr) return false;
  // So that the side stack cannot grow far before the heap is told.
  if (thread.fiber.reach > Stack::kShallowLimit) thread.shorten_reach(thread.first_free_slot());
  side->occupant = &thread;
  thread.fiber.side_stack = side;
  uintptr_t frames_begin = machine::stack_pointer() - sizeof(machine::FrameLink);  // With that of the call below.
  thread.fiber.detour = frames_begin - reinterpret_cast<uintptr_t>(side->values);
  runtime.arm_poll(thread);
  PinnedCall call{thread, body, context};
  machine::weft_call_on_stack(&call, run_call, side->values);
  thread.leave_side_stack();
  runtime.arm_poll(thread);
  return true;
}

}  // namespace weft
