// One mapping of the heap's memory, cut into blocks. It begins with the tables that hold what the collector knows of
// each block and each cell. A segment is aligned to 32 MB, so masking a cell's address finds those tables.
//
// A cell that is too large for such a segment gets an oversized one to itself. It begins where a first block would.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <utility>

#include "gc/cell.h"

namespace weft::gc {

// Holds cells of one size, or a part of one large cell.
struct Block {
  static constexpr size_t kBytes = size_t{32} << 10;

  enum class Use : uint8_t { Free, Small, Large, LargeTail };

  size_t cell_bytes;
  Block* previous;  // In its class's list of blocks with room.
  Block* next;      // In the same list. In each block of a large cell, the cell's first block instead.
  uint16_t old_cells;
  uint16_t handed_out;  // Below this offset, a cell that is not old was allocated in this epoch.
  uint8_t size_class;
  Use use;
  bool is_dirty : 1;  // It has been written since the system supplied it.
  bool is_listed : 1;
  bool is_touched : 1;   // Cells were allocated or freed here in this epoch.
  bool has_noticed : 1;  // A cell here that is not acyclic has had one of the Cell::kNoticed bits.
  bool has_candidates;
};

// One bit for each of 64 granules. A cell has the bit of the granule that it starts in, and is no smaller than one.
struct CellBits {
  static constexpr size_t kGranule = 16;
  static constexpr size_t kBytesCovered = 64 * kGranule;

  static uint64_t bit(const void* cell) { return uint64_t{1} << (reinterpret_cast<uintptr_t>(cell) / kGranule % 64); }

  uint64_t old, marked, candidate;
};

class Segment {
 public:
  static constexpr size_t kBytes = size_t{32} << 20;
  static constexpr size_t kBlocks = kBytes / Block::kBytes;
  static constexpr size_t kTableBlocks = 26;  // The tables take the place of the first blocks.
  static constexpr size_t kMaxCapacity = kBlocks - kTableBlocks;

  static Segment* map(size_t capacity, bool wants_huge_pages);  // In blocks. Null if the system refuses.
  void unmap();
  void clear();  // Empties the segment for another heap to use, and keeps its pages.

  // The address is the start of a cell, or an entry in the tables.
  static Segment& of(const void* address) {
    return *std::bit_cast<Segment*>(reinterpret_cast<uintptr_t>(address) & ~(kBytes - 1));
  }
  static Block& block_of(const void* cell) { return of(cell).blocks_[offset_of(cell) / Block::kBytes]; }
  static CellBits& bits_of(const void* cell) { return of(cell).bits_[offset_of(cell) / CellBits::kBytesCovered]; }
  static char* start_of(const Block& block) {
    Segment& segment = of(&block);
    return reinterpret_cast<char*>(&segment) + (&block - segment.blocks_.data()) * Block::kBytes;
  }
  static bool is_marked(const void* cell) { return (bits_of(cell).marked & CellBits::bit(cell)) != 0; }
  // False if it was marked already.
  static bool mark(const void* cell) {
    uint64_t& marked = bits_of(cell).marked;
    return (std::exchange(marked, marked | CellBits::bit(cell)) & CellBits::bit(cell)) == 0;
  }
  static void unmark(const void* cell) { bits_of(cell).marked &= ~CellBits::bit(cell); }
  static size_t offset_of(const void* address) { return reinterpret_cast<uintptr_t>(address) % kBytes; }

  // Whether the address lies in a block that has ever been taken.
  bool contains(const void* address) const {
    uintptr_t cells = reinterpret_cast<uintptr_t>(this) + kTableBlocks * Block::kBytes;
    return reinterpret_cast<uintptr_t>(address) - cells < (frontier_ - kTableBlocks) * Block::kBytes;
  }
  Block& block_around(const void* interior) { return is_oversized() ? blocks_[kTableBlocks] : block_of(interior); }
  std::span<Block> blocks() { return {&blocks_[kTableBlocks], is_oversized() ? 1 : frontier_ - kTableBlocks}; }

  size_t capacity() const { return end_ - kTableBlocks; }
  bool is_oversized() const { return capacity() > kMaxCapacity; }
  bool is_full() const { return is_oversized() ? !is_empty() : taken_ == capacity(); }
  bool is_empty() const { return taken_ == 0; }
  size_t dirty_free_blocks() const { return dirty_free_; }

  Block* take(size_t count);  // Adjacent blocks, as low as possible. Null if there are none.
  bool extend(Block* first, size_t count, size_t added);  // Takes the blocks that follow those, if they are free.
  void give_back(Block* first, size_t count);
  void return_to_system(size_t count);  // The pages of this many dirty free blocks, from the top.

  uint32_t number = 0;  // Small, and unique among the heap's segments.

 private:
  explicit Segment(size_t capacity) : end_(kTableBlocks + capacity) {}

  bool is_taken(size_t index) const { return (taken_bits_[index / 64] >> (index % 64) & 1) != 0; }
  size_t next_free(size_t index) const;
  void note_taken(size_t first, size_t count);

  // These three are indices of blocks.
  const size_t end_;
  size_t frontier_ = kTableBlocks;     // No block from here on has been taken.
  size_t lowest_free_ = kTableBlocks;  // No block below it is free.
  size_t taken_ = 0, dirty_free_ = 0;
  std::array<uint64_t, kBlocks / 64> taken_bits_{};
  // Left as the system supplies them, which is zeroed, so that only the pages in use take memory.
  std::array<Block, kBlocks> blocks_;
  std::array<CellBits, kBytes / CellBits::kBytesCovered> bits_;
};

static_assert(sizeof(Segment) <= Segment::kTableBlocks * Block::kBytes);

}  // namespace weft::gc
