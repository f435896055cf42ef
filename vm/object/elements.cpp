// Integer keys: when they are elements, and where a sequence ends.
#include <algorithm>

#include "vm/object/space.h"

namespace weft {

namespace {

constexpr uint64_t kFirstLastIndex = 4;
constexpr uint64_t kAlwaysDenseCapacity = 16;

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

// An element takes less than half the memory of a hash entry, so even a sparse array is no loss. The gap between the
// two keeps an array from growing and shrinking by turns.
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

constinit const SlotArray SlotArray::kEmpty{{0, static_cast<uint8_t>(CellKind::SlotArray), 0, 0}, 0, 0};

Value Object::get_sparse(int64_t key) const {
  const HashPart::Entry* entry = hash ? hash->find(Value::integer(key)) : nullptr;
  return entry ? entry->value.get() : Value::nil();
}

bool Object::set_sparse(Space& space, int64_t key, Value value) {
  auto index = static_cast<uint64_t>(key);
  uint64_t capacity = elements->capacity;
  bool is_near = index <= std::max(2 * capacity, kFirstLastIndex) && index <= HashPart::kMaxIndex;
  if (!is_near || value.is_nil()) return set_hashed(space, Value::integer(key), value);

  if (hash && hash->index_count() > 0) {
    // Only an append is worth a look at all the keys before the hash part is full.
    if (index > capacity + 1 || hash->find(Value::integer(key))) return set_hashed(space, Value::integer(key), value);
    if (!rebalance(space, key)) return false;
  } else if (capacity <= kAlwaysDenseCapacity || is_mostly_present(*elements)) {
    if (!resize_elements(space, std::bit_ceil(std::max({index, capacity + capacity / 2, kFirstLastIndex})) + 1))
      return false;
  } else if (!rebalance(space, key)) {
    return false;
  }
  if (index >= elements->capacity) return set_hashed(space, Value::integer(key), value);
  (*elements)[index].set(space.heap, value);
  return true;
}

// Looking at every element is paid for by the outcome: the elements either grow or shrink by much.
bool Object::rebalance(Space& space, int64_t new_key) {
  Census census;
  census.add(new_key);
  if (hash && hash->index_count() > 0)
    for (const HashPart::Entry& entry : hash->entries())
      if (HashPart::is_index(entry.key.get())) census.add(entry.key.payload);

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

bool Object::resize_elements(Space& space, size_t capacity) {
  SlotArray& old = *elements;
  auto* array = const_cast<SlotArray*>(&SlotArray::kEmpty);
  if (capacity > 0) {
    size_t bytes = SlotArray::bytes_for(capacity);
    if (bytes > gc::Heap::kMaxInlineBytes) bytes = gc::Heap::usable_size(bytes);
    capacity = (bytes - sizeof(SlotArray)) / sizeof(Slot);
    void* memory = space.heap.allocate(bytes);
    if (!memory) return false;
    array = SlotArray::initialize(memory, static_cast<uint32_t>(capacity));
    if (old.border_hint < capacity) array->border_hint = old.border_hint;
  }

  if (size_t evicted = count_present(old, capacity, old.capacity)) {
    if (!resize_hash(space, (hash ? hash->size() : 0) + evicted + 1)) return false;
    for (size_t i = capacity; i < old.capacity; i++) {
      Value key = Value::integer(static_cast<int64_t>(i));
      if (!old[i].is_nil()) hash->append_unlogged(key, HashPart::hash_of(key), old[i].get());
    }
  }
  for (size_t i = 0, kept = std::min<size_t>(capacity, old.capacity); i < kept; i++)
    (*array)[i].set_unlogged(old[i].get());
  space.heap.will_change(*this);
  elements = array;

  if (!hash || (hash->index_count() == 0 && capacity <= HashPart::kMaxIndex)) return true;
  for (HashPart::Entry& entry : hash->entries()) {
    if (!entry.key.get().is_integer() || entry.key.payload >= capacity) continue;
    (*array)[entry.key.payload].set_unlogged(entry.value.get());
    hash->remove(space.heap, entry);
  }
  if (hash->size() == 0) hash = nullptr;
  return true;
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
  if (!hash) return static_cast<int64_t>(present);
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
