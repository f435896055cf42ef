// Loads, stores, barriers and allocation. Outside vm/object, only this file knows a slot's layout.
#include "jit/graph/helpers.h"
#include "jit/lower/lowering.h"
#include "vm/bytecode/code.h"
#include "vm/stack/runtime.h"

namespace weft::jit {
namespace {

constexpr int64_t kTagOffset = offsetof(gc::Slot, tag);
constexpr int64_t kCountedOffset = offsetof(gc::Slot, counted);
constexpr llvm::CallingConv::ID kRareConvention = llvm::CallingConv::PreserveAll;

// These keep the caller's registers, so that the usual path pays nothing for the call that it skips.
[[clang::preserve_all]] void log_slot(gc::Heap* heap, gc::Slot* slot) { heap->log_slot(*slot); }
[[clang::preserve_all]] void log_cell(gc::Heap* heap, gc::Cell* cell) { heap->log_cell(*cell); }
[[clang::preserve_all]] void* allocate_slowly(gc::Heap* heap, size_t bytes) { return heap->allocate_slowly(bytes); }
[[clang::preserve_all]] int64_t find_border(Object* object) { return object->border(); }

}  // namespace

Lowering::Lowered Lowering::load_value(llvm::Value* address, const Node& node) {
  return {ir_.CreateLoad(i8_, offset_from(address, kTagOffset)),
          ir_.CreateLoad(is_used_as_float_[node.id] ? double_ : i64_, address)};
}

void Lowering::store_value(llvm::Value* address, const Node* value) {
  ir_.CreateStore(value->type == type::kFloat ? float_of(value) : word_of(value), address);
  ir_.CreateStore(tag_of(value), offset_from(address, kTagOffset));
}

Lowering::Lowered Lowering::lower_load(const Node& node) {
  const Field& field = *node.field_access().field;
  llvm::Value* loaded = ir_.CreateLoad(ir_.getIntNTy(field.bytes * 8),
                                       address_of(node.inputs[0], field.offset + node.field_access().offset));
  return {nullptr, ir_.CreateZExt(loaded, i64_)};
}

void Lowering::lower_store(const Node& node) {
  const Field& field = *node.field_access().field;
  const Node* container = node.inputs[0];
  if (field.rule == Field::kCounted && !node.is_young) {
    llvm::Value* state = ir_.CreateLoad(ir_.getInt16Ty(), address_of(container, offsetof(gc::Cell, state)));
    rarely(ir_.CreateIsNotNull(ir_.CreateAnd(state, gc::Cell::kPointersCounted)), [&] {
      return call("log_cell", helper::address_of(log_cell), kRareConvention, ir_.getVoidTy(),
                  {constant_address(&graph_.runtime->heap), address_of(container)});
    });
  }
  llvm::Value* value = &field == &field::kFunction
                           ? body_of(node.inputs[1])
                           : ir_.CreateTrunc(word_of(node.inputs[1]), ir_.getIntNTy(field.bytes * 8));
  ir_.CreateStore(value, address_of(container, field.offset + node.field_access().offset));
}

llvm::Value* Lowering::slot_address(const Node& access) {
  llvm::Value* first = address_of(access.inputs[0], access.slot_access().offset);
  if (access.inputs[1]->is_constant()) return offset_from(first, access.inputs[1]->integer() * int64_t{sizeof(Slot)});
  return ir_.CreatePtrAdd(first, ir_.CreateMul(word_of(access.inputs[1]), word(sizeof(Slot))));
}

void Lowering::lower_store_slot(const Node& node) {
  const Node* value = node.inputs[2];
  llvm::Value* slot = slot_address(node);
  auto log = [&] {
    return call("log_slot", helper::address_of(log_slot), kRareConvention, ir_.getVoidTy(),
                {constant_address(&graph_.runtime->heap), slot});
  };
  auto log_if_counted = [&] {
    return rarely(ir_.CreateIsNotNull(ir_.CreateLoad(i8_, offset_from(slot, kCountedOffset))), log);
  };
  auto any_cell = [&] {
    llvm::Value* tags = (node.old_type & type::kCell) != 0 ? ir_.CreateLoad(i8_, offset_from(slot, kTagOffset))
                                                           : static_cast<llvm::Value*>(ir_.getInt8(0));
    if (value->may_be(type::kCell)) tags = ir_.CreateOr(tags, tag_of(value));
    return ir_.CreateICmpUGE(tags, ir_.getInt8(gc::Slot::kCellTag));
  };
  if (!node.is_young && ((node.old_type | value->type) & type::kCell) != 0) {
    if (value->is(type::kCell) || is_subset(node.old_type, type::kCell)) {
      log_if_counted();
    } else if (!value->may_be(type::kCell)) {
      rarely(any_cell(), log_if_counted);
    } else {
      // Only logging clears the flag, and an array of numbers is never logged. So the flag alone is too often set to
      // decide on a call.
      rarely(ir_.CreateIsNotNull(ir_.CreateLoad(i8_, offset_from(slot, kCountedOffset))),
             [&] { return rarely(any_cell(), log); });
    }
  }

  if (!is_subset(node.old_type | value->type, type::kWithoutPayload)) {
    ir_.CreateStore(value->type == type::kFloat ? float_of(value) : word_of(value), slot);
  }
  if (!only_tag(node.old_type | value->type)) ir_.CreateStore(tag_of(value), offset_from(slot, kTagOffset));
}

llvm::Value* Lowering::lower_raw_access(const Node& node) {
  RawType raw = node.raw_type();
  bool is_float = raw.form == RawType::kFloat;
  llvm::Type* element = is_float ? payload_type(raw.type()) : ir_.getIntNTy(raw.bytes * 8);
  llvm::Value* address = ir_.CreateGEP(element, address_of(node.inputs[0]), word_of(node.inputs[1]));
  if (node.op == Op::StoreRaw) {
    llvm::Value* number = convert(node.inputs[2], raw.type()).payload;
    return ir_.CreateStore(is_float ? number : ir_.CreateTrunc(number, element), address);
  }
  llvm::Value* loaded = ir_.CreateLoad(element, address);
  return is_float ? loaded : ir_.CreateIntCast(loaded, ir_.getInt32Ty(), raw.form == RawType::kSigned);
}

// The elements keep a hint of their border. This handles one that is right, or one short as it is after an append, and
// leaves the rest to Object::border.
llvm::Value* Lowering::lower_border(const Node& node) {
  llvm::Value* object = address_of(node.inputs[0]);
  llvm::Value* elements = ir_.CreateLoad(pointer_, offset_from(object, offsetof(Object, elements)));
  llvm::Value* hint_address = offset_from(elements, offsetof(SlotArray, border_hint));
  auto load_count = [&](llvm::Value* address) {
    return ir_.CreateZExt(ir_.CreateLoad(ir_.getInt32Ty(), address), i64_);
  };
  llvm::Value* hint = load_count(hint_address);
  llvm::Value* capacity = load_count(offset_from(elements, offsetof(SlotArray, capacity)));
  llvm::Value* at_hint = ir_.CreatePtrAdd(elements, ir_.CreateMul(hint, word(sizeof(Slot))));
  auto is_present = [&](size_t ahead) {
    return ir_.CreateIsNotNull(
        ir_.CreateLoad(i8_, offset_from(at_hint, static_cast<int64_t>(SlotArray::bytes_for(ahead)) + kTagOffset)));
  };
  auto is_inside = [&](size_t ahead) { return ir_.CreateICmpULT(ir_.CreateAdd(hint, word(ahead)), capacity); };

  llvm::BasicBlock* slow = new_block();
  llvm::BasicBlock* done = new_block();
  llvm::PHINode* border = llvm::IRBuilder<>(done).CreatePHI(i64_, 4);
  auto require = [&](llvm::Value* condition) {
    llvm::BasicBlock* next = new_block();
    branch_rarely(ir_.CreateNot(condition), slow, next);
    ir_.SetInsertPoint(next);
  };
  auto finish_with = [&](llvm::Value* result) {
    border->addIncoming(result, ir_.GetInsertBlock());
    ir_.CreateBr(done);
  };
  auto either = [&](llvm::Value* condition, llvm::function_ref<void()> if_true, llvm::function_ref<void()> if_false) {
    llvm::BasicBlock* first = new_block();
    llvm::BasicBlock* second = new_block();
    ir_.CreateCondBr(condition, first, second);
    ir_.SetInsertPoint(first);
    if_true();
    ir_.SetInsertPoint(second);
    if_false();
  };
  either(
      is_inside(1),
      [&] {
        either(
            is_present(1),
            [&] {
              require(is_inside(2));
              require(ir_.CreateNot(is_present(2)));
              llvm::Value* longer = ir_.CreateAdd(hint, word(1));
              ir_.CreateStore(ir_.CreateTrunc(longer, ir_.getInt32Ty()), hint_address);
              finish_with(longer);
            },
            [&] {
              require(ir_.CreateOr(is_present(0), ir_.CreateIsNull(hint)));
              finish_with(hint);
            });
      },
      [&] {
        // The elements are full, as a literal's are.
        require(ir_.CreateAnd(is_inside(0),
                              ir_.CreateIsNull(ir_.CreateLoad(pointer_, offset_from(object, offsetof(Object, hash))))));
        require(is_present(0));
        finish_with(hint);
      });
  ir_.SetInsertPoint(slow);
  finish_with(call("find_border", helper::address_of(find_border), kRareConvention, i64_, {object}));
  ir_.SetInsertPoint(done);
  return border;
}

llvm::Value* Lowering::allocate(size_t bytes, CellKind kind, size_t detail) {
  gc::Heap& heap = graph_.runtime->heap;
  size_t size_class = gc::Heap::size_class(bytes);
  llvm::Value* run = constant_address(&heap.run(size_class));
  llvm::Value* cursor = ir_.CreateLoad(pointer_, run);
  llvm::Value* next = offset_from(cursor, static_cast<int64_t>(size_class * gc::Heap::kGranule));
  llvm::BasicBlock* fast = new_block();
  llvm::BasicBlock* slow = new_block();
  llvm::BasicBlock* done = new_block();
  branch_rarely(ir_.CreateICmpUGT(next, ir_.CreateLoad(pointer_, offset_from(run, offsetof(gc::Heap::Run, limit)))),
                slow, fast);
  ir_.SetInsertPoint(fast);
  ir_.CreateStore(next, run);
  ir_.CreateBr(done);
  ir_.SetInsertPoint(slow);
  llvm::Value* refilled = call("allocate", helper::address_of(allocate_slowly), kRareConvention, pointer_,
                               {constant_address(&heap), word(bytes)});
  ir_.CreateBr(done);
  ir_.SetInsertPoint(done);
  llvm::PHINode* cell = ir_.CreatePHI(pointer_, 2);
  cell->addIncoming(cursor, fast);
  cell->addIncoming(refilled, slow);
  ir_.CreateStore(ir_.getInt16(static_cast<size_t>(kind) | detail << 8), offset_from(cell, offsetof(gc::Cell, kind)));
  return cell;
}

llvm::Value* Lowering::lower_closure(const Node& node) {
  std::span<Node* const> boxes = node.inputs;
  llvm::Value* cell = nullptr;
  size_t body = body_offset(&node);
  auto initialize = [&](size_t offset, llvm::Value* value) {
    ir_.CreateStore(value, offset_from(cell, static_cast<int64_t>(offset)));
  };
  if (body == 0) {
    cell = allocate(Function::bytes_for(boxes.size()), CellKind::Function, boxes.size());
  } else {
    boxes = boxes.first(boxes.size() - 2);
    cell = allocate(body + Function::bytes_for(boxes.size()), CellKind::CallableInstance, 0);
    initialize(offsetof(Object, shape), word_of(node.inputs[boxes.size()]));
    initialize(offsetof(Object, metatable), word_of(node.inputs.back()));
    initialize(offsetof(Object, elements), constant_address(&SlotArray::kEmpty));
    initialize(
        body,
        word(std::bit_cast<uint64_t>(Function::embedded_header(node.closure_layout().function_kind, boxes.size()))));
  }
  initialize(body + offsetof(Function, executable),
             constant_address(static_cast<Executable*>(node.closure_layout().code)));
  for (size_t i = 0; i < boxes.size(); i++) initialize(body + Function::bytes_for(i), word_of(boxes[i]));
  return cell;
}

llvm::Value* Lowering::lower_new_object(const Node& node) {
  ObjectLayout layout = node.object_layout();
  llvm::Value* object = allocate(Object::bytes_for(layout.inline_capacity), CellKind::Object, layout.inline_capacity);
  ir_.CreateStore(constant_address(layout.shape), offset_from(object, offsetof(Object, shape)));
  ir_.CreateStore(constant_address(&SlotArray::kEmpty), offset_from(object, offsetof(Object, elements)));
  return object;
}

llvm::Value* Lowering::lower_new_slot_array(const Node& node) {
  uint32_t slots = node.capacity().slots;
  llvm::Value* array = allocate(SlotArray::bytes_for(slots), CellKind::SlotArray, 0);
  ir_.CreateStore(ir_.getInt32(slots), offset_from(array, offsetof(SlotArray, capacity)));
  return array;
}

llvm::Value* Lowering::lower_new_box(const Node& node) {
  llvm::Value* box = allocate(sizeof(Box), CellKind::Box, Box::kFresh);
  store_value(offset_from(box, offsetof(Box, slot)), node.inputs[0]);
  return box;
}

}  // namespace weft::jit
