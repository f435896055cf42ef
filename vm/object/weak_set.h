// Interns cells without keeping them alive: a cell's `destroy` takes it out.
//
// Each entry has a mark: a byte with some bits of its hash, in a separate array. The marks stay in the processor's
// cache long after the entries have outgrown it, and a search for an absent cell seldom reads anything else.
//
// The set is in several parts, which grow one at a time, so that a huge one never holds the program up for long.
#pragma once

#include <array>
#include <memory>
#include <utility>

#include "gc/base.h"

namespace weft {

// The set is in several parts, which grow one at a time, so that a huge one never holds the program up for long.
template <class T>
class WeakSet {
 public:
  WeakSet() {
    for (size_t index = 0; index < parts_.size(); index++) {
      parts_[index].marks = first_storage_[index];
      parts_[index].entries = reinterpret_cast<Entry*>(first_storage_[index] + kFirstCapacity);
    }
  }
  WeakSet(const WeakSet&) = delete;
  WeakSet& operator=(const WeakSet&) = delete;

  template <class Matches>
  WEFT_INLINE T* find(uint32_t hash, Matches matches) const {
    const Part& part = parts_[part_of(hash)];
    for (size_t i = hash & part.mask; part.marks[i] != 0; i = (i + 1) & part.mask)
      if (part.marks[i] == mark_of(hash) && matches(*part.entries[i].cell)) return part.entries[i].cell;
    return nullptr;
  }

  void insert(T* cell, uint32_t hash) {
    Part& part = parts_[part_of(hash)];
    if (++part.size > most_entries(part.mask + 1, part_of(hash))) part.resize(2 * (part.mask + 1));
    part.place({cell, hash});
  }

  // Closes the gap, so that there are no tombstones.
  void erase(T* cell, uint32_t hash) {
    Part& part = parts_[part_of(hash)];
    size_t mask = part.mask, gap = hash & mask;
    while (part.entries[gap].cell != cell) gap = (gap + 1) & mask;
    for (size_t i = (gap + 1) & mask; part.marks[i] != 0; i = (i + 1) & mask) {
      if (((i - part.entries[i].hash) & mask) < ((i - gap) & mask)) continue;
      part.entries[gap] = part.entries[i];
      part.marks[gap] = part.marks[i];
      gap = i;
    }
    part.entries[gap] = {};
    part.marks[gap] = 0;
    if (--part.size < mask / 32 && mask > kLargeCapacity) part.resize((mask + 1) / 4);
  }

 private:
  static constexpr int kPartBits = 4;
  static constexpr size_t kFirstCapacity = 32;
  // A part does not shrink below this size, since each nursery may fill it with young cells again.
  static constexpr size_t kLargeCapacity = 1 << 16;

  struct [[gnu::packed]] Entry {
    T* cell;
    uint32_t hash;
  };

  struct Part {
    void place(Entry entry) {
      size_t i = entry.hash & mask;
      while (marks[i] != 0) i = (i + 1) & mask;
      entries[i] = entry;
      marks[i] = mark_of(entry.hash);
    }
    [[gnu::noinline]] void resize(size_t capacity) {
      size_t old_capacity = std::exchange(mask, capacity - 1) + 1;
      std::unique_ptr<uint8_t[]> old_storage =
          std::exchange(storage, std::make_unique<uint8_t[]>(capacity * kBytesPerEntry));
      marks = storage.get();
      const Entry* old = std::exchange(entries, reinterpret_cast<Entry*>(marks + capacity));
      for (size_t i = 0; i < old_capacity; i++)
        if (old[i].cell) place(old[i]);
    }

    uint8_t* marks;  // 0 where there is no entry.
    Entry* entries;
    size_t mask = kFirstCapacity - 1;
    size_t size = 0;
    // Holds `marks` and `entries` once the part has outgrown `first_storage_`.
    std::unique_ptr<uint8_t[]> storage = {};
  };
  static constexpr size_t kBytesPerEntry = sizeof(Entry) + 1;

  static size_t part_of(uint32_t hash) { return hash >> (32 - kPartBits); }
  static uint8_t mark_of(uint32_t hash) { return static_cast<uint8_t>(hash >> (24 - kPartBits) | 1); }
  // A large part gets fuller before it grows. Each has a different threshold, so that they do not all grow at once.
  static size_t most_entries(size_t capacity, size_t part) {
    return capacity / 2 + (capacity > kLargeCapacity ? capacity / 8 + capacity / 64 * part : 0);
  }

  std::array<Part, 1 << kPartBits> parts_;
  uint8_t first_storage_[1 << kPartBits][kFirstCapacity * kBytesPerEntry] = {};
};

}  // namespace weft
