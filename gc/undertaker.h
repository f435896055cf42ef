// Releases dead cells and applies decrements on the helper thread, while the program runs.
//
// That needs no lock. Only the collector touches counts, and it takes this work back before each pause. The program
// cannot reach a cell whose count falls to zero, unless the cell is Cell::kNoticed: then a table, such as that of
// interned strings, may still lead to it, so its last decrement is left for the pause. The allocator's bitmaps are also
// updated only in the pause.
#pragma once

#include "gc/counter.h"
#include "gc/helper_thread.h"

namespace weft::gc {

class Undertaker final : Chore {
 public:
  explicit Undertaker(Counter& counter) : counter_(counter) { decrements_.keep_tallies(); }
  Undertaker(const Undertaker&) = delete;
  Undertaker& operator=(const Undertaker&) = delete;
  ~Undertaker();

  void add_dead(Cell& cell) { dead_.push(&cell); }  // As Counter::release, but later.
  void begin();  // Hands the helper thread the dead cells and all pending decrements.
  bool end();    // Takes the work back. False if the helper thread had not finished.
  // Does the decrements that only a pause may do, once its increments are done. Left to wait, they would pile up.
  void decrement_noticed();

 private:
  void run(const std::atomic<bool>& must_stop) override;
  void release_dead(size_t limit);
  void decrement(size_t limit);

  Counter& counter_;
  bool is_at_work_ = false;
  CellStack dead_;
  Visitor decrements_;
  CellStack noticed_, candidates_, freed_;
};

}  // namespace weft::gc
