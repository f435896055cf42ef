// The services that a front end may use when it lowers a Primitive.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::jit {

class PrimitiveLowering {
 public:
  virtual llvm::IRBuilder<>& ir() = 0;
  virtual bool is_quick() const = 0;  // If so, emit only IR that jit/quick/select_values.cpp knows.
  // Calls a C function that has no effects.
  virtual llvm::Value* call_pure(std::string_view name, const void* function, llvm::Type* result,
                                 llvm::ArrayRef<llvm::Value*> arguments) = 0;
  // Loads the pointer at this address, which must never change, once on entry. If it were a constant, LLVM would fold
  // each offset into it, and then need a register for every sum.
  virtual llvm::Value* lasting_pointer(uint64_t address) = 0;

 protected:
  ~PrimitiveLowering() = default;
};

}  // namespace weft::jit
