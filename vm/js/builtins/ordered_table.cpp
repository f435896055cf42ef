#include "vm/js/builtins/ordered_table.h"

#include <algorithm>

#include "gc/tracer.h"
#include "gc/verdict.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"
#include "vm/object/hashing.h"

namespace weft::js {
namespace {

using Entry = OrderedTable::Entry;

// Afterwards equal keys have the same bits, unless they are long strings or BigInts.
WEFT_INLINE Value normalize(Thread& thread, Value key) {
  if (key.is_string()) return flatten(thread, key.as_string());
  if (!key.is_float()) return key;
  return std::isnan(key.as_float()) ? Value::floating(NAN) : number_value(key.as_float() + 0.0);
}

WEFT_INLINE uint32_t hash_of(Value key) {
  if (key.is_string()) return key.as_string()->hash();
  if (key.is_bigint()) return hash_bigint(key.as_bigint());
  return key.is_number() ? hash_number(key.payload()) : hash_word(key.payload());
}

bool has_same_contents(Value key, Value other) {
  if (key.tag() != other.tag()) return false;
  if (key.is_identical(other)) return true;
  if (!key.is_string() && !key.is_bigint()) return false;
  if (key.is_bigint()) return compare_bigints(key.as_bigint(), other.as_bigint()) == 0;
  String &one = *key.as_string(), &another = *other.as_string();
  return one.length == another.length && one.bytes() == another.bytes();
}

}  // namespace

WEFT_INLINE Entry& OrderedTable::Storage::append(Entry entry) {
  entry.next = std::exchange(buckets()[entry.hash & (capacity - 1)], ++used);
  size++;
  return entries().back() = entry;
}

WEFT_INLINE Entry* OrderedTable::find(Value key, uint32_t hash) const {
  if (storage_ == nullptr) return nullptr;
  uint64_t word = 0;
  bool by_contents =
      !packing::try_pack(key, word) || key.is_bigint() || (key.is_string() && !key.as_string()->is_interned());
  Entry* before_first = storage_->entries().data() - 1;
  for (uint32_t number = storage_->buckets()[hash & (storage_->capacity - 1)]; number != 0;) {
    Entry& entry = before_first[number];
    if (by_contents ? entry.hash == hash && has_same_contents(key, entry.key.get()) : entry.key.word == word)
      return &entry;
    number = entry.next;
  }
  return nullptr;
}

Entry* OrderedTable::find(Thread& thread, Value key) const {
  key = normalize(thread, key);
  return find(key, hash_of(key));
}

void OrderedTable::erase(gc::Heap& heap, Entry& entry) {
  entry.key.set(heap, *storage_, Value::nil());
  entry.value.set(heap, *storage_, Value::nil());
  storage_->size--;
}

bool OrderedTable::rebuild(gc::Heap& heap, gc::Cell& owner, uint32_t new_capacity) {
  if (new_capacity > kMaxCapacity) return false;
  size_t before_entries = sizeof(Storage) + new_capacity * sizeof(uint32_t);
  auto* fresh = static_cast<Storage*>(
      heap.allocate(gc::Heap::bytes_with_slot_log(before_entries + new_capacity * sizeof(Entry)), before_entries));
  if (!fresh) return false;
  fresh->kind = static_cast<uint8_t>(CellKind::OrderedEntries);
  fresh->capacity = new_capacity;
  for (const Entry& entry : entries())
    if (!entry.key.is_nil()) fresh->append(entry);
  if (storage_ != nullptr) {
    heap.hand_over_slots(*storage_, *fresh);
    heap.will_replace(*storage_, nullptr, fresh);
    storage_->successor = fresh;
  }
  heap.will_change(owner);
  storage_ = fresh;
  return true;
}

Result<void> OrderedTable::put(Thread& thread, gc::Cell& owner, Value key, Value value) {
  if (try_put(thread, owner, key, value)) return {};
  return throw_range_error(thread, "Maximum collection size exceeded");
}

bool OrderedTable::try_put(Thread& thread, gc::Cell& owner, Value key, Value value) {
  gc::Heap& heap = heap_of(thread);
  key = normalize(thread, key);
  uint32_t hash = hash_of(key);
  Entry* entry = find(key, hash);
  if (entry == nullptr) {
    if (entries().size() == capacity() &&
        !rebuild(heap, owner, std::max(std::bit_ceil(size() + size() / 2), kMinCapacity)))
      return false;
    entry = &storage_->append({.hash = hash});
    entry->key.set(heap, *storage_, key);
  }
  entry->value.set(heap, *storage_, value);
  return true;
}

bool OrderedTable::remove(Thread& thread, gc::Cell& owner, Value key) {
  Entry* entry = find(thread, key);
  if (!entry) return false;
  erase(heap_of(thread), *entry);
  if (size() < capacity() / 8) rebuild(heap_of(thread), owner, capacity() / 2);
  return true;
}

void OrderedTable::clear(Thread& thread, gc::Cell& owner) {
  if (entries().empty()) return;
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
    index_ = std::ranges::count_if(storage_->entries().first(index_), [](Entry& entry) { return !entry.key.is_nil(); });
    storage_ = storage_->successor;
  }
  for (std::span<Entry> entries = table.entries(); index_ < entries.size();) {
    Entry& entry = entries[index_++];
    if (!entry.key.is_nil()) return &entry;
  }
  return nullptr;
}

void OrderedTable::visit_storage(gc::Cell& cell, gc::Visitor& visitor) {
  auto& storage = static_cast<Storage&>(cell);
  visitor.pointer(storage.successor);
  if (!storage.owns_slots()) return;
  for (const Entry& entry : storage.entries()) {
    visitor.slot(entry.key);
    visitor.slot(entry.value);
  }
}

void OrderedTable::trace_strongly(gc::Tracer& tracer) { tracer.reach(storage_); }

void OrderedTable::trace_as_ephemerons(gc::Tracer& tracer) {
  if (storage_) tracer.reach_unvisited(*storage_);
  for (const Entry& entry : entries()) {
    if (!entry.value.holds_cell()) continue;
    Value key = entry.key.get();
    key.is_cell() ? tracer.reach_if_live(*key.as_cell(), *entry.value.cell()) : tracer.reach(entry.value.cell());
  }
}

void OrderedTable::remove_dead_keys(gc::Verdict& verdict) {
  verdict.examined += entries().size();
  for (Entry& entry : entries()) {
    if (Value key = entry.key.get(); key.is_cell() && !verdict.is_live(*key.as_cell())) erase(verdict.heap, entry);
  }
}

}  // namespace weft::js
