// The sampler of time. A timer's signal notes the processor's address. In the interpreter, the register that holds the
// current instruction says where the script is.
#include <algorithm>

#include "profiler/sample_timers.h"
#include "profiler/stack_sampler.h"
#include "vm/bytecode/code.h"
#include "vm/stack/foreign_wait.h"
#include "vm/stack/x86_64/interrupted.h"

namespace weft::profiler {
namespace {

// A step of find_code's search takes about a tenth of a microsecond, since it misses the cache.
constexpr uint64_t kFreeSearchSteps = 20'000, kSearchStepsPerSample = 40;

// Each signal costs some tens of microseconds, and a long run has samples to spare. A sample weighs the time since the
// last.
std::chrono::microseconds interval_after(uint64_t samples) {
  constexpr uint64_t kSamplesPerStep = 200, kMostSteps = 4;
  return sample_timers::kFirstInterval * static_cast<int>(1 + std::min(samples / kSamplesPerStep, kMostSteps));
}

bool holds(const Code& code, const Instruction* instruction) {
  return instruction >= code.instructions && instruction < code.instructions + code.instruction_count;
}

class Sampler final : public StackSampler {
 public:
  Sampler(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest)
      : StackSampler(runtime, std::move(recording), is_guest) {}

  void on_sample(Thread& thread, const Builtin* returned) override {
    is_busy_ = true;
    is_sample_due = false;
    size_t count = std::min(signal_count_.exchange(0), signals_.size());
    if (Access access(*this); access && count != 0) {
      walk(thread, returned);
      Ticks earlier = std::exchange(uncharged_, 0) / count, elapsed = peek_elapsed() / count;
      for (const Signal& signal : std::span(signals_).first(count)) record(signal, earlier, elapsed);
    }
    sample_timers::set_interval_for_this_thread(interval_after(profile_.samples));
    is_busy_ = false;
  }

 private:
  struct Signal {
    const void* address;
    const Instruction* instruction;
    const void* top_of_stack;
    NativeCallers callers;
  };

  // A program that is still waiting has come to no poll since its last signal.
  void on_detach() override {
    if (running_thread == runtime_.current_thread) on_sample(*running_thread, nullptr);
  }

  void settle_time() override { uncharged_ += take_elapsed(); }
  void on_resume() override { sample_timers::start_for_this_thread(on_signal, sample_timers::Counting::WallTime); }

  // A span is timed exactly. The time before it waits for the next sample.
  void time_span(Span span, bool begins) override {
    is_busy_ = begins;
    if (begins) {
      // The coroutine of the last sample may die in this very collection, and its track with it.
      select_track(*runtime_.current_thread);
      settle_time();
      return push(node_for(span));
    }
    charge(take_elapsed());
    end_span();
  }

  void part_with(const Executable& executable, ProfiledFunction&) override {
    if (executable.is_script()) profiled_code_.erase(static_cast<const Code&>(executable).instructions);
  }

  static void on_signal(int, siginfo_t* details, void* context) {
    if (details->si_code != SI_TIMER) return;
    if (running_thread == nullptr && is_in_wait(context)) return leave_in_peace(context);
    ProfileProbe* probe = running_thread != nullptr ? running_thread->runtime->profile_probe : nullptr;
    if (probe == nullptr || !static_cast<Recorder*>(probe)->uses(Method::Sampling)) return;
    auto& sampler = *static_cast<Sampler*>(probe);
    if (sampler.is_busy_ || !sampler.is_timing()) return;
    auto interrupted = machine::Interrupted::from(context);
    sampler.signals_[sampler.signal_count_++ % sampler.signals_.size()] = {
        interrupted.address, static_cast<const Instruction*>(interrupted.third_argument), interrupted.top_of_stack(),
        find_native_callers(interrupted.stack_pointer, interrupted.frame_pointer)};
    sampler.ask_for_sample();
    if (thread_in_foreign_wait(context) != nullptr) leave_in_peace(context);
  }

  // A host or a C module may not expect EINTR, so its call is made again. That may start a timeout anew, so no signal
  // may follow.
  static void leave_in_peace(void* context) {
    sample_timers::pause_for_this_thread();
    resume_wait(context);
  }

  // `earlier` only counts towards the totals, since a timeline has already moved past that time.
  void record(const Signal& signal, Ticks earlier, Ticks elapsed) {
    std::vector<CodePlace> places = runtime_.jit ? runtime_.jit->places_at(signal.address) : std::vector<CodePlace>();
    if (places.empty()) places = interpreted_place(signal.instruction);
    if (places.empty()) places = places_of({&signal.top_of_stack, 1});
    if (places.empty()) places = places_of(signal.callers);
    show(places);
    top().node->self += earlier;
    advance(elapsed);
    note_lines_and_tiers(earlier + elapsed);
    if (const Code* code = places.empty() ? nullptr : places.back().code; knows(code))
      profiled_code_[code->instructions] = code;
  }

  // The register may hold anything, so it counts only if it points into live code.
  std::vector<CodePlace> interpreted_place(const Instruction* instruction) {
    const SampledFrame* innermost = innermost_walked();
    if (innermost == nullptr || innermost->code() == nullptr || innermost->tier == Tier::Optimized) return {};
    const Code* code = innermost->code();
    if (!holds(*code, instruction)) code = find_code(instruction);
    if (code == nullptr) return {};
    return {{code, code->index_of(instruction), code->baseline != nullptr ? Tier::Baseline : Tier::Interpreter}};
  }

  // A search of all functions waits until enough samples have passed to pay for the last one. Otherwise, in a huge
  // program, it would take longer than the interval.
  const Code* find_code(const Instruction* instruction) {
    if (auto after = profiled_code_.upper_bound(instruction); after != profiled_code_.begin()) {
      if (const Code* before = std::prev(after)->second; holds(*before, instruction)) return before;
    }
    if (kFreeSearchSteps + profile_.samples * kSearchStepsPerSample < search_steps_) return nullptr;
    const Code* code = runtime_.first_code;
    for (; code != nullptr && !holds(*code, instruction); code = code->next) search_steps_++;
    return code;
  }

  // A loop that has no poll, or a built-in, may last for many signals.
  std::array<Signal, 16> signals_{};
  std::atomic<size_t> signal_count_ = 0;
  std::atomic<bool> is_busy_ = false;  // With a sample or a span, so a signal is ignored.
  Ticks uncharged_ = 0;
  std::map<const Instruction*, const Code*> profiled_code_;  // By first instruction.
  uint64_t search_steps_ = 0;
};

}  // namespace

std::unique_ptr<Recorder> make_sampler(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest) {
  return std::make_unique<Sampler>(runtime, std::move(recording), is_guest);
}

}  // namespace weft::profiler
