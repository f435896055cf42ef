#include "gc/allocator.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "gc/allocation_sampler.h"
#include "gc/poison.h"

namespace weft::gc {

namespace {

constexpr size_t kRunBytes = 4096;
constexpr uint32_t kCacheLineBytes = 64;
constexpr size_t kStressRunBytes = 128;
constexpr size_t kMaxCellBytes = size_t{1} << 46;
constexpr int kPoison = 0xdb;

constexpr size_t kMinBytesWithRoomToGrow = size_t{4} << 20;
constexpr size_t kLargeAlignment = 16;

size_t blocks_for(size_t bytes) { return (bytes + Block::kBytes - 1) / Block::kBytes; }

// A fuller block has gaps too short to be worth finding.
bool has_room(const Block& block) { return block.old_cells * block.cell_bytes <= Block::kBytes * 2 / 3; }

// An empty run is not null, since allocation adds to its cursor before it looks at the limit.
void clear_runs(std::span<Heap::Run> runs) {
  static char nowhere[Heap::kMaxInlineBytes];
  std::ranges::fill(runs, Heap::Run{nowhere, nowhere});
}

}  // namespace

Allocator::Allocator(Arena& arena, std::span<Heap::Run> runs, HeapOptions options)
    : arena_(arena), runs_(runs), run_bytes_(options.stress ? kStressRunBytes : kRunBytes), poisons_(options.verify) {
  clear_runs(runs_);
}

size_t Allocator::usable_size(size_t bytes) {
  if (bytes <= Heap::kMaxInlineBytes) return Heap::size_class(bytes) * Heap::kGranule;
  bytes = __builtin_align_up(bytes, kLargeAlignment);
  if (bytes > kMaxMediumBytes) return blocks_for(bytes) * Block::kBytes;
  return __builtin_align_down(Block::kBytes / (Block::kBytes / bytes), kLargeAlignment);
}

void* Allocator::allocate(size_t bytes, size_t zeroed_bytes, Growth growth) {
  if (bytes > kMaxMediumBytes) return allocate_large(bytes, zeroed_bytes, growth);
  size_t cell_bytes = usable_size(bytes);
  char* cell = nullptr;
  if (bytes > Heap::kMaxInlineBytes) {
    cell = next_run(kInlineClasses + Block::kBytes / cell_bytes, cell_bytes, cell_bytes).cursor;
  } else {
    Heap::Run& run = runs_[Heap::size_class(bytes)];
    if (run.cursor == run.limit) run = next_inline_run(Heap::size_class(bytes), cell_bytes);
    cell = run.cursor;
    if (cell) run.cursor += cell_bytes;
  }
  if (cell && zeroed_bytes != 0) std::memset(cell, 0, std::min(zeroed_bytes, cell_bytes));
  return cell;
}

void Allocator::close_runs() {
  for (size_t size_class = 0; size_class < runs_.size(); size_class++) {
    Heap::Run& run = runs_[size_class];
    if (run.cursor == run.limit) continue;
    auto unused = static_cast<uint16_t>(run.limit - run.cursor);
    classes_[size_class].current->handed_out -= unused;
    handed_out_bytes_ -= unused;
    run.limit = run.cursor;
    if (sampler != nullptr) sampler->note_unused(size_class, unused);
  }
}

Heap::Run Allocator::next_inline_run(size_t size_class, size_t cell_bytes) {
  size_t wanted_bytes = std::max(run_bytes_, cell_bytes);
  if (sampler == nullptr) return next_run(size_class, cell_bytes, wanted_bytes);
  Heap::Run run = next_run(size_class, cell_bytes, std::min(wanted_bytes, sampler->longest_run(size_class)));
  if (run.cursor) sampler->note_run(size_class, run);
  return run;
}

Heap::Run Allocator::next_run(size_t size_class, size_t cell_bytes, size_t wanted_bytes) {
  Block*& block = classes_[size_class].current;
  do {
    if (!block) continue;
    Heap::Run run = next_run_in(*block, wanted_bytes);
    if (run.cursor) return run;
  } while ((block = next_block(size_class, cell_bytes)));
  return {};
}

Heap::Run Allocator::next_run_in(Block& block, size_t wanted_bytes) {
  char* start = Segment::start_of(block);
  auto cell_bytes = static_cast<uint32_t>(block.cell_bytes);
  auto is_old = [&](size_t offset) {
    return (Segment::bits_of(start + offset).old & CellBits::bit(start + offset)) != 0;
  };

  uint32_t begin = block.handed_out;
  if (block.old_cells != 0)
    while (begin + cell_bytes <= Block::kBytes && is_old(begin)) begin += cell_bytes;
  if (begin + cell_bytes > Block::kBytes) return {};

  auto limit = static_cast<uint32_t>(std::min(begin + wanted_bytes, Block::kBytes));
  uint32_t end = limit;
  if (block.old_cells != 0) {
    for (uint32_t offset = begin; offset < limit; offset = (offset | (CellBits::kBytesCovered - 1)) + 1) {
      uint64_t later = Segment::bits_of(start + offset).old >> (offset / CellBits::kGranule % 64);
      if (later == 0) continue;
      // The old cell starts in this granule, at its beginning or in its middle.
      uint32_t granule = offset / CellBits::kGranule + std::countr_zero(later);
      end = std::min<uint32_t>(limit, granule * CellBits::kGranule + CellBits::kGranule / 2);
      break;
    }
  }
  end -= (end - begin) % cell_bytes;

  unpoison(start + begin, end - begin);
  // The program is about to write all of it, a little at a time.
  for (uint32_t offset = begin; offset < end; offset += kCacheLineBytes) __builtin_prefetch(start + offset, 1);
  block.handed_out = static_cast<uint16_t>(end);
  handed_out_bytes_ += end - begin;
  return {start + begin, start + end};
}

Block* Allocator::next_block(size_t size_class, size_t cell_bytes) {
  Block* block = classes_[size_class].with_room;
  if (block) {
    unlist(*block);
  } else {
    block = arena_.take(1);
    if (!block) return nullptr;
    block->use = Block::Use::Small;
    block->size_class = static_cast<uint8_t>(size_class);
    block->cell_bytes = cell_bytes;
  }
  touch(*block);
  return block;
}

// An oversized segment has an entry only for its first block.
void Allocator::link_tail(Block& head, size_t first, size_t end) {
  for (size_t index = first; index < (Segment::of(&head).is_oversized() ? 1 : end); index++) {
    (&head)[index].use = index == 0 ? Block::Use::Large : Block::Use::LargeTail;
    (&head)[index].next = &head;
  }
}

void* Allocator::allocate_large(size_t bytes, size_t zeroed_bytes, Growth growth) {
  if (bytes > kMaxCellBytes) return nullptr;
  size_t count = blocks_for(bytes);
  bool wants_room = growth == Growth::Likely && bytes >= kMinBytesWithRoomToGrow;
  Block* head = wants_room ? arena_.take_with_room_to_grow(count) : arena_.take(count);
  if (!head) return nullptr;
  bytes = __builtin_align_up(bytes, kLargeAlignment);
  zeroed_bytes = Segment::of(head).is_oversized() ? 0 : std::min(zeroed_bytes, bytes);  // It is fresh from the system.
  unpoison(Segment::start_of(*head), bytes);
  for (size_t offset = 0; offset < zeroed_bytes; offset += Block::kBytes) {
    Block& block = head[offset / Block::kBytes];
    if (block.is_dirty) std::memset(Segment::start_of(block), 0, std::min(zeroed_bytes - offset, Block::kBytes));
  }
  link_tail(*head, 0, count);
  head->cell_bytes = bytes;
  touch(*head);
  handed_out_bytes_ += bytes;
  return Segment::start_of(*head);
}

bool Allocator::grow(Cell& large, size_t bytes) {
  Block& head = Segment::block_of(&large);
  if (head.use != Block::Use::Large || bytes > kMaxCellBytes) return false;
  size_t count = blocks_for(head.cell_bytes);
  if (!arena_.extend(&head, count, blocks_for(bytes) - count)) return false;
  link_tail(head, count, blocks_for(bytes));
  bytes = __builtin_align_up(bytes, kLargeAlignment);
  unpoison(&large, bytes);
  size_t added = bytes - std::exchange(head.cell_bytes, bytes);
  (large.state & Cell::kOld ? old_bytes_ : handed_out_bytes_) += added;
  return true;
}

bool Allocator::is_old_cell(const void* address) const {
  const Block* block = arena_.find_block(address);
  if (block == nullptr || (block->use != Block::Use::Small && block->use != Block::Use::Large)) return false;
  auto offset = static_cast<size_t>(static_cast<const char*>(address) - Segment::start_of(*block));
  return offset % block->cell_bytes == 0 && offset < Block::kBytes &&
         (Segment::bits_of(address).old & CellBits::bit(address)) != 0;
}

Cell* Allocator::find_cell(const void* interior) const {
  const Block* found = arena_.find_block(interior);
  if (found == nullptr || found->use == Block::Use::Free) return nullptr;
  const Block& block = *found;
  Cell* cell;
  if (block.use == Block::Use::Small) {
    size_t offset = static_cast<const char*>(interior) - Segment::start_of(block);
    offset -= offset % block.cell_bytes;
    cell = reinterpret_cast<Cell*>(Segment::start_of(block) + offset);
    if (offset >= block.handed_out && !(Segment::bits_of(cell).old & CellBits::bit(cell))) return nullptr;
  } else {
    cell = reinterpret_cast<Cell*>(Segment::start_of(*block.next));
  }
  // A cell that was freed as this pause began still lies below `handed_out`, or still has its blocks.
  bool is_freed = (cell->state & Cell::kOld) && !(Segment::bits_of(cell).old & CellBits::bit(cell));
  return cell->kind != 0 && !is_freed ? cell : nullptr;
}

void Allocator::end_epoch() {
  for (Block* block : touched_) {
    bool is_large = block->use == Block::Use::Large;
    if ((poisons_ || kSanitizesAddresses) && !is_large) poison_free_cells(*block);
    block->is_touched = false;
    block->is_dirty = true;
    block->handed_out = 0;
    if (block->old_cells == 0) {
      if (block->is_listed) unlist(*block);
      if (is_large) poison(Segment::start_of(*block), block->cell_bytes);
      arena_.give_back(block, blocks_for(block->cell_bytes));
    } else if (!is_large && !block->is_listed && has_room(*block)) {
      list(*block);
    }
  }
  touched_.clear();
  for (SizeClass& size_class : classes_) size_class.current = nullptr;
  clear_runs(runs_);
  handed_out_bytes_ = early_bytes_ = 0;
}

size_t Allocator::young_bytes() const {
  size_t bytes = handed_out_bytes_ - early_bytes_;
  for (const Heap::Run& run : runs_) bytes -= run.limit - run.cursor;
  return bytes;
}

void Allocator::list(Block& block) {
  Block*& first = classes_[block.size_class].with_room;
  block.previous = nullptr;
  block.next = first;
  if (first) first->previous = &block;
  first = &block;
  block.is_listed = true;
}

void Allocator::unlist(Block& block) {
  (block.previous ? block.previous->next : classes_[block.size_class].with_room) = block.next;
  if (block.next) block.next->previous = block.previous;
  block.is_listed = false;
}

// Makes a dangling pointer fail soon.
void Allocator::poison_free_cells(Block& block) {
  char* start = Segment::start_of(block);
  for (char* cell = start; cell + block.cell_bytes <= start + Block::kBytes; cell += block.cell_bytes) {
    if (Segment::bits_of(cell).old & CellBits::bit(cell)) continue;
    unpoison(cell, block.cell_bytes);
    if (reinterpret_cast<Cell*>(cell)->kind != kPoison) std::memset(cell, kPoison, block.cell_bytes);
    poison(cell, block.cell_bytes);
  }
}

}  // namespace weft::gc
