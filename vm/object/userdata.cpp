#include "vm/object/userdata.h"

#include "vm/object/space.h"

namespace weft {

Userdata* Userdata::create(Space& space, size_t size, uint32_t value_count) {
  if (size > PTRDIFF_MAX) return nullptr;
  auto aligned = [](size_t bytes) { return __builtin_align_up(bytes, alignof(Userdata)); };
  auto* userdata = static_cast<Userdata*>(
      space.heap.allocate(sizeof(Userdata) + aligned(value_count * sizeof(Slot)) + aligned(size)));
  if (!userdata) return nullptr;
  fill_with_nil(userdata->values(), value_count);
  userdata->kind = static_cast<uint8_t>(CellKind::Userdata);
  userdata->size = size;
  userdata->value_count = value_count;
  return userdata;
}

Userdata* Userdata::create_holder(Space& space, gc::Cell& held, uint32_t value_count) {
  Userdata* holder = create(space, sizeof(gc::Cell*), value_count);
  if (holder == nullptr) give_up_for_lack_of_memory();
  holder->is_holder = true;
  *static_cast<gc::Cell**>(holder->data()) = &held;
  return holder;
}

void Userdata::set_metatable(Space& space, Object* replacement) {
  space.heap.will_change(*this);
  metatable = replacement;
  if (replacement && !space.override_of(*replacement, Override::Finalize).is_nil())
    space.heap.mark_for_finalization(*this);
}

}  // namespace weft
