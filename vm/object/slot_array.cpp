#include "vm/object/slot_array.h"

#include <algorithm>
#include <cstring>

#include "vm/object/hash_part.h"

namespace weft {
namespace {

constexpr size_t kShortFill = 12;
constexpr uint8_t kIsShifted = 1;  // The `detail` of the real header.
constexpr uint32_t kHeaderWords = sizeof(SlotArray) / sizeof(Slot);

// A shifted header claims to be counted, so that every store that may need logging goes on to check the real header.
SlotArray* write_shifted_header(void* place, uint32_t distance, uint32_t capacity, Annex* annex) {
  return new (place) SlotArray{{distance, 0, 0, gc::Cell::kCounted | gc::Cell::kHoldsCells}, 0, capacity, annex};
}

gc::Cell* counted(Annex* annex) { return annex != Annex::empty() ? annex : nullptr; }

}  // namespace

constinit const Annex Annex::kEmpty{{new_header(CellKind::Annex), 0, 0, const_cast<Annex*>(&Annex::kEmpty)}, nullptr};

size_t SlotArray::capacity_in(size_t cell_bytes) {
  size_t log_words = cell_bytes > gc::Heap::kMaxBytesLoggedWhole ? gc::Heap::slot_log_words(cell_bytes) : 0;
  return cell_bytes / sizeof(Slot) - log_words - kHeaderWords;
}

SlotArray* SlotArray::create(gc::Heap& heap, size_t capacity) {
  void* memory = heap.allocate_unfilled(bytes_for(capacity));
  if (memory == nullptr) return nullptr;
  SlotArray* array = initialize_header(memory, static_cast<uint32_t>(capacity));
  // The end of a short loop is hard to predict. So while free memory follows the cell, a fixed length is filled.
  const gc::Heap::Run* run = capacity <= kShortFill ? &heap.run(gc::Heap::size_class(bytes_for(capacity))) : nullptr;
  if (run != nullptr && run->cursor + kShortFill * sizeof(Slot) <= run->limit)
    std::fill_n(array->slots(), kShortFill, Slot());
  else
    std::fill_n(array->slots(), capacity, Slot());
  return array;
}

SlotArray* SlotArray::create(gc::Heap& heap, std::span<const Value> values) {
  void* memory = heap.allocate_unfilled(bytes_for(values.size()));
  if (memory == nullptr) return nullptr;
  SlotArray* array = initialize_header(memory, static_cast<uint32_t>(values.size()));
  for (Slot* slot = array->slots(); Value value : values) slot++->initialize(heap, value);
  return array;
}

void SlotArray::copy(gc::Heap& heap, size_t to, SlotArray& source, size_t from, size_t count) {
  WEFT_ASSERT(to + count <= capacity && from + count <= source.capacity);
  if (count == 0) return;
  auto is_cell = [](Slot slot) { return slot.holds_cell(); };
  gc::Cell& holder = real();
  bool involves_cells = holder.is_counted() && (!holder.is_known_empty() ||
                                                std::ranges::any_of(std::span(source.slots() + from, count), is_cell));
  if (involves_cells) heap.will_store(holder, std::span<gc::Slot>(static_cast<gc::Slot*>(slots() + to), count));
  std::memmove(slots() + to, source.slots() + from, count * sizeof(Slot));
}

SlotArray* SlotArray::without_first(gc::Heap& heap) {
  WEFT_ASSERT(is_shifted());
  set(heap, 0, Value::nil());
  heap.settle_store(real(), slots()[0]);
  cell()->border_hint++;
  return write_shifted_header(reinterpret_cast<Slot*>(this) + 1, count + 1, capacity - 1, annex);
}

SlotArray* SlotArray::shifted_copy(gc::Heap& heap) {
  WEFT_ASSERT(!is_shifted());
  void* memory = heap.allocate_unfilled(bytes_for(kHeaderWords + capacity));
  if (memory == nullptr) return nullptr;
  SlotArray& whole = *initialize_header(memory, kHeaderWords + capacity);
  whole.detail = kIsShifted;
  whole.border_hint = kHeaderWords;
  SlotArray* shifted = write_shifted_header(whole.slots(), kHeaderWords, capacity, Annex::empty());
  std::copy_n(slots(), capacity, shifted->slots());
  heap.hand_over_slots(*this, whole);
  shifted->set_annex(heap, annex);
  return shifted;
}

void SlotArray::set_annex(gc::Heap& heap, Annex* replacement) {
  if (replacement == annex) return;
  heap.will_replace(real(), counted(annex), counted(replacement));
  annex = cell()->annex = replacement;
}

void SlotArray::visit_references(gc::Cell& cell, gc::Visitor& visitor) {
  auto& array = static_cast<SlotArray&>(cell);
  visitor.pointer(counted(array.annex));
  uint32_t first = array.detail == kIsShifted ? array.border_hint : 0;
  if (!array.owns_slots()) return;
  // Many arrays hold no cell at all, and this loop passes over those sooner.
  while (first < array.capacity && !array.slots()[first].holds_cell()) first++;
  visitor.slots(array.slots() + first, array.capacity - first);
}

Annex* Annex::create(gc::Heap& heap, uint32_t overflow_capacity, Annex& other) {
  WEFT_ASSERT(overflow_capacity == 0 || std::has_single_bit(overflow_capacity));
  void* memory = heap.allocate_unfilled(gc::Heap::bytes_with_slot_log(offset_of(overflow_capacity)));
  if (memory == nullptr) give_up_for_lack_of_memory();
  auto* annex = new (memory) Annex{
      {new_header(CellKind::Annex, std::bit_width(overflow_capacity)), 0, 0, static_cast<Annex*>(memory)}, other.hash};
  uint32_t kept = std::min(overflow_capacity, other.overflow_capacity());
  std::copy_n(other.overflow(), kept, annex->overflow());
  fill_with_nil(annex->overflow() + kept, overflow_capacity - kept);
  return annex;
}

void Annex::visit_references(gc::Cell& cell, gc::Visitor& visitor) {
  auto& annex = static_cast<Annex&>(cell);
  visitor.pointer(annex.hash);
  visitor.slots(annex.overflow(), annex.overflow_capacity());
}

}  // namespace weft
