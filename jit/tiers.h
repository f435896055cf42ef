#pragma once

#include <chrono>
#include <unordered_set>

#include "jit/baseline/compiler.h"
#include "jit/code_registry.h"
#include "jit/graph/history.h"
#include "jit/ration.h"
#include "vm/ops/interpreter.h"
#include "vm/stack/entries.h"
#include "vm/stack/profile_probe.h"

namespace weft::jit {

// Forgets History::only_closure when that closure dies, or when a second closure of its Code is made.
class OnlyClosure final : public Dependent {
 public:
  explicit OnlyClosure(History& history) : history_(history) {}
  void invalidate() override { history_.only_closure = nullptr; }

 private:
  History& history_;
};

// What is compiled for one Code. The key of `optimized` is a loop's head, kResumption, or 0 for the function's entry.
struct Tiers final : History {
  Tiers(Runtime& runtime, Code& code, std::unordered_set<Code*>& all) : runtime(runtime), code(code), all(all) {
    all.insert(&code);
  }
  Tiers(const Tiers&) = delete;
  Tiers& operator=(const Tiers&) = delete;
  ~Tiers() override {
    while (!optimized.empty()) optimized.begin()->second->invalidate();
    code.baseline = nullptr;
    use_lower_entry();
    all.erase(&code);
  }

  OptimizedCode* find(uint32_t key) const {
    auto found = optimized.find(key);
    return found != optimized.end() ? found->second.get() : nullptr;
  }

  // Makes calls enter baseline code, or the interpreter if there is none or a debugger has set traps, which baseline
  // code lacks.
  void use_lower_entry() const {
    bool has_baseline = code.baseline != nullptr && !code.traps;
    set_entry(runtime, code, has_baseline ? code.baseline[0] : enter_interpreter, Tier::Baseline);
  }

  Runtime& runtime;
  Code& code;
  std::unordered_set<Code*>& all;
  std::optional<BaselineCode> baseline;
  gc::Charge charge;  // For the baseline code.
  std::map<uint32_t, std::shared_ptr<OptimizedCode>> optimized;
  DependentRef only_closure_dependent;
  std::set<uint32_t> overlong_loops;  // The heads of loops that are too long to compile.
  Ration::Turn turn;
  uint32_t attempts = 0, deopts = 0, failed_guards = 0;
  uint32_t entries_at_last_check = 0, checks_in_one_call = 0, checks_in_line = 0;
  std::chrono::steady_clock::time_point last_timed;  // Only for a huge function.
};

}  // namespace weft::jit
