#include "vm/js/runtime/value_list.h"

#include "vm/js/runtime/realm.h"

namespace weft::js {

static_assert(sizeof(Slot) == sizeof(Value), "A list's slots are read as values.");

void ValueList::append(Thread& thread, Value value) {
  if (!items_ || size_ == items_->capacity) {
    auto capacity = static_cast<uint32_t>(2 * size_ + 7);
    SlotArray* grown = SlotArray::initialize(allocate_cell(thread, SlotArray::bytes_for(capacity)), capacity);
    for (size_t i = 0; i < size_; i++) (*grown)[i].set_unlogged((*items_)[i].get());
    items_ = grown;
  }
  set(thread, size_++, value);
}

void ValueList::set(Thread& thread, size_t index, Value value) { (*items_)[index].set(heap_of(thread), value); }

}  // namespace weft::js
