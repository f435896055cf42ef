#include "vm/object/hash_part.h"

#include <algorithm>

namespace weft {

namespace {
constexpr size_t kMinCapacity = 4;
constexpr size_t kMaxCapacity = size_t{1} << 30;
}  // namespace

HashPart* HashPart::create(gc::Heap& heap, size_t entry_count) {
  if (entry_count > kMaxCapacity) return nullptr;
  size_t capacity = std::bit_ceil(std::max(entry_count, kMinCapacity));
  size_t bytes = sizeof(HashPart) + capacity * (kBucketsPerEntry * sizeof(uint32_t) + sizeof(Entry));
  auto* table = static_cast<HashPart*>(heap.allocate(bytes));
  if (!table) return nullptr;
  table->kind = static_cast<uint8_t>(CellKind::HashPart);
  table->bucket_mask_ = static_cast<uint32_t>(capacity * kBucketsPerEntry - 1);
  return table;
}

HashPart::Entry* HashPart::find_long_string(String& key) const {
  uint32_t hash = key.hash();
  return search(hash, [&](const Entry& entry) {
    Value other = entry.key.get();
    return entry.hash() == hash && other.is_string() && key.equals(*other.as_string());
  });
}

HashPart::Entry* HashPart::find_removed(Value key) const { return find_removed(key, hash_of(key)); }

HashPart::Entry* HashPart::find_removed(Value key, uint32_t hash) const {
  if (size_ == used_) return nullptr;
  return search(hash, [&](const Entry& entry) {
    return entry.key.payload == key.payload() && entry.is_removed() && entry.hash() == hash;
  });
}

WEFT_INLINE HashPart::Entry& HashPart::append(uint32_t hash) {
  Entry& entry = first_entry()[used_];
  uint32_t& bucket = buckets()[hash & bucket_mask_];
  entry.key.spare = hash;
  entry.value.spare = bucket;
  bucket = ++used_;
  return entry;
}

WEFT_INLINE void HashPart::count(Value key, int change) {
  size_ += change;
  if (is_index(key)) index_count_ += change;
}

// A key that comes back takes its old entry, or its chain would fill with the removed ones.
bool HashPart::add(gc::Heap& heap, Value key, Value value, uint8_t attributes) {
  uint32_t hash = hash_of(key);
  Entry* entry = find_removed(key, hash);
  if (entry)
    first_present_ = std::min(first_present_, static_cast<uint32_t>(entry - first_entry()));
  else if (used_ < capacity())
    entry = &append(hash);
  else
    return false;
  entry->key.set(heap, key);
  entry->value.set(heap, value);
  entry->value.attributes = attributes;
  count(key, 1);
  return true;
}

void HashPart::append_unlogged(Value key, uint32_t hash, Value value, uint8_t attributes) {
  Entry& entry = append(hash);
  entry.key.set_unlogged(key);
  entry.value.set_unlogged(value);
  entry.value.attributes = attributes;
  count(key, 1);
}

void HashPart::remove(gc::Heap& heap, Entry& entry) {
  count(entry.key.get(), -1);
  entry.key.set(heap, {Tag::Absent, entry.key.payload});
  entry.value.set(heap, Value::nil());
  // A program that empties a table through `next` starts each search here. The bound keeps removal constant-time.
  for (int steps = 0; steps < 4 && first_present_ < used_ && first_entry()[first_present_].is_removed(); steps++)
    first_present_++;
}

void HashPart::erase(gc::Heap& heap, Entry& entry) {
  uint32_t* link = &buckets()[entry.hash() & bucket_mask_];
  while (&first_entry()[*link - 1] != &entry) link = &first_entry()[*link - 1].value.spare;
  *link = entry.link();
  remove(heap, entry);
}

void HashPart::visit_references(gc::Cell& cell, gc::Visitor& visitor) {
  auto& table = static_cast<HashPart&>(cell);
  visitor.slots(&table.first_entry()->key, 2 * size_t{table.capacity()});
}

}  // namespace weft
