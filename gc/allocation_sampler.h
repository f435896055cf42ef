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
  size_t longest_run(size_t size_class);  // In bytes.
  void note_run(size_t size_class, Heap::Run run);
  void note_unused(size_t size_class, size_t bytes);  // At the end of the last run.

  void consider(const void* cell, size_t bytes);  // For any other memory, which lives as long as the cell.
  void bury_dead();                               // At the end of a collection, before any memory is used again.

 protected:
  AllocationSampler() = default;
  ~AllocationSampler() = default;

  // The cell has no contents yet. It stands for so many bytes: its own, and those of the cells that were passed over.
  virtual void on_pick(const void* cell, size_t bytes) = 0;
  void follow(const void* cell, size_t bytes, const void* site);  // Before the next collection.
  virtual void on_death(size_t bytes, const void* site) = 0;

 private:
  struct Countdown {
    size_t bytes_before = 0;  // A whole number of cells.
    size_t weight = 0;        // Of the cell that follows them. 0 until one has been drawn.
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
