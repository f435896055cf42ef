#include "vm/stack/scanned_call.h"

#include "vm/stack/call.h"
#include "vm/stack/x86_64/machine.h"

namespace weft {
namespace {

// Its owner must have saved every callee-saved register in its frame.
class ScannedFrames {
 public:
  WEFT_INLINE explicit ScannedFrames(Thread& thread)
      : thread_(thread),
        no_yield_(thread),
        range_{thread.native_ranges, std::bit_cast<void*>(machine::stack_pointer()), outer_end(thread)} {
    thread.native_ranges = &range_;
  }
  ScannedFrames(const ScannedFrames&) = delete;
  ScannedFrames& operator=(const ScannedFrames&) = delete;
  ~ScannedFrames() { thread_.native_ranges = range_.previous; }

 private:
  // Nothing records where a slow path's machine frames begin, so this takes all that no range covers yet.
  static const void* outer_end(const Thread& thread) {
    if (thread.top.kind == FrameKind::Builtin) return thread.builtin_frame;
    return thread.native_ranges ? thread.native_ranges->begin : thread.fiber.values;
  }

  Thread& thread_;
  NoYieldScope no_yield_;
  NativeRange range_;
};

WEFT_INLINE Returned enter(Thread& thread, Function& callee, Value* call_base, uint32_t count) {
  WEFT_ASSERT(thread.may_run_script());
  const void* builtin_frame = thread.builtin_frame;
  FrameHeader& header = FrameHeader::of(call_base + kHeaderSlots);
  header.caller.set(thread.top.base, Link::site(thread.top.kind, thread.top.position));
  header.function = &callee;
  Returned returned = callee.executable->entry(&thread, call_base + kHeaderSlots, count, callee.executable);
  // From the header, since our caller may have been deoptimized meanwhile.
  thread.top.set(header.caller.base, Link::site(header.caller.kind, header.caller.position));
  thread.builtin_frame = builtin_frame;
  return returned;
}

}  // namespace

Function* top_function(const Thread& thread) {
  return thread.top.kind == FrameKind::FiberBase ? nullptr
                                                 : FrameHeader::of(thread.fiber.find(thread.top.base)).function;
}

Returned call_from_top(Thread& thread, Function& callee, Value* call_base, uint32_t count) {
  return enter(thread, callee, call_base, count);
}

[[gnu::noinline]] Returned call_scanned(Thread& thread, Function& callee, Value* call_base, uint32_t count) {
  ScannedFrames frames(thread);
  return enter(thread, callee, call_base, count);
}

[[gnu::noinline]] void run_scanned(Thread& thread, void (*body)(void*), void* context) {
  __builtin_unwind_init();
  ScannedFrames frames(thread);
  body(context);
}

}  // namespace weft
