// The sampler. A timer's signal notes where the processor is and asks for a poll, at which the stack can be walked.
//
// Polls come only at entries and back-edges, so the stack alone would never show a function without a loop. The noted
// address supplies the innermost frames, inlined ones included, wherever it lies in compiled code. In the interpreter,
// the register with the current instruction does.
#include <algorithm>

#include "profiler/recorder.h"
#include "profiler/sample_timers.h"
#include "vm/bytecode/code.h"
#include "vm/stack/builtin.h"
#include "vm/stack/walker.h"
#include "vm/stack/x86_64/interrupted.h"

namespace weft::profiler {
namespace {

constexpr size_t kMaxFrames = 2 * CallTree::kMaxDepth;  // The innermost.
constexpr uint64_t kSearchStepsPerSample = 1000;

struct SampledFrame {
  const Executable* executable;
  int line = 0;
  Tier tier = Tier::Interpreter;
  bool is_inlined = false;
};

bool holds(const Code& code, const Instruction* instruction) {
  return instruction >= code.instructions && instruction < code.instructions + code.instruction_count;
}

const Executable* shown_for(const Code& code) {
  const Executable* builtin = code.description.twin_of;
  return builtin != nullptr ? builtin : &code;
}

class Sampler final : public Recorder {
 public:
  Sampler(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest)
      : Recorder(runtime, std::move(recording), is_guest, false) {
    select_track(*runtime.current_thread);
  }

  void on_sample(Thread& thread, const Builtin* returned) override {
    const void* address = interrupted_at_.exchange(nullptr);
    const Instruction* instruction = interpreted_at_.exchange(nullptr);
    is_sample_due = false;
    Access access(*this);
    if (!access) return;
    walk(thread);
    if (returned != nullptr) stack_.push_back({returned});
    std::vector<CodePlace> places = runtime_.jit ? runtime_.jit->places_at(address) : std::vector<CodePlace>();
    if (places.empty()) places = interpreted_place(instruction);
    graft(places);
    select_track(thread);
    record();
    if (const Code* code = places.empty() ? nullptr : places.back().code; knows(code))
      profiled_code_[code->instructions] = code;
  }

  bool on_enter(const CallEvent&) override { return false; }
  void on_exit(const void*, bool) override {}
  void on_switch(Thread&) override {}

 private:
  void settle_time() override { uncharged_ += take_elapsed(); }
  void on_resume() override { sample_timers::start_for_this_thread(on_signal); }

  // A span is timed exactly. The time before it waits for the next sample.
  void time_span(Span span, bool begins) override {
    if (begins) {
      // The coroutine of the last sample may die in this very collection, and its track with it.
      select_track(*runtime_.current_thread);
      settle_time();
      return push(node_for(span));
    }
    charge();
    end_span();
  }

  void part_with(const Executable& executable, ProfiledFunction&) override {
    if (executable.is_script()) profiled_code_.erase(static_cast<const Code&>(executable).instructions);
  }

  static void on_signal(int, siginfo_t* details, void* context) {
    if (details->si_code != SI_TIMER) return;
    ProfileProbe* probe = running_thread != nullptr ? running_thread->runtime->profile_probe : nullptr;
    if (probe == nullptr || probe->traces_calls) return;
    auto& sampler = *static_cast<Sampler*>(probe);
    auto interrupted = machine::Interrupted::from(context);
    sampler.interrupted_at_ = interrupted.address;
    sampler.interpreted_at_ = static_cast<const Instruction*>(interrupted.third_argument);
    sampler.is_sample_due = true;
    sampler.runtime_.current_thread->poll_word.store(0, std::memory_order_relaxed);
  }

  void walk(Thread& thread) {
    stack_.clear();
    for (StackWalker walker(thread); !walker.done() && stack_.size() < kMaxFrames; walker.advance()) {
      const Frame& frame = walker.frame();
      FrameKind kind = frame.kind();
      if (frame.code() != nullptr) {
        Tier tier = kind == FrameKind::Interpreted ? Tier::Interpreter
                    : kind == FrameKind::Baseline  ? Tier::Baseline
                                                   : Tier::Optimized;
        stack_.push_back({frame.code(), frame.line().value_or(0), tier, kind == FrameKind::Inlined});
      } else if (!frame.name().empty()) {
        stack_.push_back({.executable = frame.function().executable, .is_inlined = frame.is_inlined()});
      }
    }
    std::ranges::reverse(stack_);
  }

  // The register may hold anything, so it counts only if it points into live code.
  std::vector<CodePlace> interpreted_place(const Instruction* instruction) {
    if (stack_.empty() || !stack_.back().executable->is_script() || stack_.back().tier == Tier::Optimized) return {};
    const auto* code = static_cast<const Code*>(stack_.back().executable);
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
    if (profile_.samples * kSearchStepsPerSample < search_steps_) return nullptr;
    const Code* code = runtime_.first_code;
    for (; code != nullptr && !holds(*code, instruction); code = code->next) search_steps_++;
    return code;
  }

  // The interrupted machine frame is still the innermost one, or has returned to it.
  void graft(const std::vector<CodePlace>& places) {
    if (places.empty()) return;
    auto physical = std::find_if_not(stack_.rbegin(), stack_.rend(), std::mem_fn(&SampledFrame::is_inlined));
    if (physical != stack_.rend() && physical->executable == shown_for(*places[0].code))
      stack_.erase(physical.base() - 1, stack_.end());
    for (const CodePlace& place : places)
      stack_.push_back({shown_for(*place.code), place.code->lines[place.instruction], place.tier});
  }

  void record() {
    std::vector<ShadowFrame>& frames = track_->frames;
    size_t kept = 0;
    while (kept < stack_.size() && kept + 1 < frames.size() && frames[kept + 1].node->key == stack_[kept].executable)
      kept++;
    while (frames.size() > kept + 1) pop(false);
    for (const SampledFrame& frame : std::span(stack_).subspan(kept)) push(node_for(*frame.executable));

    Node& node = *top().node;
    Ticks before = node.self;
    node.self += std::exchange(uncharged_, 0);
    charge();
    profile_.samples++;
    for (size_t i = 0; i < stack_.size(); i++) note_tier(*frames[i + 1].node, stack_[i].tier, node.self - before);
    if (!stack_.empty() && stack_.back().line != 0)
      profile_.tree.functions[node.function].by_line[stack_.back().line] += node.self - before;
  }

  std::atomic<const void*> interrupted_at_ = nullptr;
  std::atomic<const Instruction*> interpreted_at_ = nullptr;
  Ticks uncharged_ = 0;
  std::vector<SampledFrame> stack_;                          // Outermost first.
  std::map<const Instruction*, const Code*> profiled_code_;  // By first instruction.
  uint64_t search_steps_ = 0;
};

}  // namespace

std::unique_ptr<Recorder> make_sampler(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest) {
  return std::make_unique<Sampler>(runtime, std::move(recording), is_guest);
}

}  // namespace weft::profiler
