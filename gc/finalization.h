// The cells that are marked for finalization, and the queue of those whose finalizer is due. A marked cell has one
// extra count, so counting never frees it. It is due once that count is its only one, or a full run does not reach it.
#pragma once

#include <vector>

#include "gc/counter.h"

namespace weft::gc {

class Finalization {
 public:
  explicit Finalization(Counter& counter) : counter_(counter) {}

  bool mark(Cell& cell);  // False if it is marked already.
  void count_references();
  std::span<Cell* const> marked() const { return marked_; }

  // Returns the cells that joined the queue.
  template <class Predicate>
  std::span<Cell* const> queue_if(Predicate is_due) {
    size_t waiting = queue_.size();
    size_t kept = 0, kept_counted = 0;
    for (size_t i = 0; i < marked_.size(); i++) {
      Cell& cell = *marked_[i];
      if (is_due(cell)) {
        if (i < counted_) counter_.adopt_root(cell);
        queue_.push_back(&cell);
      } else {
        marked_[kept++] = &cell;
        kept_counted += i < counted_;
      }
    }
    marked_.resize(kept);
    counted_ = kept_counted;
    return put_last_in_line(queue_.size() - waiting);
  }
  bool has_queue() const { return !queue_.empty(); }
  Cell* next();
  void forget_all();

 private:
  std::span<Cell* const> put_last_in_line(size_t newcomers);

  Counter& counter_;
  std::vector<Cell*> marked_;  // In order of marking.
  size_t counted_ = 0;         // How many of them have their extra count yet.
  std::vector<Cell*> queue_;   // Served from the back. These are roots.
};

}  // namespace weft::gc
