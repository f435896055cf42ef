// A primitive is an operation that one front end defines, for a language whose instructions are already the machine's.
// The graph knows only its types and its effects, and the front end turns it into LLVM's IR.
#pragma once

#include <span>

#include "jit/graph/type.h"

namespace llvm {
class Value;
}

namespace weft::jit {

class PrimitiveLowering;
struct PrimitiveUse;

struct Primitive {
  enum class Access : uint8_t { None, Reads, Writes };  // Of raw memory.

  const char* name;
  Access access;
  llvm::Value* (*lower)(PrimitiveLowering& lowering, const PrimitiveUse& use, std::span<llvm::Value* const> inputs);
};

struct PrimitiveUse {
  bool operator==(const PrimitiveUse&) const = default;

  const Primitive* primitive;
  uint32_t variant;  // The front end gives it its meaning.
  Type result;
  bool may_fault = false;  // No guard has checked its address: see vm/stack/faults.h.
};

}  // namespace weft::jit
