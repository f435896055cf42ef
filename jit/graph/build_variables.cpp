// Captured variables, closures and varargs.
#include "jit/graph/builder.h"

namespace weft::jit {
namespace {

Place place_in_box(Node* box) { return {&family::kBoxes, box, nullptr, offsetof(Box, slot)}; }

}  // namespace

Node* Builder::captured_box(size_t index) {
  if (placement_.boxes != nullptr) return (*placement_.boxes)[index];
  auto offset = body_offset(function_) + static_cast<int64_t>(index * sizeof(void*));
  return as.load(function_, Function::has_replaced_captures(code_) ? field::kReplacedCapture : field::kCapture, offset);
}

Node* Builder::load_box(Node* box) {
  if (!box->is_constant()) return as.load_slot(place_in_box(box));
  Box& cell = *box->constant().as_box();
  as.hold(&cell);
  if (cell.detail == Box::kMutable) return as.load_slot(place_in_box(box));
  cell.detail = Box::kWatched;
  return as.constant(cell.get());
}

void Builder::store_box(Node* box, Node* value) {
  if (box->is_constant()) as.hold(box->constant().as_box());
  if (!box->is_constant() || box->constant().as_box()->detail != Box::kMutable) {
    if (!may_guess()) return build_generic();
    guard(as.negate(as.identical(as.load(box, field::kBoxState), as.integer(Box::kWatched))));
    as.store(box, field::kBoxState, as.integer(Box::kMutable));
  }
  as.store_slot(place_in_box(box), value);
  did_effect();
}

std::vector<Node*> Builder::boxes_for(const Code& child) {
  std::vector<Node*> boxes;
  for (const Capture& capture : child.description.captures) {
    boxes.push_back(capture.from_register ? as.as(get(capture.index), type::kBox) : captured_box(capture.index));
    if (boxes.back()->is_constant()) as.hold(boxes.back()->constant().as_box());
  }
  return boxes;
}

void Builder::build_new_closure() {
  Code& child = *code_.description.children[instruction_.x];
  if (child.closures_made == 0) return exit(ExitReason::kUnreached);
  if (child.closures_made < 2) return build_generic();
  std::vector<Node*> boxes = boxes_for(child);
  if (Function::bytes_for(boxes.size()) > gc::Heap::kMaxInlineBytes) return build_generic();
  set(instruction_.a, as.emit(Op::NewClosure, type::kFunction, std::move(boxes), 0, &child));
}

// For a slow path that reads them.
void Builder::store_varargs() {
  if (varargs_at_home_) return;
  write_values({varargs_}, Op::Address, base_ - kHeaderSlots - std::ssize(varargs_));
  as.store(as.address(base_), field::kVarargCount, as.integer(std::ssize(varargs_)));
}

void Builder::build_load_varargs() {
  if (varargs_at_home_) return build_generic();
  if (instruction_.b == kOpen) {
    open_ = {varargs_};
    return;
  }
  for (uint32_t i = 0; i < instruction_.b; i++) set(instruction_.a + i, value_at({varargs_}, i));
}

}  // namespace weft::jit
