// The probe for profilers. It observes every thread, and leaves the compilers on.
//
// While calls are traced, each function's entry is a wrapper that reports the call and its end, however it ends; and
// optimized code reports the calls that it has inlined. Unused, it costs a script's calls nothing.
#pragma once

#include <atomic>

#include "vm/stack/runtime.h"

// Marks a function that runs only to report a call. Such functions share a section, so that the tracer can recognize
// its own overhead by the address at which a signal arrives.
#define WEFT_TRACING [[gnu::section("weft_tracing")]]

namespace weft {

struct Builtin;

// A frame is known by an address, which is higher for each callee and the same after a tail call.
struct CallEvent {
  const Executable* callee;
  const void* frame;
  const void* caller;  // At or above the address of the frame that calls, and below any callee's.
  bool is_inlined;
  bool is_resumed = false;  // A generator or an async function goes on, which is no new call.
};

enum class Span : uint8_t { Collection, Compilation };

class ProfileProbe {
 public:
  // Returns false for a tail call, whose frame's end is already going to be reported. An inlined built-in has finished
  // by now, and no end is reported for it.
  virtual bool on_enter(const CallEvent& event) = 0;
  virtual void on_exit(const void* frame, bool threw) = 0;  // Frames above it have ended too.
  virtual void on_switch(Thread& thread) = 0;
  virtual void on_thread_end(Thread& thread) = 0;  // It may come inside a collection.
  virtual void on_span(Span span, bool begins) = 0;
  virtual void on_hold(bool begins) = 0;  // Stops the clock while a debugger holds the runtime, or it is not running.
  // A sample is due. `returned` is a built-in that the top frame called and that has just returned, or null.
  virtual void on_sample(Thread& thread, const Builtin* returned) = 0;

  const bool traces_calls;
  std::atomic<bool> is_sample_due = false;  // Set it, and then trip the poll word.

 protected:
  explicit ProfileProbe(bool traces_calls) : traces_calls(traces_calls) {}
  ~ProfileProbe() = default;
};

void attach_profile_probe(Runtime& runtime, ProfileProbe* probe);  // Null detaches.

WEFT_INLINE bool report_enter(Thread& thread, Value* arguments, const Executable& callee, bool is_resumed = false) {
  return thread.runtime->profile_probe->on_enter(
      {&callee, arguments, FrameHeader::of(arguments).caller.base, false, is_resumed});
}

// The callee may have stopped the profiler.
WEFT_INLINE Returned report_exit(Thread& thread, Value* arguments, Returned returned) {
  if (thread.runtime->traces_calls) thread.runtime->profile_probe->on_exit(arguments, returned.threw());
  return returned;
}

// Runs the frame at `arguments` by `entry`, and reports it as a call of `callee`.
Returned run_traced(Thread& thread, Value* arguments, const Executable& callee, Entry entry, uintptr_t word,
                    Executable* executable, bool is_resumed = false);

// Takes a sample that is due, and credits it to the caller. For a frame that has not begun, or has ended.
void sample_caller(Thread& thread, Value* arguments, const Builtin* returned = nullptr);

// Takes a sample that is due, before the stack stops showing where the time went. Thread::top must be right.
void sample_if_due(Thread& thread);

class ProfiledSpan {
 public:
  ProfiledSpan(ProfileProbe* probe, Span span) : probe_(probe), span_(span) {
    if (probe_ != nullptr) probe_->on_span(span_, true);
  }
  ProfiledSpan(const ProfiledSpan&) = delete;
  ProfiledSpan& operator=(const ProfiledSpan&) = delete;
  ~ProfiledSpan() {
    if (probe_ != nullptr) probe_->on_span(span_, false);
  }

 private:
  ProfileProbe* probe_;
  Span span_;
};

}  // namespace weft
