// What a Primitive is lowered with.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::jit {

class PrimitiveLowering {
 public:
  virtual llvm::IRBuilder<>& ir() = 0;
  virtual bool is_quick() const = 0;  // Then the IR must be such as jit/quick/select_values.cpp knows.
  // Of a C function with no effects.
  virtual llvm::Value* call_pure(std::string_view name, const void* function, llvm::Type* result,
                                 llvm::ArrayRef<llvm::Value*> arguments) = 0;
  // The pointer that is stored at this address, and never changes. It is loaded once, on entry. As a constant, LLVM
  // would add each offset to it, and then need a register for every sum.
  virtual llvm::Value* lasting_pointer(uint64_t address) = 0;

 protected:
  ~PrimitiveLowering() = default;
};

}  // namespace weft::jit
