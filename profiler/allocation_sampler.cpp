// The sampler of allocations. The heap picks cells and follows them; this finds the stack and the line of each.
#include "gc/allocation_sampler.h"

#include <set>

#include "profiler/stack_sampler.h"
#include "vm/stack/inspection/inspector.h"

namespace weft::profiler {
namespace {

class AllocationSampler final : public StackSampler, gc::AllocationSampler {
 public:
  AllocationSampler(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest)
      : StackSampler(runtime, std::move(recording), is_guest) {}

  void on_sample(Thread& thread, const Builtin* returned) override {
    if (Access access(*this); access) return record_picks(thread, returned);
    is_sample_due = false;
    picks_.clear();
  }

 private:
  struct Pick {
    const void* cell;
    size_t bytes;
    NativeCallers callers;
  };
  using Site = std::pair<Node*, AllocatedBytes*>;

  void on_attach() override { runtime_.heap.sample_allocations(this); }

  // Only a full collection can tell what is alive. A runtime that is being closed keeps what it had at its last one.
  void on_detach() override {
    if (!is_finished() && running_thread == runtime_.current_thread) runtime_.collect_now(gc::Collection::Full);
    runtime_.heap.sample_allocations(nullptr);
  }

  void settle_time() override {}
  void part_with(const Executable&, ProfiledFunction&) override {}

  void time_span(Span span, bool begins) override {
    if (span == Span::Collection && begins) record_picks(*runtime_.current_thread, nullptr);
  }

  void on_pick(const void* cell, size_t bytes) override {
    picks_.push_back({cell, bytes, find_native_callers(__builtin_frame_address(0), __builtin_frame_address(0))});
    ask_for_sample();
  }

  void on_death(size_t bytes, const void* site) override {
    Access access(*this);
    if (!access) return;
    auto [node, line] = *static_cast<const Site*>(site);
    node->alive -= bytes;
    line->alive -= bytes;
  }

  void record_picks(Thread& thread, const Builtin* returned) {
    is_sample_due = false;
    if (picks_.empty()) return;
    walk(thread, returned);
    for (const Pick& pick : picks_) {
      std::span<const SampledFrame> frames = show(places_of(pick.callers));
      advance(pick.bytes);
      note_lines_and_tiers(pick.bytes);
      Site site{frames.empty() ? &runtime_node("(outside scripts)") : top().node,
                &profile_.allocations[line_among(frames)]};
      site.first->alive += pick.bytes;
      site.second->alive += pick.bytes;
      site.second->all += pick.bytes;
      follow(pick.cell, pick.bytes, &*sites_.insert(site).first);
    }
    picks_.clear();
  }

  AllocatingLine line_among(std::span<const SampledFrame> frames) const {
    auto name_at = [&](size_t index) {
      return index < frames.size() ? profile_.tree.function_of(*track_->frames[index + 1].node).name : "";
    };
    for (size_t index = frames.size(); index-- > 0;) {
      const Code* code = frames[index].code();
      if (code != nullptr && !inspector_of(*code).is_hosts_own(*code))
        return {line_of(*code, frames[index].instruction), name_at(index), name_at(index + 1)};
    }
    return {.function = "(outside scripts)"};
  }

  std::vector<Pick> picks_;  // Since the last sample.
  std::set<Site> sites_;
};

}  // namespace

std::unique_ptr<Recorder> make_allocation_sampler(Runtime& runtime, std::shared_ptr<Recording> recording,
                                                  bool is_guest) {
  return std::make_unique<AllocationSampler>(runtime, std::move(recording), is_guest);
}

}  // namespace weft::profiler
