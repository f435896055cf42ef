#include "vm/stack/inspection/variable.h"

#include "vm/stack/inspection/inspector.h"
#include "vm/stack/runtime.h"

namespace weft::inspection {

Value Variable::read(Frame& frame) const {
  if (!home) return is_unused_receiver ? inspector_of(*frame.code()).unused_receiver(frame) : folded;
  return home->kind == VariableHome::kCapture ? box(frame)->get() : frame.read(home->index);
}

void Variable::write(Runtime& runtime, Frame& frame, Value value) const {
  if (!home || is_constant) return;
  home->kind == VariableHome::kCapture ? box(frame)->set(runtime, value) : frame.write(home->index, value);
}

Box* Variable::box(Frame& frame) const {
  if (!home) return nullptr;
  return home->kind == VariableHome::kCapture ? frame.function().captures()[home->index] : frame.box_in(home->index);
}

}  // namespace weft::inspection
