// The numbers that say when a function is worth each compiler.
#pragma once

#include <chrono>

#include "vm/stack/options.h"

namespace weft::jit {

struct Policy {
  // The first five are budgets, which count a function's entries and back-edges.
  int32_t before_baseline;
  int64_t before_starting;  // Over all functions: a script that ends sooner is not worth starting LLVM for.
  int32_t before_optimizing;
  int32_t before_recompiling;  // Times the number of attempts.
  int32_t between_checks;
  // `before_optimizing` and `before_recompiling` are multiplied by this when no core is free, so that the script pays
  // for the compilation itself. Compiling a function takes about 3 ms, and then saves some tens of nanoseconds in each
  // call.
  int32_t patience_alone;

  // Quick code burns a unit of fuel for each node that it runs, and the function goes to LLVM when the fuel is spent.
  // LLVM takes about as long to compile a node as quick code takes to run it 50,000 times, and its code then saves a
  // sixth of the time. So the first two amounts are for each node of the graph.
  int64_t fuel_with_spare_core;
  int64_t fuel_alone;
  int64_t fuel_between_checks;

  // How many budgets one call must use up before its loop gets code of its own. This applies to a function that is
  // called often or has optimized code already, since it may soon be entered anew.
  uint32_t checks_before_loop_entry;
  uint32_t max_attempts;
};

inline constexpr Policy kUsualPolicy{.before_baseline = 200,
                                     .before_starting = 100'000,
                                     .before_optimizing = 4000,
                                     .before_recompiling = 1500,
                                     .between_checks = 400,
                                     .patience_alone = 16,
                                     .fuel_with_spare_core = 20'000,
                                     .fuel_alone = 400'000,
                                     .fuel_between_checks = 1'000'000,
                                     .checks_before_loop_entry = 25,
                                     .max_attempts = 60};
inline constexpr Policy kStressPolicy{.before_baseline = 1,
                                      .before_starting = 0,
                                      .before_optimizing = 3,
                                      .before_recompiling = 6,
                                      .between_checks = 2,
                                      .patience_alone = 1,
                                      .fuel_with_spare_core = 10,
                                      .fuel_alone = 10,
                                      .fuel_between_checks = 100,
                                      .checks_before_loop_entry = 1,
                                      .max_attempts = 8};
inline constexpr Policy kRationedPolicy{.before_baseline = 4,
                                        .before_starting = 0,
                                        .before_optimizing = 3,
                                        .before_recompiling = 6,
                                        .between_checks = 16,
                                        .patience_alone = 1,
                                        .fuel_with_spare_core = 10'000,
                                        .fuel_alone = 10'000,
                                        .fuel_between_checks = 100,
                                        .checks_before_loop_entry = 1,
                                        .max_attempts = 60};

// --stress=jit with --seed compiles only what a real program can afford: see jit/ration.h.
inline bool is_rationed(const Options& options) { return options.stress_jit && options.random_seed != 0; }

inline const Policy& policy_for(const Options& options) {
  return is_rationed(options) ? kRationedPolicy : options.stress_jit ? kStressPolicy : kUsualPolicy;
}

// After so many failed guards, a function is compiled with the `mixes_numbers` and `is_cautious` of its request.
inline constexpr uint32_t kDeoptsBeforeMixedNumbers = 1, kDeoptsBeforeCaution = 8;
// Feedback does not record wide integers, and code that accepts them is slower to compile. So a function is compiled to
// accept them only once its checks keep failing.
inline constexpr uint32_t kDeoptsBeforeWideIntegers = 2;
// A function with this many instructions is timed over kTurnsToTime entries and back-edges. It stays interpreted while
// they take more than kSlowTurn each.
inline constexpr uint32_t kHugeFunction = 50'000;
inline constexpr int32_t kTurnsToTime = 20'000;
inline constexpr std::chrono::nanoseconds kSlowTurn{1000};
inline constexpr int64_t kNodesInAnyCompilation = 60;  // What LLVM spends however small the function is.
// On a large function with static types, LLVM takes longer for each node and gains less. So the fuel for each node
// grows by its usual amount with every so many nodes.
inline constexpr int64_t kNodesForMoreFuel = 300, kMostTimesFuel = 16;

}  // namespace weft::jit
