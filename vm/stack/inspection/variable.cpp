#include "vm/stack/inspection/variable.h"

#include "vm/stack/inspection/inspector.h"
#include "vm/stack/runtime.h"

namespace weft::inspection {
namespace {

bool is_outside_frame(const VariableHome& home) {
  return home.kind == VariableHome::kCapture || home.kind == VariableHome::kFixedBox;
}

}  // namespace

Value Variable::read(Frame& frame) const {
  if (!home) return is_unused_receiver ? inspector_of(*frame.code()).unused_receiver(frame) : folded;
  return is_outside_frame(*home) ? box(frame)->get() : inspector_of(*frame.code()).read_register(frame, home->index);
}

bool Variable::write(Runtime& runtime, Frame& frame, Value value) const {
  if (!home || is_constant) return false;
  if (!is_outside_frame(*home)) return inspector_of(*frame.code()).write_register(frame, home->index, value);
  box(frame)->set(runtime, value);
  return true;
}

Box* Variable::box(Frame& frame) const {
  if (!home) return nullptr;
  if (home->kind == VariableHome::kFixedBox) return home->box;
  return home->kind == VariableHome::kCapture ? frame.function().captures()[home->index] : frame.box_in(home->index);
}

}  // namespace weft::inspection
