// What the samplers of time and of allocations share. Both learn of an event at a moment when the stack cannot be
// walked. So they note the processor's address, ask for a poll, and walk the stack at the poll.
//
// By then the innermost function may have returned. If the noted address is in compiled code, it identifies that
// function, and any that were inlined there.
#pragma once

#include <span>

#include "profiler/recorder.h"
#include "vm/stack/native_callers.h"

namespace weft::profiler {

class StackSampler : public Recorder {
 public:
  bool on_enter(const CallEvent&) final { return false; }
  void on_exit(const void*, bool) final {}
  void on_switch(Thread&) final {}

 protected:
  struct SampledFrame {
    const Code* code() const;  // Null for a built-in.

    const Executable* executable;
    uint32_t instruction = 0;
    Tier tier = Tier::Interpreter;
    bool is_inlined = false;
    const Safepoint* safepoint = nullptr;
  };

  StackSampler(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest);

  void ask_for_sample();  // Safe in a signal handler.
  void walk(Thread& thread, const Builtin* returned);
  const SampledFrame* innermost_walked() const { return walked_.empty() ? nullptr : &walked_.back(); }
  // The places of the innermost optimized caller among these addresses. Empty if the walk found that caller still at
  // the same call, since the walk is then more exact.
  std::vector<CodePlace> places_of(std::span<const void* const> return_addresses) const;
  // Makes the shadow stack match the walked frames, with `places` as the innermost. Gives the frames, outermost first.
  std::span<const SampledFrame> show(const std::vector<CodePlace>& places);
  void note_lines_and_tiers(Ticks weight);  // Of what was shown last.

 private:
  void add_awaiters(Thread& thread);
  void graft(const std::vector<CodePlace>& places);

  std::vector<SampledFrame> walked_, shown_;  // Outermost first.
};

}  // namespace weft::profiler
