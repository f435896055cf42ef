// The method tracer: every call is an enter and an exit, so counts are exact in every tier.
#include <algorithm>
#include <ranges>

#include "profiler/overhead.h"
#include "profiler/recorder.h"
#include "profiler/sample_timers.h"
#include "vm/bytecode/code.h"
#include "vm/stack/builtin.h"
#include "vm/stack/inspection/inspector.h"
#include "vm/stack/walker.h"
#include "vm/stack/x86_64/interrupted.h"

namespace weft::profiler {

// The linker's names for the bounds of what is marked WEFT_TRACING.
extern const char kTracingBegin[] asm("__start_weft_tracing");
extern const char kTracingEnd[] asm("__stop_weft_tracing");

namespace {

// A stretch is the time between two events. This limit is well above what handling a signal takes.
constexpr Ticks kLongStretch = 500'000;

class Tracer final : public Recorder {
 public:
  Tracer(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest)
      : Recorder(runtime, std::move(recording), is_guest, true) {}

  WEFT_TRACING bool on_enter(const CallEvent& event) override {
    Access access(*this);
    if (!access) return true;
    charge();
    bool is_wrapped = false;
    while (top().address >= event.frame || (top().is_seeded && top().address > event.caller)) [[unlikely]] {
      is_wrapped = top().is_wrapped && top().address == event.frame;
      pop(false);
    }
    if (track_->frames.size() == 1) [[unlikely]]
      push_awaiters(event.frame);
    Node& node = node_for(*event.callee);
    node.calls += !event.is_resumed;
    if (event.is_inlined && !std::exchange(node.was_inlined, true)) [[unlikely]]
      inlined_.push_back(&node);
    if (is_guest()) [[unlikely]]  // It may be finished from another system thread, which cannot ask then.
      note_present_tier(*event.callee, profile_.tree.functions[node.function]);
    push(node, event.frame, is_wrapped || !event.is_inlined);
    // An inlined built-in ends at once, and its time goes to its caller, where a sampler would find it too.
    if (event.is_inlined && !event.callee->is_script()) pop(false);
    return !is_wrapped;
  }

  WEFT_TRACING void on_exit(const void* frame, bool threw) override {
    Access access(*this);
    if (!access) return;
    charge();
    while (top().address >= frame) pop(threw);
  }

  WEFT_TRACING void on_switch(Thread& thread) override {
    Access access(*this);
    if (!access) return;
    if (track_ != nullptr) charge();
    if (select_track(thread)) seed(thread);
  }

  void on_sample(Thread&, const Builtin*) override {}

 private:
  enum class Glimpse : uint8_t { None, OfProgram, OfTracer };

  void settle_time() override { charge(); }
  void on_resume() override { sample_timers::start_for_this_thread(on_signal, sample_timers::Counting::ProcessorTime); }

  static void on_signal(int, siginfo_t* details, void* context) {
    ProfileProbe* probe = running_thread != nullptr ? running_thread->runtime->profile_probe : nullptr;
    if (details->si_code != SI_TIMER || probe == nullptr || !probe->traces_calls) return;
    auto& tracer = *static_cast<Tracer*>(probe);
    const void* address = machine::Interrupted::from(context).address;
    bool is_in_tracer = address >= kTracingBegin && address < kTracingEnd;
    if (tracer.is_timing()) tracer.glimpse_ = is_in_tracer ? Glimpse::OfTracer : Glimpse::OfProgram;
  }

  WEFT_INLINE void charge() {
    Ticks elapsed = take_elapsed();
    Recorder::charge(elapsed);
    top().node->events++;
    if (elapsed > kLongStretch || glimpse_.load(std::memory_order_relaxed) != Glimpse::None) [[unlikely]]
      look_at_stretch(elapsed);
  }

  // The tracer's own work is never long. So if a long stretch was glimpsed inside the tracer, the system had given the
  // processor to something else.
  [[gnu::noinline]] void look_at_stretch(Ticks elapsed) {
    Glimpse glimpse = glimpse_.exchange(Glimpse::None);
    bool was_in_tracer = glimpse == Glimpse::OfTracer;
    Node& node = *top().node;
    if (elapsed <= kLongStretch) return overhead_.note_glimpse(node.function, was_in_tracer);
    (was_in_tracer ? profile_.overhead : node.in_long_stretches) += elapsed;
    ProfiledFunction& function = profile_.tree.functions[node.function];
    if (glimpse == Glimpse::None && !function.file.empty()) function.off_processor += elapsed;  // A script cannot wait.
    if (!was_in_tracer) return;
    node.self -= elapsed;
    function.overhead += elapsed;
  }

  // Awaiters get the address of the frame that they wait for, so that they are popped with it.
  [[gnu::noinline]] void push_awaiters(const void* address) {
    if (!runtime_.current_thread->is_main()) return;
    Untimed untimed(*this);
    std::vector<Inspector::Awaiter> awaiters = awaiters_of(*runtime_.current_thread, kMaxAwaiters);
    for (const Inspector::Awaiter& awaiter : awaiters | std::views::reverse)
      push_awaiter(node_for(*awaiter.code), address);
  }

  void conclude() override {
    static const double least_per_event = Tracer(runtime_, nullptr, false).measure_event();
    profile_.overhead += profile_.tree.subtract_overhead(overhead_.ticks_per_event(profile_.tree, least_per_event));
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

  // Pushes the frames that began before the tracing did. The VM will not report their ends, so each is popped when a
  // later event shows that it is gone.
  void seed(Thread& thread) {
    std::vector<std::pair<const Executable*, const void*>> frames;
    for (StackWalker walker(thread); !walker.done(); walker.advance()) {
      const Frame& frame = walker.frame();
      if (frame.code() != nullptr) frames.emplace_back(frame.code(), frame.address());
      // A built-in on top is the one that starts the profile or switches, but a C function may be where a server waits.
      bool is_shown = !frames.empty() || frame.kind() == FrameKind::Foreign;
      if (frame.code() == nullptr && is_shown && !frame.name().empty())
        frames.emplace_back(frame.function().executable, frame.address());
    }
    for (auto [executable, address] : frames | std::views::reverse)
      push(node_for(*executable), address, /*is_wrapped=*/false, /*is_seeded=*/true);
  }

  // Measures an event's cost as the fastest of several rounds, on a tracer that is then thrown away.
  double measure_event() {
    static constexpr Builtin kCallee("", nullptr);
    constexpr int kRounds = 8, kCalls = 250;
    select_track(*runtime_.main_thread);
    push(node_for(kCallee));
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
  std::atomic<Glimpse> glimpse_ = Glimpse::None;  // In the present stretch.
  Overhead overhead_;
};

}  // namespace

std::unique_ptr<Recorder> make_tracer(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest) {
  return std::make_unique<Tracer>(runtime, std::move(recording), is_guest);
}

}  // namespace weft::profiler
