#include "debugger/engine/catching.h"

#include "vm/stack/call.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

using Fate = Inspector::Fate;

Fate fate_in(const Thread& thread, Frame& frame, bool is_thrower) {
  const Inspector& inspector = language_of(thread, frame).inspector();
  std::optional<uint32_t> index = frame.instruction();
  if (!index) return !is_thrower && inspector.catches_errors(frame.name()) ? Fate::Caught : Fate::Unknown;
  return frame.reason() == CallReason::Finalizer ? Fate::Caught : inspector.fate_in_script(frame, *index);
}

}  // namespace

bool will_be_caught(Thread& thread) {
  bool is_thrower = true;
  for (Thread* each = &thread; each != nullptr; each = each->resumer) {
    const Catcher* catcher = each->fiber.find(each->catcher);
    for (StackWalker walker(*each); !walker.done(); walker.advance()) {
      for (; catcher != nullptr && !walker.frame().is_above(catcher->frame);
           catcher = each->fiber.find(catcher->previous)) {
        if (Value receiver = catcher->receiver; !receiver.is_nil())
          return thread.runtime->language_of(receiver).inspector().fate_in_receiver(receiver) == Fate::Caught;
      }
      Fate fate = fate_in(thread, walker.frame(), std::exchange(is_thrower, false));
      if (fate != Fate::Unknown) return fate == Fate::Caught;
    }
  }
  return false;
}

Inspector::Thrower find_thrower(Thread& thread) {
  StackWalker walker(thread);
  if (walker.done()) return Inspector::Thrower::Runtime;
  return language_of(thread, walker.frame()).inspector().thrower_of(walker.frame());
}

}  // namespace weft::debugger
