// Interns cells without keeping them alive: a cell's `destroy` takes it out.
//
// Each entry has a byte apart, with some bits of its hash. Those stay in the processor's cache long after the entries
// have outgrown it, and are all that the search for a new cell reads.
#pragma once

#include <utility>
#include <vector>

#include "gc/base.h"

namespace weft {

template <class T>
class WeakSet {
 public:
  template <class Matches>
  WEFT_INLINE T* find(uint32_t hash, Matches matches) const {
    for (size_t i = hash & mask_; marks_[i] != 0; i = (i + 1) & mask_)
      if (marks_[i] == mark_of(hash) && matches(*entries_[i].cell)) return entries_[i].cell;
    return nullptr;
  }

  void insert(T* cell, uint32_t hash) {
    if (++size_ > mask_ / 2) resize(2 * entries_.size());
    place({cell, hash});
  }

  // Closes the gap, so that there are no tombstones.
  void erase(T* cell, uint32_t hash) {
    size_t gap = hash & mask_;
    while (entries_[gap].cell != cell) gap = (gap + 1) & mask_;
    for (size_t i = (gap + 1) & mask_; marks_[i] != 0; i = (i + 1) & mask_) {
      if (((i - entries_[i].hash) & mask_) < ((i - gap) & mask_)) continue;
      entries_[gap] = entries_[i];
      marks_[gap] = marks_[i];
      gap = i;
    }
    entries_[gap] = {};
    marks_[gap] = 0;
    if (--size_ < mask_ / 32 && mask_ > kKeptCapacity) resize(entries_.size() / 4);
  }

 private:
  static constexpr size_t kFirstCapacity = 256;
  static constexpr size_t kKeptCapacity = 1 << 20;  // Young cells come and go by the nursery.

  struct Entry {
    T* cell;
    uint32_t hash;
  };

  static uint8_t mark_of(uint32_t hash) { return static_cast<uint8_t>(hash >> 24 | 1); }

  void place(Entry entry) {
    size_t i = entry.hash & mask_;
    while (marks_[i] != 0) i = (i + 1) & mask_;
    entries_[i] = entry;
    marks_[i] = mark_of(entry.hash);
  }

  [[gnu::noinline]] void resize(size_t capacity) {
    mask_ = capacity - 1;
    marks_ = std::vector<uint8_t>(capacity);
    for (Entry entry : std::exchange(entries_, std::vector<Entry>(capacity)))
      if (entry.cell) place(entry);
  }

  std::vector<Entry> entries_ = std::vector<Entry>(kFirstCapacity);
  std::vector<uint8_t> marks_ = std::vector<uint8_t>(kFirstCapacity);  // 0 where there is no entry.
  size_t mask_ = kFirstCapacity - 1;
  size_t size_ = 0;
};

}  // namespace weft
