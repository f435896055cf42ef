#include "gc/finalization.h"

#include <algorithm>

namespace weft::gc {

bool Finalization::mark(Cell& cell) {
  if (cell.state & Cell::kFinalizable) return false;
  cell.add_state(Cell::kFinalizable);
  marked_.push_back(&cell);
  return true;
}

void Finalization::count_references() {
  for (; counted_ < marked_.size(); counted_++) counter_.increment(*marked_[counted_]);
  for (Cell* cell : queue_) counter_.add_root(*cell);
}

std::span<Cell* const> Finalization::put_last_in_line(size_t newcomers) {
  std::rotate(queue_.begin(), queue_.end() - static_cast<ptrdiff_t>(newcomers), queue_.end());
  return {queue_.data(), newcomers};
}

Cell* Finalization::next() {
  if (queue_.empty()) return nullptr;
  Cell* cell = queue_.back();
  queue_.pop_back();
  cell->remove_state(Cell::kFinalizable);
  return cell;
}

void Finalization::forget_all() {
  queue_if([](Cell&) { return true; });
  queue_.clear();
}

}  // namespace weft::gc
