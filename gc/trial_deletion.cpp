#include "gc/trial_deletion.h"

namespace weft::gc {

namespace {

class Trial {
 public:
  explicit Trial(Counter& counter) : counter_(counter) {}

  CycleYield run() {
    for (Cell* root : counter_.roots()) root->state |= Cell::kRooted;
    counter_.take_candidates([&](Cell& candidate) { subtract_from(candidate); });
    for (Cell* cell : members_.cells())
      if (is_grey(*cell) && cell->count > 0) restore_from(*cell);
    size_t freed = free_grey();
    for (Cell* root : counter_.roots()) root->state &= ~Cell::kRooted;
    counter_.apply_decrements();
    return {freed, members_.size() - freed};
  }

 private:
  static bool is_exempt(const Cell& cell) { return (cell.state & (Cell::kAcyclic | Cell::kRooted)) != 0; }
  static bool is_grey(const Cell& cell) { return (cell.state & Cell::kGrey) != 0; }

  void enlist(Cell& cell) {
    if (is_grey(cell)) return;
    cell.state |= Cell::kGrey;
    members_.push(&cell);
    counter_.visit(cell, edges_);
  }

  void subtract_from(Cell& candidate) {
    if (!is_exempt(candidate)) enlist(candidate);
    while (!edges_.empty()) {
      Cell& cell = *edges_.pop();
      if (is_exempt(cell)) continue;
      cell.count--;
      enlist(cell);
    }
  }

  void acquit(Cell& cell) {
    cell.state &= ~Cell::kGrey;
    counter_.visit(cell, edges_);
  }

  void restore_from(Cell& held) {
    acquit(held);
    while (!edges_.empty()) {
      Cell& cell = *edges_.pop();
      if (is_exempt(cell)) continue;
      cell.count++;
      if (is_grey(cell)) acquit(cell);
    }
  }

  // Every dead cell is visited before any is destroyed, since a visit may read what another cell owns.
  size_t free_grey() {
    for (Cell* cell : members_.cells()) {
      if (!is_grey(*cell)) continue;
      counter_.visit(*cell, edges_);
      while (!edges_.empty())
        if (Cell& target = *edges_.pop(); is_exempt(target)) counter_.decrement(target);
    }
    size_t freed = 0;
    for (Cell* cell : members_.cells()) {
      if (!is_grey(*cell)) continue;
      counter_.free(*cell);
      freed++;
    }
    return freed;
  }

  Counter& counter_;
  Visitor edges_;
  CellStack members_;
};

}  // namespace

CycleYield collect_cycles(Counter& counter) { return Trial(counter).run(); }

}  // namespace weft::gc
