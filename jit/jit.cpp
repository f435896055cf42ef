// When each function is compiled, and by which compiler.
//
// A function's budget falls by one at each entry and each back-edge in the two lower tiers. When the budget runs out,
// the VM calls in here, and gets a new one. Quick code does the same when it has spent its fuel. Finished code is
// installed at those moments too, so a script is never interrupted for that.
#include "jit/jit.h"

#include <fmt/core.h>

#include <algorithm>

#include "jit/graph/build.h"
#include "jit/graph/front_end.h"
#include "vm/ops/interpreter.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/walker.h"

namespace weft::jit {
namespace {

// A waiting graph takes memory and grows stale, so the longer the queue, the hotter a function must be to join it.
bool takes_turn(Tiers& tiers, const CompileQueue& queue) {
  size_t waiting = queue.length();
  if (tiers.checks_in_line++ < waiting * waiting) return false;
  tiers.checks_in_line = 0;
  return true;
}

bool suits_quick(const Code& code) { return !front_end_of(code).has_vectors(code); }

}  // namespace

TieredJit::TieredJit(Runtime& runtime, Shared& shared)
    : runtime_(runtime),
      shared_(shared),
      options_(runtime.options),
      policy_(policy_for(options_)),
      ration_(is_rationed(options_) ? std::make_unique<Ration>(options_.random_seed) : nullptr),
      notes_(options_.explains ? std::make_unique<Notes>() : nullptr),
      registry_(runtime) {}

TieredJit::~TieredJit() {
  quick_jobs_.reset();
  llvm_jobs_.reset();
  if (Explanation report = explanation(); !report.findings.empty()) {
    std::lock_guard lock(shared_.mutex);
    shared_.explanations.try_emplace(report.findings.substr(0, report.findings.find('\n')), report.findings);
  }
  notes_.reset();
  registry_.defer_rebuilding();
  while (!compiled_.empty()) (*compiled_.begin())->jit_data.reset();
  registry_.free_retired();
}

void TieredJit::on_hot_entry(Function& function) {
  Code& code = code_of(function);
  if (code.entries == 1) {
    code.budget = policy_.before_baseline;
  } else if (Tiers* tiers = ready_to_optimize(function); tiers != nullptr && tiers->find(0) == nullptr) {
    request_if_fit(*tiers, function, std::nullopt);
  }
}

Entry TieredJit::on_hot_loop(Function& function, uint32_t head) {
  Tiers* tiers = ready_to_optimize(function);
  if (tiers == nullptr) return nullptr;
  Code& code = tiers->code;
  bool is_same_call = std::exchange(tiers->entries_at_last_check, code.entries) == code.entries;
  tiers->checks_in_one_call = is_same_call ? tiers->checks_in_one_call + 1 : 0;
  bool is_called_often = code.entries > 2;
  if (is_called_often && tiers->find(0) == nullptr) request_if_fit(*tiers, function, std::nullopt);

  // Code for one loop usually covers the loops around it, so give that the chance to be entered first.
  bool is_compiling_a_loop =
      std::ranges::any_of(tiers->optimized, [](const auto& each) { return each.first != 0 && each.second->job; });
  bool should_wait = is_called_often || !tiers->optimized.empty();
  if (tiers->find(head) == nullptr && !is_compiling_a_loop &&
      tiers->checks_in_one_call >= (should_wait ? policy_.checks_before_loop_entry : 0)) {
    request_if_fit(*tiers, function, head);
  }
  OptimizedCode* loop = tiers->find(head);
  if (loop == nullptr || loop->entry() == nullptr) return nullptr;
  tiers->checks_in_one_call = 0;
  count(&JitStatistics::osr_entries);
  return loop->entry();
}

Entry TieredJit::loop_entry(const Code& code, uint32_t head) const {
  const OptimizedCode* loop = code.jit_data ? static_cast<const Tiers&>(*code.jit_data).find(head) : nullptr;
  return loop != nullptr ? loop->entry() : nullptr;
}

void TieredJit::on_hot_routine(const std::shared_ptr<Routine>& routine) {
  install_finished();
  bool is_eager = ration_ ? ration_->admits_routine() : options_.stress_jit;
  std::shared_ptr<CompileJob> job = routines_.note_work(routine, is_eager);
  if (!job || options_.highest_tier < Tier::Optimized || !shared_.filter.admit(*routine)) return;
  if (ration_) ration_->spend(Routines::size_in_nodes(*routine), false);
  job->install = [this, requester = std::weak_ptr(routine)](CompileJob& done) {
    std::shared_ptr<Routine> alive = requester.lock();
    if (!alive) return;
    Stopwatch stopwatch(*this);
    LinkedCode code = link(done, alive->name);
    if (!code) return;
    routines_.install(*alive, std::move(code));
    count(&JitStatistics::compiled_patterns);
  };
  submit(std::move(job), false, options_.stress_jit);
}

void TieredJit::on_poll(Thread& thread) {
  const auto* safepoint = static_cast<const CompiledSafepoint*>(StackWalker(thread).frame().safepoint());
  if (safepoint == nullptr || safepoint->owner->fuel >= 0) return;
  std::shared_ptr<OptimizedCode> quick = safepoint->owner->shared_from_this();
  bool is_superseded = quick->successor && quick->successor->linked;
  quick->fuel = policy_.fuel_between_checks;
  install_finished();
  if (!quick->is_valid) return;
  if (quick->successor && !is_superseded) {
    if (quick->successor->job) quick->successor->job->heat += policy_.fuel_between_checks / kNodesInAnyCompilation;
    return;
  }
  if (!quick->successor && !options_.stress_jit && !takes_turn(tiers_of(*quick->code), shared_.llvm_queue)) return;
  // Either LLVM's code is ready, and the frame reaches it by way of the lower tiers; or its graph must now be built,
  // which may change more than a poll of optimized code is allowed to. So the frame is deoptimized in both cases.
  StackWalker(thread).frame().deoptimize();
  if (!quick->successor) request_successor(*quick);
}

void TieredJit::force(Function& function, Tier tier) {
  Tiers& tiers = tiers_of(code_of(function));
  if (tier >= Tier::Baseline && !tiers.baseline) make_baseline(tiers, function);
  if (std::min(tier, options_.highest_tier) < Tier::Optimized || !tiers.baseline) return;
  for (uint32_t key : {0U, kResumption})
    if (OptimizedCode* earlier = tiers.find(key)) earlier->invalidate();
  tiers.attempts = 0;
  bool is_quick = options_.back_ends == BackEnds::Quick && suits_quick(tiers.code);
  request(tiers, function, std::nullopt, is_quick, true);
  if (tiers.code.was_resumed) request(tiers, function, kResumption, is_quick, true);
}

Tier TieredJit::tier_of(const Code& code) const {
  if (code.baseline == nullptr || code.own_entry == enter_interpreter) return Tier::Interpreter;
  return code.own_entry == code.baseline[0] ? Tier::Baseline : Tier::Optimized;
}

Tiers& TieredJit::tiers_of(Code& code) {
  if (!code.jit_data) code.jit_data = std::make_unique<Tiers>(runtime_, code, compiled_);
  return static_cast<Tiers&>(*code.jit_data);
}

// Renews the budget, and makes baseline code if there is none. Null if the function is not to be optimized yet.
Tiers* TieredJit::ready_to_optimize(Function& function) {
  Code& code = code_of(function);
  if (!shared_.linker.has_started() && (work_before_starting_ += policy_.before_baseline) < policy_.before_starting) {
    code.budget = policy_.before_baseline;
    return nullptr;
  }
  Tiers& tiers = tiers_of(code);
  if (!tiers.baseline) {
    if (!is_better_interpreted(tiers)) make_baseline(tiers, function);
    return nullptr;
  }
  registry_.free_retired();
  install_finished();
  if (ration_) ration_->earn(tiers.turn, policy_.between_checks, code.instruction_count);
  for (const auto& [key, optimized] : tiers.optimized) {
    if (optimized->job) optimized->job->heat += policy_.between_checks;
  }
  bool can_optimize =
      options_.highest_tier == Tier::Optimized && (tiers.attempts < policy_.max_attempts || !tiers.optimized.empty());
  code.budget = can_optimize ? policy_.between_checks : INT32_MAX;
  if (can_optimize && code.was_resumed && tiers.find(kResumption) == nullptr)
    request_if_fit(tiers, function, kResumption);
  if (!can_optimize && notes_ && options_.highest_tier == Tier::Optimized) {
    code.budget = policy_.between_checks;  // Only to learn how hot the function is.
    notes_->note_refusal(code, fmt::format("was given up on, after {} attempts", policy_.max_attempts),
                         "keep the types in it steady, or split it so that the unsteady part is on its own",
                         policy_.between_checks);
  }
  return can_optimize ? &tiers : nullptr;
}

// If a huge function takes long between entries and back-edges, it either runs straight through much of its own code or
// spends its time in callees. In the first case its machine code would not stay in the processor's cache, and would be
// several times slower than its bytecode.
bool TieredJit::is_better_interpreted(Tiers& tiers) const {
  if (tiers.code.instruction_count < kHugeFunction || options_.stress_jit) return false;
  tiers.code.budget = kTurnsToTime;
  auto now = std::chrono::steady_clock::now();
  return now - std::exchange(tiers.last_timed, now) > kTurnsToTime * kSlowTurn;
}

bool TieredJit::is_too_long(Tiers& tiers, std::optional<uint32_t> loop_head) {
  const Code& code = tiers.code;
  uint32_t limit = front_end_of(code).max_instructions(code);
  if (code.uncounted_size() <= limit) return false;
  bool is_loop = loop_head && loop_head != kResumption;
  if (is_loop && !tiers.overlong_loops.contains(*loop_head)) {
    if (end_of_compiled_loops(code, *loop_head)) return false;
    tiers.overlong_loops.insert(*loop_head);
  }
  if (notes_)
    notes_->note_refusal(code, fmt::format("has {} instructions, and the limit is {}", code.instruction_count, limit),
                         "split it into smaller functions", policy_.between_checks);
  return true;
}

bool TieredJit::has_spare_core() const { return has_other_cores_ && !shared_.llvm_queue.is_crowded(); }

int32_t TieredJit::patience() const {
  return has_other_cores_ && !shared_.quick_queue.is_crowded() ? 1 : policy_.patience_alone;
}

void TieredJit::request_if_fit(Tiers& tiers, Function& function, std::optional<uint32_t> loop_head) {
  bool is_quick = options_.back_ends != BackEnds::Llvm && suits_quick(tiers.code);
  bool at_once = options_.stress_jit || (is_quick && !has_other_cores_);
  bool is_fit = ration_ ? ration_->admits(tiers.turn)
                        : at_once || takes_turn(tiers, is_quick ? shared_.quick_queue : shared_.llvm_queue);
  if (is_fit) request(tiers, function, loop_head, is_quick, at_once);
}

}  // namespace weft::jit
