#include "gc/segment.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "gc/poison.h"

namespace weft::gc {

Segment* Segment::map(size_t capacity, bool wants_huge_pages) {
  size_t bytes = (kTableBlocks + capacity) * Block::kBytes;
  void* wider =
      mmap(nullptr, bytes + kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (wider == MAP_FAILED) return nullptr;
  char* start = __builtin_align_up(static_cast<char*>(wider), kBytes);
  auto before = static_cast<size_t>(start - static_cast<char*>(wider));
  if (before != 0) munmap(wider, before);
  munmap(start + bytes, kBytes - before);
  if (wants_huge_pages) madvise(start, bytes, MADV_HUGEPAGE);
  show_to_leak_checker(start, bytes);
  return new (start) Segment(capacity);
}

void Segment::unmap() {
  unpoison(this, frontier_ * Block::kBytes);  // The sanitizer would blame whatever is mapped here next.
  hide_from_leak_checker(this, end_ * Block::kBytes);
  munmap(this, end_ * Block::kBytes);
}

void Segment::clear() {
  constexpr size_t kBitsPerBlock = Block::kBytes / CellBits::kBytesCovered;
  std::ranges::fill(blocks(), Block{.is_dirty = true});
  std::fill(&bits_[kTableBlocks * kBitsPerBlock], &bits_[frontier_ * kBitsPerBlock], CellBits{});
  taken_bits_ = {};
  dirty_free_ = blocks().size();
  lowest_free_ = kTableBlocks;
  taken_ = number = 0;
}

size_t Segment::next_free(size_t index) const {
  for (; index < end_; index = (index | 63) + 1)
    if (uint64_t word = ~taken_bits_[index / 64] >> (index % 64)) return index + std::countr_zero(word);
  return end_;
}

Block* Segment::take(size_t count) {
  if (is_full() || count > capacity() - taken_) return nullptr;
  size_t first = kTableBlocks;
  if (!is_oversized()) {
    first = lowest_free_ = next_free(lowest_free_);
    for (size_t end = first; end < frontier_ && end - first < count;) {
      if (is_taken(end))
        first = end = next_free(end);
      else
        end++;
    }
    if (first + count > end_) return nullptr;
  }
  note_taken(first, count);
  return &blocks_[first];
}

bool Segment::extend(Block* first, size_t count, size_t added) {
  size_t begin = static_cast<size_t>(first - blocks_.data()) + count;
  if (begin + added > end_) return false;
  for (size_t index = begin; !is_oversized() && index < begin + added; index++)
    if (is_taken(index)) return false;
  note_taken(begin, added);
  return true;
}

void Segment::note_taken(size_t first, size_t count) {
  for (size_t index = first; !is_oversized() && index < first + count; index++) {
    taken_bits_[index / 64] |= uint64_t{1} << (index % 64);
    if (blocks_[index].is_dirty) dirty_free_--;
  }
  frontier_ = std::max(frontier_, first + count);
  taken_ += count;
}

void Segment::give_back(Block* first, size_t count) {
  auto begin = static_cast<size_t>(first - blocks_.data());
  for (size_t index = begin; index < begin + count; index++) {
    WEFT_ASSERT(is_taken(index));
    blocks_[index] = {.is_dirty = true};
    taken_bits_[index / 64] &= ~(uint64_t{1} << (index % 64));
  }
  taken_ -= count;
  dirty_free_ += count;
  lowest_free_ = std::min(lowest_free_, begin);
}

void Segment::return_to_system(size_t count) {
  WEFT_ASSERT(count <= dirty_free_);
  dirty_free_ -= count;
  for (size_t end = frontier_; count > 0;) {
    size_t begin = end;
    for (; count > 0 && !is_taken(begin - 1) && blocks_[begin - 1].is_dirty; count--) blocks_[--begin].is_dirty = false;
    if (begin == end) {
      end--;
      continue;
    }
    WEFT_CHECK(madvise(start_of(blocks_[begin]), (end - begin) * Block::kBytes, MADV_DONTNEED) == 0);
    end = begin;
  }
}

}  // namespace weft::gc
