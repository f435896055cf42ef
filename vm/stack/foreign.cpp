#include "vm/stack/foreign.h"

#include "vm/stack/switching.h"

namespace weft {
namespace {

constexpr size_t kForeignHeadroom = size_t{512} << 10;  // Left to the foreign code that is waiting on the fiber.

void run_borrowed(switching::transfer_t from) {
  switching::arrive(from);
  Thread& thread = *running_thread;
  thread.non_yieldable++;
  (*static_cast<const std::function<void()>*>(std::exchange(thread.body, {}).as_pointer()))();
  thread.non_yieldable--;
  switching::switch_back(thread, Thread::Status::Finished);
}

}  // namespace

void visit_fiber(Thread& thread, void (*body)(void*), void* context) {
  void* bottom = thread.fiber.values;
  if (thread.top.kind != FrameKind::FiberBase) {
    const void* waiting = thread.builtin_frame;
    if (const Stack* side = thread.fiber.side_stack; side != nullptr && !side->holds(waiting)) waiting = side->values;
    bottom = static_cast<char*>(const_cast<void*>(waiting)) - kForeignHeadroom;
  }
  Thread* outer = running_thread != nullptr && is_on_stack_of(*running_thread) ? running_thread : nullptr;
  set_running_thread(&thread);
  switching::make_current(thread);
  machine::weft_call_on_stack(context, body, __builtin_align_down(bottom, alignof(std::max_align_t)));
  set_running_thread(outer);
}

void borrow_thread(Thread& current, Thread& idle, const std::function<void()>& body) {
  WEFT_ASSERT(idle.status == Thread::Status::Finished && !idle.has_frames());
  idle.body = Value::pointer(&body);
  idle.passed = {};
  switching::switch_to(current, idle, run_borrowed);
}

WEFT_CONVENTION Returned enter_foreign(Thread* thread, Value* arguments, uintptr_t count, Executable* executable) {
  [[clang::musttail]] return static_cast<ForeignBuiltin*>(executable)->inlined(thread, arguments, count, executable);
}

void open_frame(Thread& thread, Function& builtin) {
  Value* base = thread.first_free_slot() + kHeaderSlots;
  FrameHeader& header = FrameHeader::of(base);
  header.caller.set(thread.top.base, Link::site(thread.top.kind, thread.top.position));
  header.function = &builtin;
  thread.top.set(base, Link::site(FrameKind::Builtin, 0));
}

}  // namespace weft
