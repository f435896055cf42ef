// Captured variables, closures and varargs.
#include "jit/graph/builder.h"
#include "jit/graph/helpers.h"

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
  if (cell.history() == Box::kMutable) return as.load_slot(place_in_box(box));
  cell.watch();
  return as.constant(cell.get());
}

void Builder::store_box(Node* box, Node* value) {
  if (box->is_constant()) as.hold(box->constant().as_box());
  if (!box->is_constant() || box->constant().as_box()->history() != Box::kMutable) {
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
  Values values{varargs_};
  if (varargs_at_home_) {
    if (!may_guess()) return build_generic();
    guess_from_here();
    Node* count = as.load(as.address(base_), field::kVarargCount);
    guard(as.test(Op::IntLessEqual, count, as.integer(Thread::kSpareSlots)));
    Node* first = as.emit(Op::ArgumentAddress, type::kPointer, {}, code_.description.parameter_count);
    if (instruction_.b == kOpen) {
      as.call(helper::move_values(), {as.address(slot_of(instruction_.a)), first, count});
      as.store(as.address(base_), field::kOpenCount, count);
      did_effect();
      values = {{}, count, slot_of(instruction_.a)};
    }
    for (uint32_t i = 0; instruction_.b != kOpen && i < instruction_.b; i++)
      values.fixed.push_back(load_counted(first, count, as.integer(i)));
  }
  if (instruction_.b == kOpen) {
    open_ = values;
    return;
  }
  for (uint32_t i = 0; i < instruction_.b; i++) set(instruction_.a + i, value_at(values, i));
}

Node* Builder::load_counted(Node* first, Node* count, Node* index) {
  Node* address =
      as.emit(Op::IntAdd, type::kPointer, {first, as.integer(Op::IntMultiply, index, as.integer(sizeof(Value)))});
  return as.if_else(
      as.test(Op::UnsignedLess, index, count), [&] { return as.emit(Op::LoadRegister, type::kAny, {address}); },
      [&] { return as.nil(); });
}

}  // namespace weft::jit
