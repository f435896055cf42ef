#include "vm/object/function.h"

#include "vm/object/space.h"

namespace weft {

Box* Box::create(Space& space, Value value) {
  uint64_t packed = Slot::pack(space.heap, value);
  return initialize(space.heap.allocate_unfilled(sizeof(Box)), packed);
}

void Box::set(Space& space, Value value) {
  bool was_watched = history() == kWatched;
  if (was_watched && get().is_identical(value)) return;
  note_assignment();
  slot.set(space.heap, *this, value);
  if (was_watched) space.notify_dependents(*this);
}

Function* Function::create(Space& space, const Executable* executable, size_t capture_count) {
  WEFT_ASSERT(capture_count <= kMaxCaptures);
  auto* function = static_cast<Function*>(space.heap.allocate(bytes_for(capture_count)));
  if (!function) give_up_for_lack_of_memory();
  function->kind = static_cast<uint8_t>(CellKind::Function);
  function->detail = static_cast<uint8_t>(capture_count);
  function->executable = const_cast<Executable*>(executable);
  return function;
}

Function* Function::create_embedded(Space& space, Shape* shape, const Executable* executable, uint8_t flavor,
                                    size_t capture_count) {
  WEFT_ASSERT(shape->object_class != nullptr && shape->inline_capacity == 0);
  void* memory = space.heap.allocate(kEmbeddedOffset + bytes_for(capture_count));
  if (!memory) give_up_for_lack_of_memory();
  Object* object = Object::initialize_header(memory, shape, CellKind::CallableInstance);
  return new (object + 1) Function{embedded_header(flavor, capture_count), const_cast<Executable*>(executable)};
}

void Function::replace_capture(Space& space, size_t index, Box* box) {
  WEFT_ASSERT(index < capture_count());
  space.heap.will_change(*owner());
  captures()[index] = box;
  space.notify_dependents(*owner());
  if (gc::Cell* code = executable->owner; code != nullptr && !has_replaced_captures(*executable)) {
    code->detail = 1;
    space.notify_dependents(*code);
  }
}

}  // namespace weft
