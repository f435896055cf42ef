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

void Userdata::set_metatable(Space& space, Object* replacement) {
  space.heap.will_change(*this);
  metatable = replacement;
  if (replacement && !space.override_of(*replacement, Override::Finalize).is_nil())
    space.heap.mark_for_finalization(*this);
}

}  // namespace weft
