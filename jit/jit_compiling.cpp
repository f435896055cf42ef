// Compiles what jit.cpp has chosen. Baseline code is made at once. For optimized code, the graph is built on the
// script's thread and handed to a back end's queue, and the result is linked and installed on the script's thread
// again.
#include <fmt/core.h>

#include "gc/log.h"
#include "jit/baseline/compiler.h"
#include "jit/graph/build.h"
#include "jit/graph/front_end.h"
#include "jit/jit.h"
#include "jit/passes/pipeline.h"
#include "vm/stack/entries.h"
#include "vm/stack/script_frame.h"

namespace weft::jit {

void TieredJit::make_baseline(Tiers& tiers, Function& function) {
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

void TieredJit::request(Tiers& tiers, Function& function, std::optional<uint32_t> loop_head, bool is_quick,
                        bool at_once) {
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

void TieredJit::request_successor(OptimizedCode& quick) {
  auto successor = quick.successor = std::make_shared<OptimizedCode>(registry_);
  successor->code = quick.code;
  successor->loop_head = quick.loop_head;
  successor->is_embedded = quick.is_embedded;
  successor->tags = quick.tags;
  successor->on_invalid = [&quick] { quick.invalidate(); };
  compile(successor, options_.stress_jit);
}

void TieredJit::compile(const std::shared_ptr<OptimizedCode>& optimized, bool at_once) {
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

void TieredJit::submit(std::shared_ptr<CompileJob> job, bool is_quick, bool at_once) {
  CompileQueue& queue = is_quick ? shared_.quick_queue : shared_.llvm_queue;
  std::optional<CompileQueue::Client>& jobs = is_quick ? quick_jobs_ : llvm_jobs_;
  if (!at_once && (jobs ? *jobs : jobs.emplace(queue)).add(job)) return;
  ProfiledSpan span(runtime_.profile_probe, Span::Compilation);
  queue.run_now(*job);
  finish(*job);
}

void TieredJit::install_finished() {
  for (std::optional<CompileQueue::Client>* jobs : {&quick_jobs_, &llvm_jobs_}) {
    if (!*jobs) continue;
    for (const std::shared_ptr<CompileJob>& job : (*jobs)->take_finished()) finish(*job);
  }
}

void TieredJit::finish(CompileJob& job) {
  count_time(job.milliseconds);
  job.install(job);
}

LinkedCode TieredJit::link(const CompileJob& job, const std::string& name) {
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
void TieredJit::install(CompileJob& job, const std::shared_ptr<OptimizedCode>& optimized) {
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
  // A frame in a loop's quick code should move to LLVM's at once, so it gets no fuel. Otherwise the fuel is in
  // proportion to what LLVM would spend on the graph.
  int64_t for_each_node = has_spare_core() ? policy_.fuel_with_spare_core : policy_.fuel_alone;
  if (front_end_of(*first.code).has_static_types())
    for_each_node *= std::min(1 + job.output.node_count / kNodesForMoreFuel, kMostTimesFuel);
  first.fuel =
      is_successor && !first.tags.empty() ? 0 : for_each_node * (kNodesInAnyCompilation + job.output.node_count);
  if (!is_successor) count(&JitStatistics::optimized_functions);
  if (!optimized->is_quick) count(&JitStatistics::llvm_functions);
}

void TieredJit::name_for_perf(const LinkedCode& linked, std::string_view name, std::string_view tier) {
  if (options_.writes_perf_map) shared_.perf_map.add(linked, fmt::format("{} [{}]", name, tier));
}

}  // namespace weft::jit
