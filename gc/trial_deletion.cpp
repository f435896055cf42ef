#include "gc/trial_deletion.h"

#include <algorithm>

namespace weft::gc {
namespace {

class Trial {
 public:
  Trial(Counter& counter, size_t budget_bytes) : counter_(counter), budget_bytes_(budget_bytes) {
    // Shapes, prototypes and code seldom die. References to them are not followed, and count as from outside.
    edges_.keep_tallies();
  }

  CycleYield run(size_t candidates) {
    for (Cell* root : counter_.roots()) root->state |= Cell::kRooted;
    counter_.take_candidates(candidates, [&](Cell& candidate) { enlist(candidate, budget_bytes_); });
    subtract_inner_counts();
    for (Cell* root : counter_.roots()) root->state &= ~Cell::kRooted;

    for (Cell* cell : members_.cells())
      if (is_grey(*cell) && cell->count > 0) restore_from(*cell);
    release_what_grey_holds();
    size_t freed = free_grey();
    return {freed, members_.size() - freed};
  }

 private:
  static bool is_member(const Cell& cell) { return (cell.state & Cell::kOnTrial) != 0; }
  static bool is_grey(const Cell& cell) { return (cell.state & Cell::kGrey) != 0; }

  void enlist(Cell& cell, size_t room) {
    if (cell.state & (Cell::kOnTrial | Cell::kAcyclic | Cell::kRooted | Cell::kTenured)) return;
    size_t bytes = counter_.size_of(cell);
    if (bytes > room) return;
    spent_bytes_ += bytes;
    cell.state |= Cell::kOnTrial | Cell::kGrey;
    members_.push(&cell);
  }

  // The budget left only shrinks. So a cell that is refused once cannot join later, having missed a subtraction.
  void subtract_inner_counts() {
    constexpr size_t kBatch = 64;  // Enough edges at a time for their targets to be fetched ahead.
    for (size_t next = 0; next < members_.size();) {
      for (size_t end = std::min(next + kBatch, members_.size()); next < end; next++)
        counter_.visit(*members_.cells()[next], edges_);
      edges_.drain([&](Cell& cell) {
        enlist(cell, budget_bytes_ - std::min(spent_bytes_, budget_bytes_));
        is_member(cell) ? void(cell.count--) : outside_.push(&cell);
      });
    }
  }

  void acquit(Cell& cell) {
    cell.state &= ~Cell::kGrey;
    cell.note_survival();
    counter_.visit(cell, edges_);
  }

  void restore_from(Cell& held) {
    has_survivors_ = true;
    acquit(held);
    edges_.drain([&](Cell& cell) {
      if (!is_member(cell)) return;
      cell.count++;
      if (is_grey(cell)) acquit(cell);
    });
  }

  // Every dead cell is visited before any is destroyed, since a visit may read what another cell owns.
  void release_what_grey_holds() {
    auto release_shared = [&](Cell& cell, uint32_t times) { counter_.decrement(cell, times); };
    if (!has_survivors_) {
      for (Cell* target : outside_.cells()) counter_.decrement(*target);
      return edges_.take_tallies(release_shared);
    }
    edges_.take_tallies([](Cell&, uint32_t) {});
    for (Cell* cell : members_.cells()) {
      if (!is_grey(*cell)) continue;
      counter_.visit(*cell, edges_);
      while (!edges_.empty())
        if (Cell& target = *edges_.pop(); !is_member(target)) counter_.decrement(target);
    }
    edges_.take_tallies(release_shared);
  }

  size_t free_grey() {
    size_t freed = 0;
    for (Cell* cell : members_.cells()) {
      cell->state &= ~Cell::kOnTrial;
      if (!is_grey(*cell)) continue;
      counter_.free(*cell);
      freed++;
    }
    return freed;
  }

  Counter& counter_;
  const size_t budget_bytes_;
  size_t spent_bytes_ = 0;
  Visitor edges_;
  CellStack members_;
  CellStack outside_;  // What members hold beyond the trial.
  bool has_survivors_ = false;
};

}  // namespace

CycleYield collect_cycles(Counter& counter, CycleBudget budget) {
  return Trial(counter, budget.bytes).run(budget.candidates);
}

}  // namespace weft::gc
