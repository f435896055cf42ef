// The graph's operations whose meaning LLVM's portable instructions cannot give.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::jit::target {

// Op::Truncate. LLVM's own conversion is undefined out of range, where this processor's gives the least integer.
inline llvm::Value* truncate(llvm::IRBuilder<>& ir, llvm::Value* number) {
  llvm::Value* vector = ir.CreateInsertElement(llvm::FixedVectorType::get(ir.getDoubleTy(), 2), number, uint64_t{0});
  return ir.CreateIntrinsic(ir.getInt64Ty(), llvm::Function::lookupIntrinsicID("llvm.x86.sse2.cvttsd2si64"), {vector});
}

// Picks from 16 bytes by 16 indices. One whose top bit is set gives zero.
inline llvm::Value* pick_bytes(llvm::IRBuilder<>& ir, llvm::Value* bytes, llvm::Value* indices) {
  return ir.CreateIntrinsic(bytes->getType(), llvm::Function::lookupIntrinsicID("llvm.x86.ssse3.pshuf.b.128"),
                            {bytes, indices});
}

// Whether the processor supports `pick_bytes`, and can round floats in every direction.
inline bool has_usual_vectors() { return __builtin_cpu_supports("sse4.1") != 0; }

}  // namespace weft::jit::target
