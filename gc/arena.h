// A heap's memory: segments, which it maps as it grows and unmaps as it shrinks. Nothing is reserved ahead, so a small
// heap takes 3 MB of address space, and the system supplies pages only as they are touched.
#pragma once

#include <vector>

#include "gc/segment.h"

namespace weft::gc {

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // Takes adjacent blocks, from the oldest segment that has them. Null without memory.
  Block* take(size_t count);
  // Like `take`, but in a new segment with spare addresses for `extend`, unless `ulimit` makes addresses scarce.
  Block* take_with_room_to_grow(size_t count);
  bool extend(Block* first, size_t count, size_t added);
  void give_back(Block* first, size_t count);
  void return_to_system(size_t bytes_to_keep);  // Releases the pages of free blocks, except about this many bytes.

  size_t segment_count() const { return by_age_.size(); }

  // These two take any address at all.
  bool contains(const void* address) const { return find_segment(address) != nullptr; }
  Block* find_block(const void* address) const {
    Segment* segment = find_segment(address);
    return segment != nullptr ? &segment->block_around(address) : nullptr;
  }

  // In no order. The action may free cells, but takes and gives back no block.
  template <class Action>
  void for_each_block(Action action) const {
    for (Segment* segment : by_age_)
      for (Block& block : segment->blocks()) action(block);
  }
  // Calls `action` on each cell of the block whose bit is in the mask that `select` makes of its CellBits.
  template <class Select, class Action>
  static void for_each_cell(const Block& block, Select select, Action action) {
    char* start = Segment::start_of(block);
    auto cell_bytes = static_cast<uint32_t>(block.cell_bytes);
    uint32_t covered = 0;
    for (CellBits& bits : bits_in(block)) {
      for (uint64_t mask = select(bits); mask != 0; mask &= mask - 1) {
        uint32_t offset = covered + std::countr_zero(mask) * CellBits::kGranule;
        // Cells of some sizes start in the middle of a granule every other time.
        if (cell_bytes % CellBits::kGranule != 0 && offset % cell_bytes != 0) offset += CellBits::kGranule / 2;
        action(*reinterpret_cast<Cell*>(start + offset));
      }
      covered += CellBits::kBytesCovered;
    }
  }
  template <class Action>
  void for_each_old_cell(Action action) const {
    for_each_block([&](Block& block) { for_each_cell(block, [](CellBits& bits) { return bits.old; }, action); });
  }

  void clear_marks();

  // Empty for a block in which no cell begins.
  static std::span<CellBits> bits_in(const Block& block) {
    size_t count = block.use == Block::Use::Small ? Block::kBytes / CellBits::kBytesCovered : 0;
    return {&Segment::bits_of(Segment::start_of(block)), block.use == Block::Use::Large ? 1 : count};
  }

 private:
  Segment* find_segment(const void* address) const {
    return recent_ != nullptr && recent_->contains(address) ? recent_ : search(address);
  }
  Segment* search(const void* address) const;
  bool machine_has_room(size_t blocks) const;
  Segment* add_segment(size_t blocks);
  Segment* adopt(Segment* segment);
  void remove(Segment& segment);

  std::vector<Segment*> by_age_, by_address_;
  mutable Segment* recent_ = nullptr;  // Where the last search ended.
  size_t first_with_room_ = 0;         // In `by_age_`. Every segment before it is full.
  size_t taken_blocks_ = 0;
};

}  // namespace weft::gc
