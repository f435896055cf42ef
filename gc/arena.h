// The heap's address space: one reservation, cut into blocks. What the collector knows of a block or a cell lies in
// side tables that an address indexes directly. The system supplies pages only as they are touched.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "gc/cell.h"

namespace weft::gc {

// Holds cells of one size, or a part of one large cell.
struct Block {
  static constexpr size_t kBytes = 32 * 1024;

  enum class Use : uint8_t { Free, Small, Large, LargeTail };

  size_t cell_bytes;
  Block* previous;  // In its class's list of blocks with room.
  Block* next;      // Likewise; for a LargeTail, the block where the cell begins.
  uint16_t old_cells;
  uint16_t handed_out;  // Below this offset, a cell that is not old was zeroed in this epoch.
  uint8_t size_class;
  Use use;
  bool is_zero : 1;
  bool is_listed : 1;
  bool is_touched : 1;  // Cells were allocated or freed here in this epoch.
  bool has_candidates;
};

// One bit for each of 64 granules. A cell has the bit of its first granule.
struct CellBits {
  static constexpr size_t kGranule = 16;
  static constexpr size_t kBytesCovered = 64 * kGranule;

  static uint64_t bit(const void* cell) { return uint64_t{1} << (reinterpret_cast<uintptr_t>(cell) / kGranule % 64); }

  uint64_t old, marked, candidate;
};

class Arena {
 public:
  Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // Adjacent blocks, as low as possible; null if there is no room.
  Block* take(size_t count);
  void give_back(Block* first, size_t count);
  void return_to_system(size_t bytes_to_keep);  // Of free blocks.

  bool contains(const void* address) const { return offset_of(address) < frontier_ * Block::kBytes; }
  Block& block_of(const void* address) const { return blocks_[offset_of(address) / Block::kBytes]; }
  CellBits& bits_of(const void* address) const { return bits_[offset_of(address) / CellBits::kBytesCovered]; }
  char* start_of(const Block& block) const { return base_ + (&block - blocks_) * Block::kBytes; }
  std::span<Block> blocks() const { return {blocks_, frontier_}; }

  // Empty for a block in which no cell begins.
  std::span<CellBits> bits_in(const Block& block) const {
    size_t count = block.use == Block::Use::Small ? Block::kBytes / CellBits::kBytesCovered : 0;
    return {&bits_of(start_of(block)), block.use == Block::Use::Large ? 1 : count};
  }
  // Calls `action` on each cell of the block whose bit is in the mask that `select` makes of its CellBits.
  template <class Select, class Action>
  void for_each_cell(const Block& block, Select select, Action action) const {
    char* start = start_of(block);
    for (CellBits& bits : bits_in(block)) {
      for (uint64_t mask = select(bits); mask != 0; mask &= mask - 1)
        action(*reinterpret_cast<Cell*>(start + std::countr_zero(mask) * CellBits::kGranule));
      start += CellBits::kBytesCovered;
    }
  }
  template <class Action>
  void for_each_old_cell(Action action) const {
    for (Block& block : blocks()) for_each_cell(block, [](CellBits& bits) { return bits.old; }, action);
  }

 private:
  size_t offset_of(const void* address) const {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(base_);
  }
  bool is_free(size_t index) const { return (free_[index / 64] >> (index % 64) & 1) != 0; }
  size_t next_free(size_t index) const;
  bool extend_to(size_t frontier);

  char* base_;
  Block* blocks_;
  CellBits* bits_;
  size_t frontier_ = 0;  // No block from here on has been used.
  size_t capacity_;
  std::span<char> mapping_;
  std::vector<uint64_t> free_;  // A bit for each block below the frontier.
  size_t lowest_free_ = 0;      // No block below it is free.
  size_t dirty_free_ = 0;       // Free blocks that hold memory.
};

}  // namespace weft::gc
