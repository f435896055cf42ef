// Drops optimized code when one of its guards fails or a tool needs it gone, and records the cause for the next
// compilation and for --explain.
#include <algorithm>

#include "gc/log.h"
#include "jit/jit.h"

namespace weft::jit {

void TieredJit::on_exit(const Safepoint& safepoint) {
  const auto& exit = static_cast<const CompiledSafepoint&>(safepoint);
  const ExitReason& reason = exit.reason;
  if (reason.kind == ExitReason::kPlanned) return;
  const FrameRecord& at = exit.frames.back();
  constexpr const char* kCauses[] = {"a check failed", "new code was reached", "a guess was wrong"};
  WEFT_LOG(Debug, "left {} at {}:{} (instruction {}): {}", exit.owner->name, at.code->description.source->display_name,
           at.code->lines[at.instruction], at.instruction, kCauses[reason.kind]);
  Tiers& tiers = tiers_of(*exit.owner->code);
  count(&JitStatistics::deopts);
  tiers.deopts++;
  if (reason.kind == ExitReason::kFeedback) tiers.failed_guards++;
  if (reason.kind == ExitReason::kGuess && reason.code != nullptr)
    tiers_of(*reason.code).failed_guesses.insert(reason.instruction);
  if (reason.kind == ExitReason::kGuess && reason.code == nullptr) tiers.failed_entry_guess = true;
  if (notes_) notes_->note_exit(*runtime_.current_thread, reason, exit.owner->compile_ms);
  is_cause_known_ = true;
  exit.owner->invalidate();
  is_cause_known_ = false;
}

void TieredJit::begin_collection() {
  is_cause_known_ = true;
  registry_.defer_rebuilding();
}

void TieredJit::end_collection(bool cleared_weak_references) {
  is_cause_known_ = false;
  if (cleared_weak_references) routines_.forget_the_dead();
  registry_.rebuild_frames();
}

void TieredJit::drop_optimized_code() {
  registry_.defer_rebuilding();
  is_cause_known_ = true;
  for (Code* code : compiled_) {
    Tiers& tiers = tiers_of(*code);
    while (!tiers.optimized.empty()) tiers.optimized.begin()->second->invalidate();
    tiers.attempts = 0;
    code->budget = std::min(code->budget, policy_.before_recompiling);
  }
  is_cause_known_ = false;
  registry_.rebuild_frames();
}

void TieredJit::on_traps_changed(Code& code) {
  runtime_.notify_dependents(*code.owner);
  if (!code.jit_data) return;
  tiers_of(code).attempts = 0;
  tiers_of(code).use_lower_entry();
  code.budget = std::min(code.budget, policy_.before_recompiling);
}

void TieredJit::on_slowdown(const Slowdown& slowdown, bool is_certain) {
  if (notes_ && !is_cause_known_) notes_->note_slowdown(*runtime_.current_thread, slowdown, is_certain);
}

uint32_t TieredJit::deopts_of(const Code& code) const {
  return code.jit_data ? static_cast<const Tiers&>(*code.jit_data).deopts : 0;
}

}  // namespace weft::jit
