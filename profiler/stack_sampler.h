// What the samplers of time and of allocations share. Either is told of something at a moment when the stack cannot be
// walked. It notes where the processor is, and asks for a poll.
//
// By then the innermost function may have returned. The noted address supplies it again, with all that was inlined in
// it, wherever that lies in compiled code.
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
  // Where the innermost optimized caller stood. Nothing if the walk has found it there still, and so knows better.
  std::vector<CodePlace> places_of(std::span<const void* const> return_addresses) const;
  // Brings the shadow stack to what was walked, with these places for its end. Gives the frames, outermost first.
  std::span<const SampledFrame> show(const std::vector<CodePlace>& places);
  void note_lines_and_tiers(Ticks weight);  // Of what was shown last.

 private:
  void add_awaiters(Thread& thread);
  void graft(const std::vector<CodePlace>& places);

  std::vector<SampledFrame> walked_, shown_;  // Outermost first.
};

}  // namespace weft::profiler
