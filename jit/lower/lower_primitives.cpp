// The operations that front ends define for themselves.
#include "jit/lower/lowering.h"

namespace weft::jit {

llvm::Value* Lowering::lower_primitive(const Node& node) {
  llvm::SmallVector<llvm::Value*, 4> inputs;
  for (const Node* input : node.inputs) inputs.push_back(convert(input, input->type).payload);
  PrimitiveUse use = node.primitive_use();
  return use.primitive->lower(*this, use, inputs);
}

// For weft_rebuild_at_fault. Any call may have overwritten it.
void Lowering::publish_base() {
  if (graph_.may_fault) ir_.CreateStore(base_, offset_from(thread_, offsetof(Thread, top)), true);
}

llvm::Value* Lowering::call_pure(std::string_view name, const void* function, llvm::Type* result,
                                 llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::CallInst* instruction = call(name, function, llvm::CallingConv::C, result, arguments);
  instruction->setDoesNotAccessMemory();
  return instruction;
}

llvm::Value* Lowering::lasting_pointer(uint64_t address) {
  llvm::Value*& pointer = lasting_pointers_[address];
  if (pointer == nullptr)
    pointer = llvm::IRBuilder<>(end_of_entry_).CreateLoad(pointer_, offset_from(word(address), 0));
  return pointer;
}

}  // namespace weft::jit
