#include "profiler/stack_sampler.h"

#include <algorithm>
#include <functional>

#include "vm/bytecode/code.h"
#include "vm/stack/builtin.h"
#include "vm/stack/inspection/inspector.h"
#include "vm/stack/walker.h"

namespace weft::profiler {
namespace {

constexpr size_t kMaxFrames = 2 * CallTree::kMaxDepth;  // The innermost.

const Executable* shown_for(const Code& code) {
  const Executable* builtin = code.description.twin_of;
  return builtin != nullptr ? builtin : &code;
}

}  // namespace

const Code* StackSampler::SampledFrame::code() const {
  return executable->is_script() ? static_cast<const Code*>(executable) : nullptr;
}

StackSampler::StackSampler(Runtime& runtime, std::shared_ptr<Recording> recording, bool is_guest)
    : Recorder(runtime, std::move(recording), is_guest, false) {
  select_track(*runtime.current_thread);
}

void StackSampler::ask_for_sample() {
  is_sample_due = true;
  runtime_.current_thread->poll_word.store(0, std::memory_order_relaxed);
}

void StackSampler::walk(Thread& thread, const Builtin* returned) {
  walked_.clear();
  if (returned != nullptr) walked_.push_back({returned});
  for (StackWalker walker(thread); !walker.done() && walked_.size() < kMaxFrames; walker.advance()) {
    const Frame& frame = walker.frame();
    FrameKind kind = frame.kind();
    if (const Code* code = frame.code()) {
      Tier tier = kind == FrameKind::Interpreted ? Tier::Interpreter
                  : kind == FrameKind::Baseline  ? Tier::Baseline
                                                 : Tier::Optimized;
      walked_.push_back({code, frame.instruction().value_or(0), tier, kind == FrameKind::Inlined, frame.safepoint()});
    } else if (!frame.name().empty()) {
      walked_.push_back({.executable = frame.function().executable, .is_inlined = frame.is_inlined()});
    }
  }
  if (thread.is_main() && walked_.size() < kMaxFrames) add_awaiters(thread);
  std::ranges::reverse(walked_);
  select_track(thread);
}

// If another language has run the event loop from inside a call, its frames are the callers that count.
void StackSampler::add_awaiters(Thread& thread) {
  const Code* outermost = walked_.empty() ? nullptr : walked_.back().code();
  for (const Inspector::Awaiter& awaiter : awaiters_of(thread, kMaxAwaiters)) {
    const Code& code = *awaiter.code;
    if (outermost != nullptr && outermost->description.language != code.description.language) return;
    walked_.push_back({&code, awaiter.instruction, runtime_.jit ? runtime_.jit->tier_of(code) : Tier::Interpreter});
  }
}

std::vector<CodePlace> StackSampler::places_of(std::span<const void* const> return_addresses) const {
  if (!runtime_.jit) return {};
  for (const void* address : return_addresses) {
    if (address == nullptr) continue;
    std::vector<CodePlace> places = runtime_.jit->places_at(static_cast<const char*>(address) - 1);
    if (places.empty()) continue;
    const Safepoint* safepoint = runtime_.jit->find_safepoint(address);
    bool is_there_still = safepoint != nullptr && std::ranges::count(walked_, safepoint, &SampledFrame::safepoint) != 0;
    return is_there_still || places[0].tier != Tier::Optimized ? std::vector<CodePlace>() : places;
  }
  return {};
}

// Puts the places at the inner end of the stack. They replace the innermost physical frame if that is the same
// function. Otherwise their function has returned since, and they are added as its callee.
void StackSampler::graft(const std::vector<CodePlace>& places) {
  if (places.empty()) return;
  auto physical = std::find_if_not(shown_.rbegin(), shown_.rend(), std::mem_fn(&SampledFrame::is_inlined));
  if (physical != shown_.rend() && physical->executable == shown_for(*places[0].code))
    shown_.erase(physical.base() - 1, shown_.end());
  for (const CodePlace& place : places) shown_.push_back({shown_for(*place.code), place.instruction, place.tier});
}

std::span<const StackSampler::SampledFrame> StackSampler::show(const std::vector<CodePlace>& places) {
  shown_ = walked_;
  graft(places);
  std::vector<ShadowFrame>& frames = track_->frames;
  size_t kept = 0;
  while (kept < shown_.size() && kept + 1 < frames.size() && frames[kept + 1].node->key == shown_[kept].executable)
    kept++;
  while (frames.size() > kept + 1) pop(false);
  for (const SampledFrame& frame : std::span(shown_).subspan(kept)) push(node_for(*frame.executable));
  profile_.samples++;
  return shown_;
}

void StackSampler::note_lines_and_tiers(Ticks weight) {
  for (size_t i = 0; i < shown_.size(); i++) note_tier(*track_->frames[i + 1].node, shown_[i].tier, weight);
  if (const Code* code = shown_.empty() ? nullptr : shown_.back().code())
    profile_.tree.functions[top().node->function].by_line[line_of(*code, shown_.back().instruction)] += weight;
}

}  // namespace weft::profiler
