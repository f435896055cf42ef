// Making cells. The memory that the heap gives holds anything, so each word is written here.
#include "jit/graph/helpers.h"
#include "jit/lower/lowering.h"
#include "vm/bytecode/code.h"
#include "vm/stack/runtime.h"

namespace weft::jit {
namespace {

constexpr size_t kMaxInlineFill = 24;

// These keep the caller's registers, so that the usual path pays nothing for the call that it skips.
[[clang::preserve_all]] void* allocate_slowly(gc::Heap* heap, size_t bytes) { return heap->allocate_slowly(bytes); }
[[clang::preserve_all]] void fill(Slot* first, size_t count) { fill_with_nil(first, count); }

}  // namespace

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
  continue_in(fast);
  ir_.CreateStore(next, run);
  ir_.CreateBr(done);
  continue_in(slow);
  llvm::Value* refilled = call("allocate", helper::address_of(allocate_slowly), rare_convention_, pointer_,
                               {constant_address(&heap), word(bytes)});
  ir_.CreateBr(done);
  continue_in(done);
  llvm::PHINode* cell = ir_.CreatePHI(pointer_, 2);
  cell->addIncoming(cursor, fast);
  cell->addIncoming(refilled, slow);
  initialize(cell, 0, word(std::bit_cast<uint64_t>(new_header(kind, detail))));
  return cell;
}

void Lowering::initialize(llvm::Value* cell, size_t offset, llvm::Value* value) {
  ir_.CreateStore(value, offset_from(cell, static_cast<int64_t>(offset)));
}

void Lowering::initialize_with_nil(llvm::Value* cell, size_t offset, size_t count) {
  if (count > kMaxInlineFill) {
    call("fill_with_nil", helper::address_of(fill), rare_convention_, ir_.getVoidTy(),
         {offset_from(cell, static_cast<int64_t>(offset)), word(count)});
    return;
  }
  for (size_t i = 0; i < count; i++) initialize(cell, offset + i * sizeof(Slot), word(Slot::kNilWord));
}

llvm::Value* Lowering::lower_new_cell(const Node& node) {
  auto [kind, bytes] = node.cell_layout();
  llvm::Value* cell = allocate(bytes, kind, 0);
  for (size_t offset = sizeof(gc::Cell); offset < bytes; offset += sizeof(uint64_t)) initialize(cell, offset, word(0));
  return cell;
}

llvm::Value* Lowering::lower_closure(const Node& node) {
  std::span<Node* const> boxes = node.inputs;
  llvm::Value* cell = nullptr;
  size_t body = body_offset(&node);
  if (body == 0) {
    cell = allocate(Function::bytes_for(boxes.size()), CellKind::Function, boxes.size());
  } else {
    boxes = boxes.first(boxes.size() - 1);
    cell = allocate(body + Function::bytes_for(boxes.size()), CellKind::CallableInstance, 0);
    initialize(cell, offsetof(Object, shape), word_of(node.inputs.back()));
    initialize(cell, offsetof(Object, elements), constant_address(Annex::empty()));
    gc::Cell header = Function::embedded_header(node.closure_layout().function_kind, boxes.size());
    initialize(cell, body, word(std::bit_cast<uint64_t>(header)));
  }
  initialize(cell, body + offsetof(Function, executable),
             constant_address(static_cast<Executable*>(node.closure_layout().code)));
  for (size_t i = 0; i < boxes.size(); i++) initialize(cell, body + Function::bytes_for(i), word_of(boxes[i]));
  return cell;
}

llvm::Value* Lowering::lower_new_object(const Node& node) {
  ObjectLayout layout = node.object_layout();
  llvm::Value* object = allocate(Object::bytes_for(layout.inline_capacity), CellKind::Object, layout.inline_capacity);
  initialize(object, offsetof(Object, shape), constant_address(layout.shape));
  initialize(object, offsetof(Object, elements), constant_address(Annex::empty()));
  initialize_with_nil(object, sizeof(Object), layout.inline_capacity);
  return object;
}

llvm::Value* Lowering::lower_new_slot_array(const Node& node) {
  uint32_t slots = node.capacity().slots;
  llvm::Value* array = allocate(SlotArray::bytes_for(slots), CellKind::SlotArray, 0);
  static_assert(offsetof(SlotArray, capacity) == offsetof(SlotArray, border_hint) + sizeof(uint32_t));
  initialize(array, offsetof(SlotArray, border_hint), word(uint64_t{slots} << 32));
  initialize(array, offsetof(SlotArray, annex), constant_address(Annex::empty()));
  initialize_with_nil(array, sizeof(SlotArray), slots);
  return array;
}

llvm::Value* Lowering::pack_wide(const Node* integer) {
  llvm::Value* cell = allocate(sizeof(packing::Wide), CellKind::Wide, 0);
  initialize(cell, offsetof(packing::Wide, payload), word_of(integer));
  llvm::Value* address = ir_.CreateShl(ir_.CreatePtrToInt(cell, i64_), packing::kCodeBits);
  return turned_back(ir_.CreateOr(address, packing::turned(packing::rare_word(Tag::Integer, 0))));
}

llvm::Value* Lowering::lower_new_box(const Node& node) {
  auto [packed, fails] = pack(node.inputs[0]);
  llvm::Value* box = allocate(sizeof(Box), CellKind::Box, Box::kFresh);
  if (fails != nullptr)
    packed =
        rarely(fails, [&] { return prepare_store(node.inputs[0], box, word(offsetof(Box, slot)), word(0)); }, packed);
  initialize(box, offsetof(Box, slot), packed);
  return box;
}

}  // namespace weft::jit
