// The graph's operations whose meaning LLVM's portable instructions cannot give.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::jit::target {

// Op::Truncate. LLVM's own conversion is undefined out of range, where this processor's gives the least integer.
inline llvm::Value* truncate(llvm::IRBuilder<>& ir, llvm::Value* number) {
  llvm::Value* vector = ir.CreateInsertElement(llvm::FixedVectorType::get(ir.getDoubleTy(), 2), number, uint64_t{0});
  return ir.CreateIntrinsic(ir.getInt64Ty(), llvm::Function::lookupIntrinsicID("llvm.x86.sse2.cvttsd2si64"), {vector});
}

}  // namespace weft::jit::target
