// Picks allocations at random, each byte as likely as any other, and follows the picked cells until they die.
//
// Inline allocation knows nothing of this. The allocator cuts its runs short, so that the cell which is to be picked
// is the first of a run, and takes the slow path.
#pragma once

#include <array>
#include <random>
#include <vector>

#include "gc/heap.h"

namespace weft::gc {

class AllocationSampler {
 public:
  // For cells that are allocated from runs.
  size_t longest_run(size_t size_class);  // The most bytes that the next run may have.
  void note_run(size_t size_class, Heap::Run run);
  void note_unused(size_t size_class, size_t bytes);  // The last bytes of the latest run were never allocated.

  void consider(const void* cell, size_t bytes);  // May pick memory that came from no run, and lives as long as `cell`.
  // Reports the followed cells that died. Call it at the end of a collection, before any memory is reused.
  void bury_dead();

 protected:
  AllocationSampler() = default;
  ~AllocationSampler() = default;

  // The picked cell has no contents yet. `bytes` is its size plus that of the cells that were passed over.
  virtual void on_pick(const void* cell, size_t bytes) = 0;
  // Asks for `on_death` when the cell dies. Call it before the next collection.
  void follow(const void* cell, size_t bytes, const void* site);
  virtual void on_death(size_t bytes, const void* site) = 0;

 private:
  struct Countdown {
    size_t bytes_before = 0;  // A whole number of cells.
    size_t weight = 0;        // The bytes that the next picked cell stands for. 0 until it has been drawn.
  };
  struct Followed {
    const void* cell;
    size_t bytes;
    const void* site;
  };

  double mean_gap() const;
  Countdown draw(size_t cell_bytes);
  void pick(const void* cell, size_t bytes);

  std::array<Countdown, Heap::size_class(Heap::kMaxInlineBytes) + 1> countdowns_{};
  std::vector<Followed> followed_;
  size_t picked_bytes_ = 0;
  std::mt19937_64 random_;  // With the same seed in every run.
};

}  // namespace weft::gc
