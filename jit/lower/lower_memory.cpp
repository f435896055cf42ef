// Loads, stores and the barrier.
#include <cmath>

#include "jit/graph/helpers.h"
#include "jit/lower/lowering.h"
#include "vm/bytecode/code.h"
#include "vm/stack/runtime.h"

namespace weft::jit {
namespace {

constexpr int64_t kTagOffset = sizeof(uint64_t);  // In a Value.

// These keep the caller's registers, so that the usual path pays nothing for the call that it skips.
[[clang::preserve_all]] void will_store(gc::Heap* heap, gc::Cell* holder, size_t offset, size_t index) {
  heap->will_store(*holder, reinterpret_cast<Slot*>(reinterpret_cast<char*>(holder) + offset)[index]);
}
[[gnu::noinline]] [[clang::preserve_all]] uint64_t log_and_pack_slowly(gc::Heap* heap, gc::Cell* holder, size_t offset,
                                                                       size_t index, uint64_t payload, uint64_t tag) {
  heap->will_store(*holder, reinterpret_cast<Slot*>(reinterpret_cast<char*>(holder) + offset)[index]);
  return Slot::pack(*heap, {static_cast<Tag>(tag), payload});
}
// This one saves few registers, since it calls nothing that would change any.
[[clang::preserve_all]] uint64_t log_and_pack(gc::Heap* heap, gc::Cell* holder, size_t offset, size_t index,
                                              uint64_t payload, uint64_t tag) {
  Slot& slot = reinterpret_cast<Slot*>(reinterpret_cast<char*>(holder) + offset)[index];
  bool is_usual_float = tag == static_cast<uint64_t>(Tag::Float) && payload << 1 <= std::bit_cast<uint64_t>(HUGE_VAL)
                                                                                        << 1;
  if (is_usual_float && !(holder->is_counted() && slot.holds_cell())) return payload;
  return log_and_pack_slowly(heap, holder, offset, index, payload, tag);
}
[[clang::preserve_all]] void log_cell(gc::Heap* heap, gc::Cell* cell) { heap->log_cell(*cell); }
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
    rarely(has_state(address_of(container), gc::Cell::kCounted), [&] {
      return call("log_cell", helper::address_of(log_cell), rare_convention_, ir_.getVoidTy(),
                  {constant_address(&graph_.runtime->heap), address_of(container)});
    });
  }
  llvm::Value* value = &field == &field::kFunction
                           ? body_of(node.inputs[1])
                           : ir_.CreateTrunc(word_of(node.inputs[1]), ir_.getIntNTy(field.bytes * 8));
  ir_.CreateStore(value, address_of(container, field.offset + node.field_access().offset));
}

void Lowering::lower_count(const Node& node) {
  llvm::Value* counter = address_of(node.inputs[0]);
  ir_.CreateStore(ir_.CreateAdd(ir_.CreateLoad(i64_, counter), word(1)), counter);
}

llvm::Value* Lowering::slot_address(const Node& access) {
  llvm::Value* first = address_of(access.inputs[0], access.slot_access().offset);
  if (access.inputs[1]->is_constant()) return offset_from(first, access.inputs[1]->integer() * int64_t{sizeof(Slot)});
  return ir_.CreatePtrAdd(first, ir_.CreateMul(word_of(access.inputs[1]), word(sizeof(Slot))));
}

// A float is loaded twice, which is quicker than to move it from one kind of register to the other.
Lowering::Lowered Lowering::lower_load_slot(const Node& node) {
  llvm::Value* slot = slot_address(node);
  llvm::Value* stored = ir_.CreateLoad(i64_, slot);
  if (is_used_as_float_[node.id]) loaded_floats_[node.id] = ir_.CreateLoad(double_, slot, true);
  return {.packed = turned(stored)};
}

llvm::Value* Lowering::has_state(llvm::Value* cell, uint16_t bit) {
  llvm::Value* state = ir_.CreateLoad(i8_, offset_from(cell, offsetof(gc::Cell, state)));
  return ir_.CreateIsNotNull(ir_.CreateAnd(state, bit));
}

