// The method tracer: every call is an enter and an exit, so counts are exact in every tier.
#include <algorithm>
#include <ranges>

#include "profiler/recorder.h"
#include "vm/bytecode/code.h"
#include "vm/stack/builtin.h"
#include "vm/stack/walker.h"

namespace weft::profiler {
namespace {

class Tracer final : public Recorder {
 public:
  Tracer(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest)
      : Recorder(runtime, std::move(recording), is_guest, true) {}

  bool on_enter(const CallEvent& event) override {
    Access access(*this);
    if (!access) return true;
    charge();
    bool is_wrapped = false;
    while (top().address >= event.frame || (top().is_seeded && top().address > event.caller)) [[unlikely]] {
      is_wrapped = top().is_wrapped && top().address == event.frame;
      pop(false);
    }
    top().node->calls_made++;
    Node& node = node_for(*event.callee);
    node.calls += !event.is_resumed;
    if (event.is_inlined && !std::exchange(node.was_inlined, true)) [[unlikely]]
      inlined_.push_back(&node);
    if (is_guest()) [[unlikely]]  // It may be finished from another system thread, which cannot ask then.
      note_present_tier(*event.callee, profile_.tree.functions[node.function]);
    push(node, event.frame, is_wrapped || !event.is_inlined);
    return !is_wrapped;
  }

  void on_exit(const void* frame, bool threw) override {
    Access access(*this);
    if (!access) return;
    charge();
    while (top().address >= frame) pop(threw);
  }

  void on_switch(Thread& thread) override {
    Access access(*this);
    if (!access) return;
    if (track_ != nullptr) charge();
    if (select_track(thread)) seed(thread);
  }

  void on_sample(Thread&, const Builtin*) override {}

 private:
  void settle_time() override { charge(); }

  void conclude() override {
    static const double ticks_per_event = Tracer(runtime_, nullptr, false).measure_event();
    profile_.overhead += profile_.tree.subtract_overhead(ticks_per_event);
    for (const Node* node : inlined_) note_tier(*node, Tier::Optimized, 2);
  }

  void time_span(Span span, bool begins) override {
    charge();
    if (!begins) return end_span();
    node_for(span).calls++;
    push(node_for(span), top().address);
  }

  void part_with(const Executable& executable, ProfiledFunction& function) override {
    note_present_tier(executable, function);
  }

  void note_present_tier(const Executable& executable, ProfiledFunction& function) const {
    if (!executable.is_script() || !runtime_.jit) return;
    function.by_tier = {};
    function.by_tier[static_cast<size_t>(runtime_.jit->tier_of(static_cast<const Code&>(executable)))] = 1;
  }

  // No end is reported for these. Each goes when a later event shows that it must have.
  void seed(Thread& thread) {
    std::vector<std::pair<const Executable*, const void*>> frames;
    for (StackWalker walker(thread); !walker.done(); walker.advance()) {
      const Frame& frame = walker.frame();
      if (frame.code() != nullptr) frames.emplace_back(frame.code(), frame.address());
      if (frame.code() == nullptr && !frames.empty() && !frame.name().empty())
        frames.emplace_back(frame.function().executable, frame.address());
    }
    for (auto [executable, address] : frames | std::views::reverse)
      push(node_for(*executable), address, /*is_wrapped=*/false, /*is_seeded=*/true);
  }

  // The least of several rounds, on a tracer that is then thrown away.
  double measure_event() {
    static constexpr Builtin kCallee("", nullptr);
    constexpr int kRounds = 8, kCalls = 250;
    select_track(*runtime_.main_thread);
    ProfileProbe* volatile probe = this;
    Ticks least = UINT64_MAX;
    for (int round = 0; round < kRounds; round++) {
      Ticks before = read_counter();
      for (int call = 0; call < kCalls; call++) {
        probe->on_enter({&kCallee, this, nullptr, false});
        probe->on_exit(this, false);
      }
      least = std::min(least, read_counter() - before);
    }
    return static_cast<double>(least) / (2 * kCalls);
  }

  std::vector<const Node*> inlined_;
};

}  // namespace

std::unique_ptr<Recorder> make_tracer(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest) {
  return std::make_unique<Tracer>(runtime, std::move(recording), is_guest);
}

}  // namespace weft::profiler
