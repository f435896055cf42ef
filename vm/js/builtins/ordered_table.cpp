#include "vm/js/builtins/ordered_table.h"

#include <algorithm>

#include "gc/tracer.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"
#include "vm/object/hashing.h"

namespace weft::js {
namespace {

using Entry = OrderedTable::Entry;

// Chains count entries from 1, so that zeroed memory is an empty table.
constexpr uint32_t kNoEntry = 0;

Entry* first_entry(SlotArray& storage) { return reinterpret_cast<Entry*>(&storage[1]); }
Slot& link_of(SlotArray& storage) { return storage[0]; }

// Afterwards equal keys have the same bits, unless they are long strings or BigInts.
WEFT_INLINE Value normalize(Thread& thread, Value key) {
  if (key.is_string()) return flatten(thread, key.as_string());
  if (!key.is_float()) return key;
  return std::isnan(key.as_float()) ? Value::floating(NAN) : number_value(key.as_float() + 0.0);
}

WEFT_INLINE uint32_t hash_of(Value key) {
  if (key.is_string()) return key.as_string()->hash();
  return key.is_bigint() ? hash_bigint(key.as_bigint()) : hash_word(key.payload());
}

bool has_same_contents(Value key, Value other) {
  if (key.is_bigint()) return compare_bigints(key.as_bigint(), other.as_bigint()) == 0;
  String &one = *key.as_string(), &another = *other.as_string();
  return one.cached_hash == another.cached_hash && one.length == another.length && one.bytes() == another.bytes();
}

}  // namespace

uint32_t OrderedTable::capacity() const { return storage_ ? storage_->capacity / 2 : 0; }

std::span<Entry> OrderedTable::entries() const { return {storage_ ? first_entry(*storage_) : nullptr, used_}; }

WEFT_INLINE Entry* OrderedTable::find(Value key, uint32_t hash) const {
  if (size_ == 0) return nullptr;
  bool by_contents = key.is_bigint() || (key.is_string() && !key.as_string()->is_interned());
  Entry* all = first_entry(*storage_);
  for (uint32_t number = all[hash & (capacity() - 1)].value.spare; number != kNoEntry;
       number = all[number - 1].key.spare) {
    Value other = all[number - 1].key.get();
    if (other.tag() != key.tag()) continue;
    if (other.payload() == key.payload() || (by_contents && has_same_contents(key, other))) return &all[number - 1];
  }
  return nullptr;
}

Entry* OrderedTable::find(Thread& thread, Value key) const {
  key = normalize(thread, key);
  return find(key, hash_of(key));
}

void OrderedTable::append(gc::Heap& heap, Value key, Value value, uint32_t hash) {
  Entry* all = first_entry(*storage_);
  Entry& entry = all[used_++];
  entry.key.set(heap, key);
  entry.value.set(heap, value);
  entry.key.spare = std::exchange(all[hash & (capacity() - 1)].value.spare, used_);
  ++size_;
}

void OrderedTable::erase(gc::Heap& heap, Entry& entry) {
  entry.key.set(heap, Value::nil());
  entry.value.set(heap, Value::nil());
  --size_;
}

bool OrderedTable::rebuild(gc::Heap& heap, gc::Cell& owner, uint32_t new_capacity) {
  uint32_t slots = 1 + 2 * new_capacity;
  void* memory = new_capacity <= kMaxCapacity ? heap.allocate(SlotArray::bytes_for(slots)) : nullptr;
  if (!memory) return false;
  std::span<Entry> old_entries = entries();
  heap.will_change(owner);
  SlotArray* old = std::exchange(storage_, SlotArray::initialize(memory, slots));
  // No script sees the link, and to the collector one cell's tag is as good as another's.
  if (old) link_of(*old).set(heap, Value(Tag::Box, reinterpret_cast<uint64_t>(storage_)));
  used_ = size_ = 0;
  for (Entry& entry : old_entries) {
    if (!entry.key.is_nil()) append(heap, entry.key.get(), entry.value.get(), hash_of(entry.key.get()));
  }
  return true;
}

Result<void> OrderedTable::put(Thread& thread, gc::Cell& owner, Value key, Value value) {
  gc::Heap& heap = heap_of(thread);
  key = normalize(thread, key);
  uint32_t hash = hash_of(key);
  if (Entry* entry = find(key, hash)) {
    entry->value.set(heap, value);
    return {};
  }
  if (used_ == capacity() && !rebuild(heap, owner, std::max(std::bit_ceil(size_ + size_ / 2), kMinCapacity))) {
    return throw_range_error(thread, "Maximum collection size exceeded");
  }
  append(heap, key, value, hash);
  return {};
}

bool OrderedTable::remove(Thread& thread, gc::Cell& owner, Value key) {
  Entry* entry = find(thread, key);
  if (!entry) return false;
  erase(heap_of(thread), *entry);
  if (size_ < capacity() / 8) rebuild(heap_of(thread), owner, capacity() / 2);
  return true;
}

void OrderedTable::clear(Thread& thread, gc::Cell& owner) {
  if (used_ == 0) return;
  for (Entry& entry : entries()) {
    if (!entry.key.is_nil()) erase(heap_of(thread), entry);
  }
  rebuild(heap_of(thread), owner, kMinCapacity);
}

Entry* OrderedTable::Cursor::next(const OrderedTable& table) {
  while (storage_ != table.storage_) [[unlikely]] {
    if (!storage_) {
      storage_ = table.storage_;
      break;
    }
    index_ = std::ranges::count_if(std::span(first_entry(*storage_), index_),
                                   [](Entry& entry) { return !entry.key.is_nil(); });
    storage_ = static_cast<SlotArray*>(link_of(*storage_).cell());
  }
  while (index_ < table.used_) {
    Entry& entry = first_entry(*storage_)[index_++];
    if (!entry.key.is_nil()) return &entry;
  }
  return nullptr;
}

void OrderedTable::trace_strongly(gc::Tracer& tracer) { tracer.reach(storage_); }

void OrderedTable::trace_as_ephemerons(gc::Tracer& tracer) {
  if (storage_) tracer.reach_unvisited(*storage_);
  for (auto& [key, value] : entries()) {
    if (!value.holds_cell()) continue;
    key.holds_cell() ? tracer.reach_if_live(*key.cell(), *value.cell()) : tracer.reach(value.cell());
  }
}

void OrderedTable::remove_dead_keys(gc::Tracer& tracer) {
  for (Entry& entry : entries()) {
    if (entry.key.holds_cell() && !tracer.is_live(*entry.key.cell())) erase(tracer.heap, entry);
  }
}

}  // namespace weft::js