// A store is logged if its holder is counted and a cell comes or goes. Only the parts of that which are likely to fail
// are tested here. Null if it never is.
llvm::Value* Lowering::needs_log(const Node& store, llvm::Value* stored) {
  constexpr Type kMayHoldCell = type::kCell | type::kAccessor | type::kInteger | type::kPointer;
  const Node* value = store.inputs[2];
  if (store.is_young) return nullptr;
  auto is_counted = [&] { return has_state(address_of(store.inputs[0]), gc::Cell::kCounted); };
  if (store.logs_whole || value->is(type::kCell) || is_subset(store.old_type, type::kCell)) return is_counted();
  llvm::Value* involves_cell = nullptr;
  if ((store.old_type & kMayHoldCell) != 0 && !(store.overwrites_checked_number && !graph_.takes_wide_integers))
    involves_cell = holds_cell(turned(ir_.CreateLoad(i64_, slot_address(store))));
  if (value->may_be(type::kCell) || (is_packed(value) && value->may_be(kMayHoldCell) && !is_narrow_[value->id]))
    involves_cell =
        involves_cell ? ir_.CreateOr(involves_cell, holds_cell(turned(stored))) : holds_cell(turned(stored));
  bool is_likely = value->may_be(type::kCell | type::kNil | type::kNullish);
  return involves_cell && is_likely ? ir_.CreateLogicalAnd(is_counted(), involves_cell) : involves_cell;
}

// Gives the word for any value at all, once the store is logged. It is given the parts of the address, so that the
// usual path need not compute that apart from the store.
llvm::Value* Lowering::prepare_store(const Node* value, llvm::Value* holder, llvm::Value* offset, llvm::Value* index) {
  return call("log_and_pack", helper::address_of(log_and_pack), rare_convention_, i64_,
              {constant_address(&graph_.runtime->heap), holder, offset, index, word_of(value),
               ir_.CreateZExt(tag_of(value), i64_)});
}

void Lowering::lower_store_slot(const Node& node) {
  const Node* value = node.inputs[2];
  llvm::Value *holder = address_of(node.inputs[0]), *offset = word(node.slot_access().offset),
              *index = word_of(node.inputs[1]);
  auto [packed, fails] = pack(value);
  llvm::Value* logs = needs_log(node, packed);
  if (fails != nullptr && graph_.takes_wide_integers && value->type == type::kInteger) {
    // Hashes and random numbers are wide nearly every time.
    packed = rarely(fails, [&] { return pack_wide(value); }, packed);
    if (!node.is_young)
      logs = ir_.CreateLogicalAnd(has_state(holder, gc::Cell::kCounted), logs ? ir_.CreateOr(fails, logs) : fails);
    fails = nullptr;
  }
  // prepare_store does not log a number, but later stores may count on this one having logged the holder.
  if (logs != nullptr && (fails == nullptr || node.logs_whole)) {
    rarely(std::exchange(logs, nullptr), [&] {
      return call("log_store", helper::address_of(will_store), rare_convention_, ir_.getVoidTy(),
                  {constant_address(&graph_.runtime->heap), holder, offset, index});
    });
  }
  if (fails != nullptr) {
    packed = rarely(
        logs ? ir_.CreateOr(fails, logs) : fails, [&] { return prepare_store(value, holder, offset, index); }, packed);
  }
  ir_.CreateStore(packed, slot_address(node));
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
    llvm::Value* slot = offset_from(at_hint, static_cast<int64_t>(SlotArray::offset_of(ahead)));
    return ir_.CreateICmpNE(ir_.CreateLoad(i64_, slot), word(Slot::kNilWord));
  };
  auto is_inside = [&](size_t ahead) { return ir_.CreateICmpULT(ir_.CreateAdd(hint, word(ahead)), capacity); };

  llvm::BasicBlock* slow = new_block();
  llvm::BasicBlock* done = new_block();
  llvm::PHINode* border = llvm::IRBuilder<>(done).CreatePHI(i64_, 4);
  auto require = [&](llvm::Value* condition) {
    llvm::BasicBlock* next = new_block();
    branch_rarely(ir_.CreateNot(condition), slow, next);
    continue_in(next);
  };
  auto finish_with = [&](llvm::Value* result) {
    border->addIncoming(result, ir_.GetInsertBlock());
    ir_.CreateBr(done);
  };
  auto either = [&](llvm::Value* condition, llvm::function_ref<void()> if_true, llvm::function_ref<void()> if_false) {
    llvm::BasicBlock* first = new_block();
    llvm::BasicBlock* second = new_block();
    ir_.CreateCondBr(condition, first, second);
    continue_in(first);
    if_true();
    continue_in(second);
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
        llvm::Value* annex = ir_.CreateLoad(pointer_, offset_from(elements, offsetof(SlotArray, annex)));
        require(ir_.CreateAnd(is_inside(0),
                              ir_.CreateIsNull(ir_.CreateLoad(pointer_, offset_from(annex, offsetof(Annex, hash))))));
        require(is_present(0));
        finish_with(hint);
      });
  continue_in(slow);
  finish_with(call("find_border", helper::address_of(find_border), rare_convention_, i64_, {object}));
  continue_in(done);
  return border;
}

}  // namespace weft::jit
