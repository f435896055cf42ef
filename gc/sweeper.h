// Ends a full run, by making each cell that was left unmarked let go of what it holds. Counting then frees them all, so
// the counts stay exact, and the work can be spread over epochs like any other decrements.
//
// Acyclic cells are left to their counts alone. So an interned string or a shape may be found and used again meanwhile.
#pragma once

#include <vector>

#include "gc/undertaker.h"

namespace weft::gc {

class Sweeper {
 public:
  Sweeper(Arena& arena, Counter& counter);
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  ~Sweeper();

  // Runs the destructors of dead cells and tells their observers. Call it before the program runs again, or a table
  // could still lead the program to those cells.
  void announce_deaths();
  // The budget is in cells. With an undertaker, the dead cells are handed to it instead of being released here.
  void sweep(size_t budget, Undertaker* undertaker = nullptr);
  bool is_done() const { return blocks_.empty(); }

  // A dead cell that is not yet swept may still read memory that belonged to a destroyed one.
  void free_at_end(void* memory) { to_free_.push_back(memory); }

  size_t dead_cells() const { return dead_cells_; }
  size_t dead_bytes() const { return dead_bytes_; }

 private:
  Arena& arena_;
  Counter& counter_;
  std::vector<char*> blocks_;  // The start of each block that is still to be swept. A block may have been freed since.
  std::vector<Cell*> noticed_;
  std::vector<void*> to_free_;
  size_t dead_cells_ = 0, dead_bytes_ = 0;
};

}  // namespace weft::gc
