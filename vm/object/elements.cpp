// Integer keys: when they are elements, and where a sequence ends.
#include <algorithm>

#include "vm/object/space.h"

namespace weft {

namespace {

constexpr uint64_t kFirstLastIndex = 4;
constexpr uint64_t kAlwaysDenseCapacity = 16;
constexpr size_t kMinCapacityToGrowInPlace = 1 << 16;

// Counts keys by the least power of two that is no less than they are.
class Census {
 public:
  void add(uint64_t index, size_t count = 1) { counts_[std::bit_width(std::max<uint64_t>(index, 1) - 1)] += count; }

  // The capacity of the largest range from 0 to a power of two in which more than one key in `sparseness` is present,
  // and whose upper half is not empty.
  size_t best_capacity(size_t sparseness) const {
    size_t capacity = 0, total = 0;
    for (size_t power = 0; power < counts_.size(); power++) {
      total += counts_[power];
      uint64_t last = std::max(uint64_t{1} << power, kFirstLastIndex);
      if (counts_[power] > 0 && (total * sparseness > last || last == kFirstLastIndex)) capacity = last + 1;
    }
    return capacity;
  }

 private:
  std::array<size_t, std::bit_width(HashPart::kMaxIndex) + 2> counts_{};
};

// An element takes less than a third of the memory of a hash entry, so even a sparse array is no loss. The gap between
// these two thresholds keeps an array from growing and shrinking by turns.
constexpr size_t kSparsenessToGrow = 4;
constexpr size_t kSparsenessToShrink = 2;

size_t count_present(SlotArray& array, size_t begin, size_t end) {
  size_t count = 0;
  for (size_t i = begin; i < end; i++) count += !array[i].is_nil();
  return count;
}

// A large array is judged by a sample, at an odd stride, since sparse keys tend to be multiples of two.
bool is_mostly_present(SlotArray& array) {
  constexpr size_t kSamples = 1024;
  size_t stride = array.capacity / kSamples | 1;
  size_t count = 0;
  for (size_t i = 0; i < array.capacity; i += stride) count += !array[i].is_nil();
  return count * stride > array.capacity / 2;
}

// A large array moves to where it has room to go on growing, so it takes no more than it needs now.
size_t grown_capacity(uint64_t capacity, uint64_t index) {
  constexpr uint64_t kLargeCapacity = 1 << 20;
  if (capacity >= kLargeCapacity)
    return std::min<uint64_t>(std::max(index, capacity + capacity / 8), HashPart::kMaxIndex) + 1;
  return std::bit_ceil(std::max({index, capacity + capacity / 2, kFirstLastIndex})) + 1;
}

// `present` is 0 or present, and `absent` is absent.
template <class IsPresent>
uint64_t bisect(uint64_t present, uint64_t absent, IsPresent is_present) {
  while (absent - present > 1) {
    uint64_t middle = present + (absent - present) / 2;
    (is_present(middle) ? present : absent) = middle;
  }
  return present;
}

}  // namespace

Value Object::get_sparse(int64_t key) const {
  const HashPart::Entry* entry = hash() ? hash()->find(Value::integer(key)) : nullptr;
  return entry ? entry->value.get() : Value::nil();
}

bool Object::set_sparse(Space& space, int64_t key, Value value) {
  auto index = static_cast<uint64_t>(key);
  uint64_t capacity = elements->capacity;
  bool is_near = index <= std::max(2 * capacity, kFirstLastIndex) && index <= HashPart::kMaxIndex;
  if (!is_near || value.is_nil()) return set_hashed(space, Value::integer(key), value);

  if (hash() && hash()->index_count() > 0) {
    // Only an append is worth a look at all the keys before the hash part is full.
    if (index > capacity + 1 || hash()->find(Value::integer(key))) return set_hashed(space, Value::integer(key), value);
    if (!rebalance(space, key)) return false;
  } else if (capacity <= kAlwaysDenseCapacity || is_mostly_present(*elements)) {
    if (!try_grow_elements_in_place(space.heap, index + 1) && !resize_elements(space, grown_capacity(capacity, index)))
      return false;
  } else if (!rebalance(space, key)) {
    return false;
  }
  if (index >= elements->capacity) return set_hashed(space, Value::integer(key), value);
  elements->set(space.heap, index, value);
  return true;
}

// Looking at every element is paid for by the outcome: the elements either grow or shrink by much.
bool Object::rebalance(Space& space, int64_t new_key) {
  Census census;
  census.add(new_key);
  if (hash() && hash()->index_count() > 0)
    for (const HashPart::Entry& entry : hash()->entries())
      if (HashPart::is_index(entry.key.get())) census.add(entry.key.get().payload());

  size_t capacity = elements->capacity;
  Census if_full = census;
  if_full.add(0, capacity);
  if (if_full.best_capacity(kSparsenessToGrow) <= capacity) return true;

  for (size_t begin = 0, last = 1; begin < capacity; begin = last + 1, last *= 2)
    census.add(last, count_present(*elements, begin, std::min(last + 1, capacity)));
  size_t wanted = census.best_capacity(kSparsenessToGrow);
  if (wanted <= capacity) wanted = census.best_capacity(kSparsenessToShrink);
  return wanted == capacity || resize_elements(space, wanted);
}

bool Object::reserve_elements(Space& space, size_t last_index) {
  if (last_index < elements->capacity) return true;
  return last_index <= HashPart::kMaxIndex && resize_elements(space, last_index + 1);
}

// Nothing is copied, so a small step costs no more than a large one, and wastes less.
bool Object::try_grow_elements_in_place(gc::Heap& heap, size_t least_capacity) {
  size_t old_capacity = elements->capacity;
  if (old_capacity < kMinCapacityToGrowInPlace || least_capacity > HashPart::kMaxIndex || elements->is_shifted())
    return false;
  size_t bytes =
      gc::Heap::usable_size(SlotArray::bytes_for(std::max(least_capacity, old_capacity + old_capacity / 32)));
  if (!heap.try_grow(*elements, bytes)) return false;
  elements->capacity = static_cast<uint32_t>(SlotArray::capacity_in(bytes));
  std::fill(elements->slots() + old_capacity, elements->slots() + elements->capacity, Slot());
  adopt_hashed_indices(heap);
  return true;
}

bool Object::resize_elements(Space& space, size_t capacity) {
  gc::Heap& heap = space.heap;
  SlotArray& old = *elements;
  SlotArray* array = nullptr;
  if (capacity > 0) {
    size_t bytes = SlotArray::bytes_for(capacity);
    if (bytes > gc::Heap::kMaxInlineBytes) capacity = SlotArray::capacity_in(bytes = gc::Heap::usable_size(bytes));
    bool is_growing = old.capacity > 0 && capacity > old.capacity;
    void* memory = heap.allocate_unfilled(bytes, is_growing ? gc::Growth::Likely : gc::Growth::Unlikely);
    if (!memory) return false;
    array = SlotArray::initialize_header(memory, static_cast<uint32_t>(capacity));
    size_t kept = std::min<size_t>(capacity, old.capacity);
    std::fill(std::copy_n(old.slots(), kept, array->slots()), array->slots() + capacity, Slot());
    if (old.border_hint < capacity) array->border_hint = old.border_hint;
  }
  if (size_t evicted = count_present(old, capacity, old.capacity)) {
    if (!resize_hash(space, (hash() ? hash()->size() : 0) + evicted + 1)) return false;
    for (size_t i = capacity; i < old.capacity; i++)
      if (!old[i].is_nil()) WEFT_CHECK(hash()->add(heap, Value::integer(static_cast<int64_t>(i)), old[i].get()));
  } else if (array != nullptr && old.is_counted() && old.capacity > 0) {
    heap.hand_over_slots(*old.cell(), *array);
  }
  if (array != nullptr && &annex() != Annex::empty()) array->set_annex(heap, &annex());
  heap.will_change(*this);
  elements = array != nullptr ? array : &annex();
  if (hash()) adopt_hashed_indices(heap);
  return true;
}

void Object::adopt_hashed_indices(gc::Heap& heap) {
  HashPart* table = hash();
  if (!table || (table->index_count() == 0 && elements->capacity <= HashPart::kMaxIndex)) return;
  for (HashPart::Entry& entry : table->entries()) {
    Value key = entry.key.get();
    if (!key.is_integer() || key.payload() >= elements->capacity) continue;
    (*elements)[key.payload()].copy(heap, *elements, entry.value);
    table->remove(heap, entry);
  }
  if (table->size() == 0) set_hash(heap, nullptr);
}

int64_t Object::find_border() {
  SlotArray& array = *elements;
  if (array.capacity <= 1) return find_sparse_border(0);
  auto is_present = [&](uint64_t index) { return !array[index].is_nil(); };
  uint64_t hint = array.border_hint, last = array.capacity - 1;

  uint64_t border;
  if (hint > 0 && !is_present(hint))
    border = is_present(hint - 1) ? hint - 1 : bisect(0, hint, is_present);
  else if (is_present(last))
    border = last;
  else if (hint + 2 <= last && is_present(hint + 1) && !is_present(hint + 2))
    border = hint + 1;
  else
    border = bisect(hint, last, is_present);
  array.border_hint = static_cast<uint32_t>(border);
  return border == last ? find_sparse_border(last) : static_cast<int64_t>(border);
}

int64_t Object::find_sparse_border(uint64_t present) const {
  if (!hash()) return static_cast<int64_t>(present);
  auto is_present = [&](uint64_t index) { return !get_sparse(static_cast<int64_t>(index)).is_nil(); };
  uint64_t probe = present + 1;
  while (is_present(probe)) {
    if (probe == INT64_MAX) return INT64_MAX;
    present = probe;
    probe = std::min<uint64_t>(2 * probe, INT64_MAX);
  }
  return static_cast<int64_t>(bisect(present, probe, is_present));
}

}  // namespace weft
