#include "vm/js/runtime/value_list.h"

#include "vm/js/runtime/realm.h"

namespace weft::js {

void ValueList::append(Thread& thread, Value value) {
  if (!items_ || size_ == items_->capacity) {
    ValueArray* grown = ValueArray::create(heap_of(thread), 2 * size_ + 7);
    if (grown == nullptr) give_up_for_lack_of_memory();
    std::copy_n(begin(), size_, grown->values().data());
    items_ = grown;
  }
  set(thread, size_++, value);
}

void ValueList::set(Thread& thread, size_t index, Value value) {
  heap_of(thread).will_change(*items_);
  items_->values()[index] = value;
}

}  // namespace weft::js
