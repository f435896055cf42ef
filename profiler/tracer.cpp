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
  Tracer(Runtime& runtime, std::vector<std::unique_ptr<Listener>> listeners)
      : Recorder(runtime, std::move(listeners), true) {}

  std::string stop() override {
    charge();
    profile_.overhead += profile_.tree.subtract_overhead(Tracer(runtime_, {}).measure_event());
    for (const Node* node : inlined_) note_tier(*node, Tier::Optimized, 2);
    return Recorder::stop();
  }

  bool on_enter(const CallEvent& event) override {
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
    push(node, event.frame, is_wrapped || !event.is_inlined);
    return !is_wrapped;
  }

  void on_exit(const void* frame, bool threw) override {
    charge();
    while (top().address >= frame) pop(threw);
  }

  void on_switch(Thread& thread) override {
    if (track_ != nullptr) charge();
    if (select_track(thread)) seed(thread);
  }

  void on_sample(Thread&, const Builtin*) override {}

 private:
  void time_span(Span span, bool begins) override {
    charge();
    if (!begins) return end_span();
    node_for(span).calls++;
    push(node_for(span), top().address);
  }

  void part_with(const Executable& executable, ProfiledFunction& function) override {
    if (executable.is_script() && runtime_.jit)
      function.by_tier[static_cast<size_t>(runtime_.jit->tier_of(static_cast<const Code&>(executable)))]++;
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

std::unique_ptr<Recorder> make_tracer(Runtime& runtime, std::vector<std::unique_ptr<Listener>> listeners) {
  return std::make_unique<Tracer>(runtime, std::move(listeners));
}

}  // namespace weft::profiler
