// When each function is compiled, and by which compiler.
//
// A function's budget falls by one at each entry and each back-edge in the two lower tiers. When it runs out the VM
// asks here, and gets a new one. Quick code does the same with its fuel. Finished code is installed at those moments
// too, so nothing interrupts a script for it.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <unordered_set>

#include "gc/helper_thread.h"
#include "gc/log.h"
#include "jit/baseline/compiler.h"
#include "jit/code_map.h"
#include "jit/code_registry.h"
#include "jit/explain/notes.h"
#include "jit/graph/build.h"
#include "jit/graph/front_end.h"
#include "jit/passes/pipeline.h"
#include "jit/policy.h"
#include "jit/routines.h"
#include "jit/shared.h"
#include "jit/tiers.h"
#include "vm/ops/interpreter.h"
#include "vm/stack/entries.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/walker.h"

namespace weft::jit {
namespace {

class TieredJit final : public Jit {
 public:
  TieredJit(Runtime& runtime, Shared& shared)
      : runtime_(runtime),
        shared_(shared),
        options_(runtime.options),
        policy_(policy_for(options_)),
        ration_(is_rationed(options_) ? std::make_unique<Ration>(options_.random_seed) : nullptr),
        notes_(options_.explains ? std::make_unique<Notes>() : nullptr),
        registry_(runtime) {}

