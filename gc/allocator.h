// Finds memory for new cells. It hands out the gaps between old cells as runs, which inline code then bump-allocates.
// Only old cells are recorded, so at the end of an epoch every cell that was not promoted is free again, without being
// looked at.
#pragma once

#include "gc/arena.h"
#include "gc/heap.h"

namespace weft::gc {

class Allocator {
 public:
  static constexpr size_t kMaxMediumBytes = Block::kBytes / 2;

  Allocator(Arena& arena, std::span<Heap::Run> runs, HeapOptions options);

  static size_t usable_size(size_t bytes);

  // For when inline allocation has failed. Null without memory.
  void* allocate(size_t bytes, size_t zeroed_bytes, Growth growth);
  bool grow(Cell& large, size_t bytes);  // Grows the cell in place, if the memory after it is free.
  void close_runs();  // Takes back the unused ends of the runs, which `find_cell` would mistake for cells.
  Cell* find_cell(const void* interior) const;  // Old or young; null if there is none.
  bool is_old_cell(const void* address) const;  // Whether an old cell starts at the address.

  // Records the cell as old, and returns its size.
  WEFT_INLINE size_t promote(Cell& cell) {
    Block& block = Segment::block_of(&cell);
    Segment::bits_of(&cell).old |= CellBits::bit(&cell);
    block.old_cells++;
    old_bytes_ += block.cell_bytes;
    return block.cell_bytes;
  }
  void promote_early(Cell& cell) { early_bytes_ += promote(cell); }  // In the middle of an epoch.
  // The cell's memory stays as it is until `end_epoch`.
  WEFT_INLINE void free(Cell& cell) {
    Block& block = Segment::block_of(&cell);
    Segment::bits_of(&cell).old &= ~CellBits::bit(&cell);
    block.old_cells--;
    old_bytes_ -= block.cell_bytes;
    touch(block);
  }
  void end_epoch();

  size_t old_bytes() const { return old_bytes_; }
  size_t handed_out_bytes() const { return handed_out_bytes_; }
  size_t taken_bytes() const { return old_bytes_ + handed_out_bytes_ - early_bytes_; }
  size_t young_bytes() const;

  AllocationSampler* sampler = nullptr;

 private:
  static constexpr size_t kInlineClasses = Heap::size_class(Heap::kMaxInlineBytes) + 1;
  // A medium class is named by how many of its cells fit in a block.
  static constexpr size_t kClasses = kInlineClasses + Block::kBytes / Heap::kMaxInlineBytes + 1;

  struct SizeClass {
    Block* current;
    Block* with_room;
  };

  WEFT_INLINE void touch(Block& block) {
    if (block.is_touched) return;
    block.is_touched = true;
    touched_.push_back(&block);
  }
  Heap::Run next_inline_run(size_t size_class, size_t cell_bytes);
  Heap::Run next_run(size_t size_class, size_t cell_bytes, size_t wanted_bytes);
  Heap::Run next_run_in(Block& block, size_t wanted_bytes);
  Block* next_block(size_t size_class, size_t cell_bytes);
  void* allocate_large(size_t bytes, size_t zeroed_bytes, Growth growth);
  static void link_tail(Block& head, size_t first, size_t end);
  void list(Block& block);
  void unlist(Block& block);
  void poison_free_cells(Block& block);

  Arena& arena_;
  std::span<Heap::Run> runs_;
  size_t run_bytes_;
  bool poisons_;
  size_t old_bytes_ = 0;
  size_t handed_out_bytes_ = 0;
  size_t early_bytes_ = 0;  // The part of `handed_out_bytes_` that `promote_early` has made old.
  std::vector<Block*> touched_;
  std::array<SizeClass, kClasses> classes_{};
};

}  // namespace weft::gc
