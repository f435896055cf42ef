// --stress=jit with --seed: how much may be compiled at once and out of turn, so that a real program still ends.
//
// The lower tiers earn credit as they work, and a compilation spends it by the size of its graph. No clock is read, so
// a seed makes the same choices in every run. Half of the credit is for functions that have barely run, at moments that
// the seed picks. The other half is for those that are hot, without which the run would be slow for another reason.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>

#include "jit/policy.h"

namespace weft::jit {

class Ration {
 public:
  // How much one function has run since it was last compiled.
  struct Turn {
    int64_t ticks = 0;        // Entries and back-edges.
    int64_t lucky_tick = -1;  // When it may be compiled early. Negative until that is drawn, and 0 once it has passed.
  };

  explicit Ration(uint64_t seed) : dice_(seed) {}

  void earn(Turn& turn, int64_t ticks, int64_t instruction_count) {
    // The first few wait little, so that a short script is not left unoptimized by chance.
    if (turn.lucky_tick < 0)
      turn.lucky_tick = int64_t{1} << dice_() % (draws_++ < kFirstDraws ? kFirstTickBits : kLuckyTickBits);
    turn.ticks += ticks;
    int64_t work = ticks * (kWorkOfAnyTick + std::min(instruction_count, kMostInstructionsInATick));
    early_credit_ += work;
    hot_credit_ += work;
  }

  // Whether the function may be compiled now. If so, the caller must then call `spend`.
  bool admits(Turn& turn) {
    bool is_lucky = turn.lucky_tick > 0 && turn.ticks >= turn.lucky_tick;
    if (is_lucky) turn.lucky_tick = 0;
    paying_ = is_lucky ? &early_credit_ : &hot_credit_;
    if (*paying_ < 0 || (!is_lucky && turn.ticks < kHotTicks)) return false;
    turn = {};
    return true;
  }
  bool admits_routine() {
    paying_ = &early_credit_;
    return early_credit_ >= 0 && dice_() % kPatternOneIn == 0;
  }
  void spend(size_t nodes, bool is_quick) {
    *paying_ -= (kNodesInAnyCompilation + static_cast<int64_t>(nodes)) * (is_quick ? kQuickWorkPerNode : kWorkPerNode);
  }

 private:
  // Work is in instructions of the lower tiers. LLVM gets a few times as long as they have taken.
  static constexpr int64_t kWorkOfAnyTick = 10, kMostInstructionsInATick = 100;
  static constexpr int64_t kWorkPerNode = 1800, kQuickWorkPerNode = 300;
  static constexpr int64_t kFirstCredit = 1500 * kWorkPerNode;
  static constexpr int64_t kHotTicks = 6000;
  static constexpr uint64_t kLuckyTickBits = 12, kPatternOneIn = 16;
  static constexpr uint64_t kFirstDraws = 4, kFirstTickBits = 5;

  std::mt19937_64 dice_;
  uint64_t draws_ = 0;
  int64_t early_credit_ = kFirstCredit, hot_credit_ = kFirstCredit;
  int64_t* paying_ = &hot_credit_;
};

}  // namespace weft::jit
