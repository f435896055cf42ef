#include "gc/arena.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace weft::gc {

namespace {

constexpr size_t kHugePage = 2 << 20;
constexpr size_t kSmallPageBlocks = kHugePage / Block::kBytes;  // A small heap is not worth a huge page.
constexpr size_t kBitsPerBlock = Block::kBytes / CellBits::kBytesCovered;

// A request beyond the machine's memory should fail, rather than get the process killed later.
size_t memory_limit() {
  auto bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min<size_t>(bytes, limit.rlim_cur / 2);
  return bytes;
}

}  // namespace

Arena::Arena() {
  for (capacity_ = memory_limit() / Block::kBytes;; capacity_ /= 2) {
    if (capacity_ <= kSmallPageBlocks) exit_for_lack_of_memory();
    size_t table_bytes = capacity_ * (sizeof(Block) + kBitsPerBlock * sizeof(CellBits));
    size_t bytes = table_bytes + kHugePage + capacity_ * Block::kBytes;
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) continue;
    mapping_ = {static_cast<char*>(memory), bytes};
    blocks_ = static_cast<Block*>(memory);
    bits_ = reinterpret_cast<CellBits*>(blocks_ + capacity_);
    base_ = __builtin_align_up(mapping_.data() + table_bytes, kHugePage);
    return;
  }
}

Arena::~Arena() { munmap(mapping_.data(), mapping_.size()); }

size_t Arena::next_free(size_t index) const {
  for (; index < frontier_; index = (index | 63) + 1)
    if (uint64_t word = free_[index / 64] >> (index % 64)) return index + std::countr_zero(word);
  return frontier_;
}

bool Arena::extend_to(size_t frontier) {
  if (frontier > capacity_) return false;
  if (frontier_ <= kSmallPageBlocks && frontier > kSmallPageBlocks)
    madvise(base_ + kHugePage, capacity_ * Block::kBytes - kHugePage, MADV_HUGEPAGE);
  free_.resize(frontier / 64 + 1);
  for (; frontier_ < frontier; frontier_++) blocks_[frontier_].is_zero = true;
  return true;
}

Block* Arena::take(size_t count) {
  size_t first = lowest_free_ = next_free(lowest_free_);
  for (size_t end = first; end < frontier_ && end - first < count;) {
    if (is_free(end))
      end++;
    else
      first = end = next_free(end);
  }
  if (first + count > frontier_ && !extend_to(first + count)) return nullptr;
  for (size_t index = first; index < first + count; index++) {
    free_[index / 64] &= ~(uint64_t{1} << (index % 64));
    if (!blocks_[index].is_zero) dirty_free_--;
  }
  return &blocks_[first];
}

void Arena::give_back(Block* first, size_t count) {
  auto begin = static_cast<size_t>(first - blocks_);
  for (size_t index = begin; index < begin + count; index++) {
    blocks_[index] = {};
    free_[index / 64] |= uint64_t{1} << (index % 64);
  }
  dirty_free_ += count;
  lowest_free_ = std::min(lowest_free_, begin);
}

void Arena::return_to_system(size_t bytes_to_keep) {
  size_t keep = bytes_to_keep / Block::kBytes;
  if (dirty_free_ <= keep + keep / 2) return;
  for (size_t end = frontier_; end > 0 && dirty_free_ > keep;) {
    size_t begin = end;
    for (; begin > 0 && dirty_free_ > keep && is_free(begin - 1) && !blocks_[begin - 1].is_zero; dirty_free_--)
      blocks_[--begin].is_zero = true;
    if (begin == end) {
      end--;
      continue;
    }
    WEFT_CHECK(madvise(start_of(blocks_[begin]), (end - begin) * Block::kBytes, MADV_DONTNEED) == 0);
    end = begin;
  }
}

}  // namespace weft::gc
