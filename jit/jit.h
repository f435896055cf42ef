// One runtime's JIT. It decides when each function is compiled, has the compilers do that, and drops code that has
// turned out to be wrong.
#pragma once

#include <chrono>
#include <unordered_set>

#include "gc/helper_thread.h"
#include "jit/code_map.h"
#include "jit/code_registry.h"
#include "jit/explain/notes.h"
#include "jit/policy.h"
#include "jit/routines.h"
#include "jit/shared.h"
#include "jit/tiers.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/runtime.h"

namespace weft::jit {

class TieredJit final : public Jit {
 public:
  // jit.cpp
  TieredJit(Runtime& runtime, Shared& shared);
  ~TieredJit() override;
  void on_hot_entry(Function& function) override;
  Entry on_hot_loop(Function& function, uint32_t head) override;
  Entry loop_entry(const Code& code, uint32_t head) const override;
  void on_hot_routine(const std::shared_ptr<Routine>& routine) override;
  void on_poll(Thread& thread) override;
  void force(Function& function, Tier tier) override;
  Tier tier_of(const Code& code) const override;

  // jit_invalidation.cpp
  void on_exit(const Safepoint& safepoint) override;
  void begin_collection() override;
  void end_collection(bool cleared_weak_references) override;
  void drop_optimized_code() override;
  void on_traps_changed(Code& code) override;
  void on_slowdown(const Slowdown& slowdown, bool is_certain) override;
  uint32_t deopts_of(const Code& code) const override;

  const Safepoint* find_safepoint(const void* return_address) const override { return registry_.find(return_address); }
  std::unique_ptr<Safepoint> describe_fault(const void* address) const override {
    return code_map_.describe_fault(address);
  }
  std::vector<CodePlace> places_at(const void* address) const override { return code_map_.places_at(address); }
  JitStatistics statistics() const override { return statistics_; }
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

  // jit.cpp
  Tiers& tiers_of(Code& code);
  Tiers* ready_to_optimize(Function& function);
  bool is_better_interpreted(Tiers& tiers) const;
  bool is_too_long(Tiers& tiers, std::optional<uint32_t> loop_head);
  bool has_spare_core() const;
  int32_t patience() const;
  void request_if_fit(Tiers& tiers, Function& function, std::optional<uint32_t> loop_head);

  // jit_compiling.cpp
  void make_baseline(Tiers& tiers, Function& function);
  void request(Tiers& tiers, Function& function, std::optional<uint32_t> loop_head, bool is_quick, bool at_once);
  void request_successor(OptimizedCode& quick);
  void compile(const std::shared_ptr<OptimizedCode>& optimized, bool at_once);
  void submit(std::shared_ptr<CompileJob> job, bool is_quick, bool at_once);
  void install_finished();
  void finish(CompileJob& job);
  LinkedCode link(const CompileJob& job, const std::string& name);
  void install(CompileJob& job, const std::shared_ptr<OptimizedCode>& optimized);
  void name_for_perf(const LinkedCode& linked, std::string_view name, std::string_view tier);

  void count(uint64_t JitStatistics::* figure) { shared_.count(statistics_, figure); }
  void count_time(double milliseconds) { shared_.count(statistics_, &JitStatistics::compile_ms, milliseconds); }

  Runtime& runtime_;
  Shared& shared_;
  const Options& options_;
  const Policy& policy_;
  std::unique_ptr<Ration> ration_;  // Null unless --stress=jit has a seed.
  JitStatistics statistics_;
  std::unique_ptr<Notes> notes_;  // Null without --explain.
  bool is_cause_known_ = false;   // While set, dropped code is not blamed on a store of the program's.
  // Entries and back-edges so far, until they reach Policy::before_starting.
  int64_t work_before_starting_ = 0;
  CodeMap code_map_;
  CodeRegistry registry_;
  Routines routines_{runtime_.heap};
  std::optional<CompileQueue::Client> quick_jobs_, llvm_jobs_;
  const bool has_other_cores_ = gc::helper_thread::is_worth_having();
  // Every Code that has a Tiers.
  std::unordered_set<Code*> compiled_;
};

}  // namespace weft::jit