  ~TieredJit() override {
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

  void on_hot_entry(Function& function) override {
    Code& code = code_of(function);
    if (code.entries == 1) {
      code.budget = policy_.before_baseline;
    } else if (Tiers* tiers = ready_to_optimize(function); tiers != nullptr && tiers->find(0) == nullptr) {
      request_if_fit(*tiers, function, std::nullopt);
    }
  }

  Entry on_hot_loop(Function& function, uint32_t head) override {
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

  Entry loop_entry(const Code& code, uint32_t head) const override {
    const OptimizedCode* loop = code.jit_data ? static_cast<const Tiers&>(*code.jit_data).find(head) : nullptr;
    return loop != nullptr ? loop->entry() : nullptr;
  }

  void on_hot_routine(const std::shared_ptr<Routine>& routine) override {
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

  void on_poll(Thread& thread) override {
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
    // A frame that has outstayed its code finds the better one by way of the lower tiers. And to build a graph may
    // change more than a poll is allowed to.
    StackWalker(thread).frame().deoptimize();
    if (!quick->successor) request_successor(*quick);
  }

  const Safepoint* find_safepoint(const void* return_address) const override { return registry_.find(return_address); }

  std::unique_ptr<Safepoint> describe_fault(const void* address) const override {
    return code_map_.describe_fault(address);
  }

  void on_exit(const Safepoint& safepoint) override {
    const auto& exit = static_cast<const CompiledSafepoint&>(safepoint);
    const ExitReason& reason = exit.reason;
    if (reason.kind == ExitReason::kPlanned) return;
    const FrameRecord& at = exit.frames.back();
    constexpr const char* kCauses[] = {"a check failed", "new code was reached", "a guess was wrong"};
    WEFT_LOG(Debug, "left {} at {}:{} (instruction {}): {}", exit.owner->name,
             at.code->description.source->display_name, at.code->lines[at.instruction], at.instruction,
             kCauses[reason.kind]);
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

  void begin_collection() override {
    is_cause_known_ = true;
    registry_.defer_rebuilding();
  }

  void end_collection(bool was_full) override {
    is_cause_known_ = false;
    if (was_full) routines_.forget_the_dead();
    registry_.rebuild_frames();
  }

  JitStatistics statistics() const override { return statistics_; }

  std::vector<CodePlace> places_at(const void* address) const override { return code_map_.places_at(address); }

  void drop_optimized_code() override {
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

  void on_traps_changed(Code& code) override {
    runtime_.notify_dependents(*code.owner);
    if (!code.jit_data) return;
    tiers_of(code).attempts = 0;
    tiers_of(code).use_lower_entry();
    code.budget = std::min(code.budget, policy_.before_recompiling);
  }

  void on_slowdown(const Slowdown& slowdown, bool is_certain) override {
    if (notes_ && !is_cause_known_) notes_->note_slowdown(*runtime_.current_thread, slowdown, is_certain);
  }

  void force(Function& function, Tier tier) override {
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

  Tier tier_of(const Code& code) const override {
    if (code.baseline == nullptr || code.own_entry == enter_interpreter) return Tier::Interpreter;
    return code.own_entry == code.baseline[0] ? Tier::Baseline : Tier::Optimized;
  }

  uint32_t deopts_of(const Code& code) const override {
    return code.jit_data ? static_cast<const Tiers&>(*code.jit_data).deopts : 0;
  }

  Explanation explanation() const { return notes_ ? notes_->report() : Explanation(); }

 private:
  // Times compilation on the script's own thread.
  class Stopwatch {
   public:
    explicit Stopwatch(TieredJit& jit) : span_(jit.runtime_.profile_probe, Span::Compilation), jit_(jit) {}
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;
    ~Stopwatch() { jit_.count_time(milliseconds()); }

    double milliseconds() const {
      return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
    }

   private:
    ProfiledSpan span_;
    TieredJit& jit_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  };

  void count(uint64_t JitStatistics::* figure) { shared_.count(statistics_, figure); }
  void count_time(double milliseconds) { shared_.count(statistics_, &JitStatistics::compile_ms, milliseconds); }

  void name_for_perf(const LinkedCode& linked, std::string_view name, std::string_view tier) {
    if (options_.writes_perf_map) shared_.perf_map.add(linked, fmt::format("{} [{}]", name, tier));
  }

  Tiers& tiers_of(Code& code) {
    if (!code.jit_data) code.jit_data = std::make_unique<Tiers>(runtime_, code, compiled_);
    return static_cast<Tiers&>(*code.jit_data);
  }

  // Renews the budget, and takes the function as far as baseline code. Null if it is to go no further for now.
  Tiers* ready_to_optimize(Function& function) {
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

  // A huge function whose turns are slow either runs straight through much of itself, or spends its time in others. In
  // the first case its machine code would not stay in the cache, and is several times slower than its bytecode.
  bool is_better_interpreted(Tiers& tiers) const {
    if (tiers.code.instruction_count < kHugeFunction || options_.stress_jit) return false;
    tiers.code.budget = kTurnsToTime;
    auto now = std::chrono::steady_clock::now();
    return now - std::exchange(tiers.last_timed, now) > kTurnsToTime * kSlowTurn;
  }

  void make_baseline(Tiers& tiers, Function& function) {
    Stopwatch stopwatch(*this);
    Code& code = tiers.code;
    if (shared_.filter.admit(code)) tiers.baseline = compile_baseline(shared_.linker, code);
    code.budget = tiers.baseline ? policy_.before_optimizing * patience() : INT32_MAX;
    if (!tiers.baseline) return;
    code.baseline = tiers.baseline->entries.data();
    tiers.charge.add(runtime_.heap, tiers.baseline->linked.footprint() + code.instruction_count * sizeof(Entry),
                     gc::Account::Code);
    tiers.use_lower_entry();
    code_map_.add_baseline(code, tiers.baseline->linked);
    const CodeDescription& source = code.description;
    name_for_perf(tiers.baseline->linked,
                  fmt::format("{}:{} {}", source.source->display_name, source.first_line, source.name), "baseline");
    count(&JitStatistics::baseline_functions);
    if (options_.dump_asm) print_assembly("baseline " + code.description.name, tiers.baseline->linked);

    if (code.closures_made > 1) return;
    tiers.only_closure = &function;
    tiers.only_closure_dependent = std::make_shared<OnlyClosure>(tiers);
    code.single_closure.add(tiers.only_closure_dependent);
    runtime_.depend_on(*function.owner(), tiers.only_closure_dependent);
  }

  bool is_too_long(Tiers& tiers, std::optional<uint32_t> loop_head) {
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

  // A waiting graph takes memory and grows stale, so the longer the queue, the hotter a function must be to join it.
  static bool takes_turn(Tiers& tiers, const CompileQueue& queue) {
    size_t waiting = queue.length();
    if (tiers.checks_in_line++ < waiting * waiting) return false;
    tiers.checks_in_line = 0;
    return true;
  }

  static bool suits_quick(const Code& code) { return !front_end_of(code).has_vectors(code); }

  bool has_spare_core() const { return has_other_cores_ && !shared_.llvm_queue.is_crowded(); }

  int32_t patience() const {
    return has_other_cores_ && !shared_.quick_queue.is_crowded() ? 1 : policy_.patience_alone;
  }

  void request_if_fit(Tiers& tiers, Function& function, std::optional<uint32_t> loop_head) {
    bool is_quick = options_.back_ends != BackEnds::Llvm && suits_quick(tiers.code);
    bool at_once = options_.stress_jit || (is_quick && !has_other_cores_);
    bool is_fit = ration_ ? ration_->admits(tiers.turn)
                          : at_once || takes_turn(tiers, is_quick ? shared_.quick_queue : shared_.llvm_queue);
    if (is_fit) request(tiers, function, loop_head, is_quick, at_once);
  }

  void request(Tiers& tiers, Function& function, std::optional<uint32_t> loop_head, bool is_quick, bool at_once) {
    if (tiers.attempts >= policy_.max_attempts || is_too_long(tiers, loop_head)) return;
    uint32_t key = loop_head.value_or(0);
    auto optimized = std::make_shared<OptimizedCode>(registry_);
    optimized->code = &tiers.code;
    optimized->loop_head = loop_head;
    optimized->is_embedded = function.is_embedded();
    optimized->is_quick = is_quick;
    if (loop_head && key != kResumption) {
      for (Value value : std::span(runtime_.current_thread->top.base, tiers.code.description.frame_size))
        optimized->tags.push_back(value.tag());
    }
    optimized->on_invalid = [this, &tiers, key] {
      if (key == 0) tiers.use_lower_entry();
      if (key == kResumption) tiers.code.resumption = nullptr;
      tiers.code.budget = policy_.before_recompiling * patience() * static_cast<int32_t>(++tiers.attempts);
      count(&JitStatistics::invalidations);
      if (notes_ && !is_cause_known_)
        notes_->note_invalidation(tiers.code, key == kResumption ? 0 : key, tiers.find(key)->compile_ms);
      tiers.optimized.erase(key);
    };
    tiers.optimized[key] = optimized;
    compile(optimized, at_once);
  }

  void request_successor(OptimizedCode& quick) {
    auto successor = quick.successor = std::make_shared<OptimizedCode>(registry_);
    successor->code = quick.code;
    successor->loop_head = quick.loop_head;
    successor->is_embedded = quick.is_embedded;
    successor->tags = quick.tags;
    successor->on_invalid = [&quick] { quick.invalidate(); };
    compile(successor, options_.stress_jit);
  }

  void compile(const std::shared_ptr<OptimizedCode>& optimized, bool at_once) {
    const Tiers& tiers = tiers_of(*optimized->code);
    bool is_quick = optimized->is_quick;
    std::shared_ptr<Graph> graph;
    {
      Stopwatch stopwatch(*this);
      graph =
          build_graph(runtime_, {.code = optimized->code,
                                 .is_embedded = optimized->is_embedded,
                                 .loop_head = optimized->loop_head,
                                 .tags = optimized->tags,
                                 .fuel = is_quick && options_.back_ends == BackEnds::Both ? &optimized->fuel : nullptr,
                                 .dependent = optimized,
                                 .is_cautious = tiers.failed_guards >= kDeoptsBeforeCaution,
                                 .mixes_numbers = tiers.failed_guards >= kDeoptsBeforeMixedNumbers,
                                 .takes_wide_integers = tiers.failed_guards >= kDeoptsBeforeWideIntegers,
                                 .is_quick = is_quick,
                                 .notes = notes_.get()});
      optimized->compile_ms = stopwatch.milliseconds();
    }
    optimized->name = graph->name;
    // Each forced exit is a frame state, which costs more than its few nodes.
    if (ration_ && (is_quick || options_.back_ends == BackEnds::Llvm))
      ration_->spend(graph->node_count() * (options_.stress_deopt ? 4 : 1), is_quick);
    if (!optimized->is_valid) return;
    optimized->job = std::make_shared<CompileJob>();
    optimized->job->compile = [graph = std::move(graph), &options = options_, is_quick](Backend& backend) {
      optimize(*graph, options);
      return is_quick ? backend.compile_quickly(*graph) : backend.compile(*graph);
    };
    optimized->job->install = [this, requester = std::weak_ptr(optimized)](CompileJob& done) {
      install(done, requester.lock());
    };
    submit(optimized->job, is_quick, at_once);
  }

  void submit(std::shared_ptr<CompileJob> job, bool is_quick, bool at_once) {
    CompileQueue& queue = is_quick ? shared_.quick_queue : shared_.llvm_queue;
    std::optional<CompileQueue::Client>& jobs = is_quick ? quick_jobs_ : llvm_jobs_;
    if (!at_once && (jobs ? *jobs : jobs.emplace(queue)).add(job)) return;
    ProfiledSpan span(runtime_.profile_probe, Span::Compilation);
    queue.run_now(*job);
    finish(*job);
  }

  void install_finished() {
    for (std::optional<CompileQueue::Client>* jobs : {&quick_jobs_, &llvm_jobs_}) {
      if (!*jobs) continue;
      for (const std::shared_ptr<CompileJob>& job : (*jobs)->take_finished()) finish(*job);
    }
  }

  void finish(CompileJob& job) {
    count_time(job.milliseconds);
    job.install(job);
  }

  LinkedCode link(const CompileJob& job, const std::string& name) {
    bool is_quick = !job.output.machine_code.bytes.empty();
    if (!is_quick && job.output.object.bytes.empty()) {
      WEFT_LOG(Warning, "LLVM cannot compile {}", name);
      WEFT_CHECK(!options_.verify);
      return {};
    }
    LinkedCode code = is_quick ? shared_.linker.link(job.output.machine_code) : shared_.linker.link(job.output.object);
    if (!code) return {};
    name_for_perf(code, name, "optimized");
    WEFT_LOG(Debug, "optimized {}: {} bytes in {:.1f} ms, {}", name, code.size(), job.milliseconds,
             is_quick ? "quickly" : "by LLVM");
    if (options_.dump_asm) print_assembly(name, code);
    return code;
  }

  // Whatever the code assumed still holds, or it would have been invalidated while it was compiled.
  void install(CompileJob& job, const std::shared_ptr<OptimizedCode>& optimized) {
    if (!optimized || !optimized->is_valid) return;
    Stopwatch stopwatch(*this);
    Tiers& tiers = tiers_of(*optimized->code);
    OptimizedCode& first = *tiers.find(optimized->loop_head.value_or(0));
    bool is_successor = &first != optimized.get();
    optimized->compile_ms += job.processor_milliseconds + (is_successor ? first.compile_ms : 0);
    first.compile_ms = optimized->compile_ms;
    optimized->linked = link(job, optimized->name);
    optimized->job.reset();
    if (!optimized->linked) {
      if (is_successor) return void(first.fuel = INT64_MAX);
      if (!optimized->is_quick && job.output.object.bytes.empty()) tiers.attempts = policy_.max_attempts;
      return optimized->invalidate();
    }
    optimized->safepoints = std::move(job.output.safepoints);
    code_map_.add_optimized(*optimized, std::move(job.output.origins));
    registry_.add(*optimized);
    if (!optimized->loop_head) set_entry(runtime_, *optimized->code, optimized->entry(), Tier::Optimized);
    if (optimized->loop_head == kResumption) optimized->code->resumption = optimized->entry();
    // A loop's frame is to move to the successor at once. Any other has to be worth code of its own first.
    int64_t for_each_node = has_spare_core() ? policy_.fuel_with_spare_core : policy_.fuel_alone;
    first.fuel =
        is_successor && !first.tags.empty() ? 0 : for_each_node * (kNodesInAnyCompilation + job.output.node_count);
    if (!is_successor) count(&JitStatistics::optimized_functions);
    if (!optimized->is_quick) count(&JitStatistics::llvm_functions);
  }

  Runtime& runtime_;
  Shared& shared_;
  const Options& options_;
  const Policy& policy_;
  std::unique_ptr<Ration> ration_;  // Null but for --stress=jit with a seed.
  JitStatistics statistics_;
  std::unique_ptr<Notes> notes_;  // Null without --explain.
  bool is_cause_known_ = false;   // Code that is dropped now is not dropped for a store that the program made.
  int64_t work_before_starting_ = 0;
  CodeMap code_map_;
  CodeRegistry registry_;
  Routines routines_{runtime_.heap};
  std::optional<CompileQueue::Client> quick_jobs_, llvm_jobs_;
  const bool has_other_cores_ = gc::helper_thread::is_worth_having();
  std::unordered_set<Code*> compiled_;
};

}  // namespace

std::unique_ptr<Jit> make_tiered_jit(Runtime& runtime, Shared& shared) {
  return std::make_unique<TieredJit>(runtime, shared);
}

Explanation explanation_of(const Jit& jit) { return static_cast<const TieredJit&>(jit).explanation(); }

}  // namespace weft::jit
