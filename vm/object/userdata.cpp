#include "vm/object/userdata.h"

#include "vm/object/space.h"

namespace weft {

Userdata* Userdata::create(Space& space, size_t size, uint32_t value_count) {
  if (size > PTRDIFF_MAX) return nullptr;
  auto* userdata = static_cast<Userdata*>(space.heap.allocate(sizeof(Userdata) + value_count * sizeof(Slot) + size));
  if (!userdata) return nullptr;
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
