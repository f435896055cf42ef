#include "vm/object/hash_part.h"

#include <algorithm>

namespace weft {
namespace {

constexpr size_t kMinCapacity = 4;
constexpr size_t kMaxCapacity = size_t{1} << 30;
constexpr size_t kMaxSparseCapacity = 1 << 16;  // Up to here, short chains are worth twice the buckets.
constexpr uint32_t kHashMask = (1U << HashPart::kHashBits) - 1;

// What a removed entry keeps of its key: the bits as an integer, so that they keep nothing alive.
Value remains_of(Value key) {
  return Value::integer(static_cast<int64_t>(key.payload() << packing::kCodeBits) >> packing::kCodeBits);
}

}  // namespace

HashPart* HashPart::create(gc::Heap& heap, size_t entry_count) {
  if (entry_count > kMaxCapacity) return nullptr;
  size_t capacity = std::bit_ceil(std::max(entry_count, kMinCapacity));
  size_t buckets = capacity <= kMaxSparseCapacity ? 2 * capacity : std::min<size_t>(capacity, kHashMask + 1);
  size_t before_entries = sizeof(HashPart) + buckets * sizeof(uint32_t);
  auto* table = static_cast<HashPart*>(
      heap.allocate(gc::Heap::bytes_with_slot_log(before_entries + capacity * sizeof(Entry)), before_entries));
  if (!table) return nullptr;
  table->kind = static_cast<uint8_t>(CellKind::HashPart);
  table->bucket_mask_ = static_cast<uint32_t>(buckets - 1);
  table->capacity_ = static_cast<uint32_t>(capacity);
  return table;
}

WEFT_INLINE HashPart::Entry& HashPart::append(Entry entry) {
  entry.link = std::exchange(buckets()[entry.hash & bucket_mask_], used_ + 1);
  return first_entry()[used_++] = entry;
}

HashPart* HashPart::move_to_new(gc::Heap& heap, size_t entry_count) {
  constexpr size_t kLookAhead = 16;
  WEFT_ASSERT(entry_count >= size_);
  HashPart* table = create(heap, entry_count);
  if (!table) return nullptr;
  const Entry* old = first_entry();
  for (size_t i = 0; i < used_; i++) {
    if (i + kLookAhead < used_) __builtin_prefetch(&table->buckets()[old[i + kLookAhead].hash & table->bucket_mask_]);
    if (!old[i].is_removed()) table->append(old[i]);
  }
  table->size_ = size_;
  table->index_count_ = index_count_;
  heap.hand_over_slots(*this, *table);
  return table;
}

// For a long string, or a rare value.
HashPart::Entry* HashPart::find_by_contents(Value key) const {
  uint32_t hash = hash_of(key) & kHashMask;
  return search(hash, [&](const Entry& entry) {
    if (entry.hash != hash) return false;
    Value other = entry.key.get();
    return key.is_string() ? other.is_string() && key.as_string()->equals(*other.as_string()) : key.is_identical(other);
  });
}

HashPart::Entry* HashPart::find_removed(Value key) const { return find_removed(key, hash_of(key) & kHashMask); }

HashPart::Entry* HashPart::find_removed(Value key, uint32_t hash) const {
  if (size_ == used_) return nullptr;
  return search(hash, [&](const Entry& entry) {
    return entry.is_removed() && entry.hash == hash && entry.value.get().is_identical(remains_of(key));
  });
}

// A key that comes back takes its old entry, or its chain would fill with the removed ones.
bool HashPart::add(gc::Heap& heap, Value key, Value value, uint8_t attributes) {
  uint32_t hash = hash_of(key) & kHashMask;
  Entry* entry = find_removed(key, hash);
  if (entry)
    first_present_ = std::min(first_present_, static_cast<uint32_t>(entry - first_entry()));
  else if (used_ < capacity_)
    entry = &append({.hash = hash});
  else
    return false;
  entry->key.set(heap, *this, key);
  entry->value.set(heap, *this, value);
  entry->attributes = attributes;
  size_++;
  index_count_ += is_index(key);
  return true;
}

void HashPart::remove(gc::Heap& heap, Entry& entry) {
  Value key = entry.key.get();
  size_--;
  index_count_ -= is_index(key);
  entry.key.set(heap, *this, Value::nil());
  entry.value.set(heap, *this, remains_of(key));
  // A program that empties a table through `next` starts each search here. The bound keeps removal constant-time.
  for (int steps = 0; steps < 4 && first_present_ < used_ && first_entry()[first_present_].is_removed(); steps++)
    first_present_++;
}

void HashPart::erase(gc::Heap& heap, Entry& entry) {
  uint32_t* link = &buckets()[entry.hash & bucket_mask_];
  while (&first_entry()[*link - 1] != &entry) link = &first_entry()[*link - 1].link;
  *link = entry.link;
  remove(heap, entry);
}

void HashPart::visit_references(gc::Cell& cell, gc::Visitor& visitor) {
  auto& table = static_cast<HashPart&>(cell);
  if (!table.owns_slots()) return;
  for (const Entry& entry : table.entries()) {
    visitor.slot(entry.key);
    visitor.slot(entry.value);
  }
}

}  // namespace weft
