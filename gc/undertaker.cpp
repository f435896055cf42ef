#include "gc/undertaker.h"

namespace weft::gc {

Undertaker::~Undertaker() {
  if (is_at_work_) helper_thread::end(*this);
}

void Undertaker::begin() {
  if (dead_.empty() && counter_.pending_decrements().empty()) return;
  counter_.swap_decrements(decrements_);
  is_at_work_ = true;
  helper_thread::begin(*this);
}

bool Undertaker::end() {
  if (std::exchange(is_at_work_, false)) helper_thread::end(*this);
  bool has_finished = dead_.empty() && decrements_.empty();
  release_dead(SIZE_MAX);
  decrements_.take_tallies([&](Cell& cell, uint32_t times) { Counter::fold_decrements(cell, times, decrements_); });
  // The larger of the two is not copied.
  if (decrements_.size() > counter_.pending_decrements().size()) counter_.swap_decrements(decrements_);
  while (!decrements_.empty()) counter_.decrement(*decrements_.pop());
  while (!candidates_.empty()) counter_.add_candidate(*candidates_.pop());
  while (!freed_.empty()) counter_.free_unnoticed(*freed_.pop());
  for (CellStack* stack : std::initializer_list<CellStack*>{&dead_, &decrements_, &noticed_, &candidates_, &freed_})
    stack->trim();
  return has_finished;
}

void Undertaker::decrement_noticed() {
  size_t count = noticed_.size();
  while (!noticed_.empty()) counter_.decrement(*noticed_.pop());
  counter_.apply_decrements(count);
}

// Every dead cell is released before any is freed.
void Undertaker::run(const std::atomic<bool>& must_stop) {
  constexpr size_t kStep = 2048;
  while (!dead_.empty() && !must_stop.load(std::memory_order_relaxed)) release_dead(kStep);
  while (dead_.empty() && !must_stop.load(std::memory_order_relaxed)) {
    if (decrements_.empty())
      decrements_.take_tallies([&](Cell& cell, uint32_t times) { Counter::fold_decrements(cell, times, decrements_); });
    if (decrements_.empty()) return;
    decrement(kStep);
  }
}

void Undertaker::release_dead(size_t limit) {
  dead_.drain(
      [&](Cell& cell) {
        if (!(cell.shared_state() & Cell::kAcyclic)) counter_.release(cell, decrements_);
      },
      limit);
}

void Undertaker::decrement(size_t limit) {
  auto decrement_one = [&](Cell& cell) {
    uint16_t state = cell.shared_state();
    if (cell.count > 1) {
      cell.count--;
      if (!(state & (Cell::kAcyclic | Cell::kTenured))) candidates_.push(&cell);
    } else if (state & Cell::kNoticed) {
      noticed_.push(&cell);
    } else {
      cell.count = 0;
      counter_.visit(cell, decrements_);
      freed_.push(&cell);
    }
  };
  decrements_.drain(decrement_one, limit);
}

}  // namespace weft::gc
