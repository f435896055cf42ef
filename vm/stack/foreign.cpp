#include "vm/stack/foreign.h"

#include "gc/poison.h"
#include "vm/stack/switching.h"

namespace weft {
namespace {

constexpr size_t kForeignHeadroom = size_t{512} << 10;  // Left to the foreign code that is waiting on the fiber.

void run_visit(boost::context::detail::transfer_t from) {
  (*static_cast<const std::function<void()>*>(from.data))();
  switching::jump_fcontext(from.fctx, nullptr);
}

}  // namespace

void run_on_fiber(Thread& thread, const std::function<void()>& body) {
  void* bottom = thread.fiber.values;
  if (thread.top.kind != FrameKind::FiberBase) {
    const void* waiting = thread.builtin_frame;
    if (const Stack* side = thread.fiber.side_stack; side != nullptr && !side->holds(waiting)) waiting = side->values;
    bottom = static_cast<char*>(const_cast<void*>(waiting)) - kForeignHeadroom;
  }
  Thread* outer = running_thread;
  set_running_thread(&thread);
  switching::make_current(thread);
  void* context = boost::context::detail::make_fcontext(bottom, Stack::kSlack, run_visit);
  unpoison_stack(switching::jump_fcontext(context, const_cast<std::function<void()>*>(&body)).fctx, bottom);
  set_running_thread(outer);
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
