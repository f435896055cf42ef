// Captured variables, closures and varargs.
#include "jit/graph/builder.h"
#include "jit/graph/helpers.h"

namespace weft::jit {

Node* Builder::captured_box(size_t index) {
  if (placement_.boxes != nullptr) return (*placement_.boxes)[index];
  auto offset = body_offset(function_) + static_cast<int64_t>(index * sizeof(void*));
  return assembler.load(function_, Function::has_replaced_captures(code_) ? field::kReplacedCapture : field::kCapture,
                        offset);
}

Node* Builder::load_box(Node* box) {
  if (!box->is_constant()) return assembler.load_slot(place_in_box(box));
  Box& cell = *box->constant().as_box();
  assembler.hold(&cell);
  if (cell.history() == Box::kMutable) return assembler.load_slot(place_in_box(box));
  cell.watch();
  return assembler.constant(cell.get());
}

void Builder::store_box(Node* box, Node* value) {
  if (box->is_constant()) assembler.hold(box->constant().as_box());
  if (!box->is_constant() || box->constant().as_box()->history() != Box::kMutable) {
    if (!may_guess()) return build_generic();
    guard(
        assembler.negate(assembler.identical(assembler.load(box, field::kBoxState), assembler.integer(Box::kWatched))));
    assembler.store(box, field::kBoxState, assembler.integer(Box::kMutable));
  }
  assembler.store_slot(place_in_box(box), value);
  did_effect();
}

std::vector<Node*> Builder::boxes_for(const Code& child) {
  std::vector<Node*> boxes;
  for (const Capture& capture : child.description.captures) {
    boxes.push_back(capture.from_register ? assembler.cast(get(capture.index), type::kBox)
                                          : captured_box(capture.index));
    if (boxes.back()->is_constant()) assembler.hold(boxes.back()->constant().as_box());
  }
  return boxes;
}

void Builder::build_new_closure() {
  Code& child = *code_.description.children[instruction_.x];
  if (child.closures_made == 0) return exit(ExitReason::kUnreached);
  if (child.closures_made < 2) return build_generic();
  std::vector<Node*> boxes = boxes_for(child);
  if (Function::bytes_for(boxes.size()) > gc::Heap::kMaxInlineBytes) return build_generic();
  set(instruction_.a, assembler.emit(Op::NewClosure, std::move(boxes), ClosureLayout{type::kFunction, &child}));
}

void Builder::build_load_varargs() {
  Values values{varargs_};
  if (varargs_at_home_) {
    if (!may_guess()) return build_generic();
    guess_from_here();
    Node* count = assembler.load(assembler.address(base_), field::kVarargCount);
    guard(assembler.emit(Op::IntLessEqual, {count, assembler.integer(Thread::kSpareSlots)}));
    Node* first = assembler.argument_address(code_.description.parameter_count);
    if (instruction_.b == kOpen) {
      assembler.call(helper::move_values(), {assembler.address(slot_of(instruction_.a)), first, count});
      assembler.store(assembler.address(base_), field::kOpenCount, count);
      did_effect();
      values = {{}, count, slot_of(instruction_.a)};
    }
    for (uint32_t i = 0; instruction_.b != kOpen && i < instruction_.b; i++)
      values.fixed.push_back(load_counted(first, count, assembler.integer(i)));
  }
  if (instruction_.b == kOpen) {
    open_ = values;
    return;
  }
  for (uint32_t i = 0; i < instruction_.b; i++) set(instruction_.a + i, value_at(values, i));
}

Node* Builder::load_counted(Node* first, Node* count, Node* index) {
  Node* address =
      assembler.emit(Op::Offset, {first, assembler.emit(Op::IntMultiply, {index, assembler.integer(sizeof(Value))})});
  return assembler.if_else(
      assembler.emit(Op::UnsignedLess, {index, count}), [&] { return assembler.emit(Op::LoadRegister, {address}); },
      [&] { return assembler.nil(); });
}

}  // namespace weft::jit
