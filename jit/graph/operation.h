// The operations of the optimizer's graph. They know no language: a front end builds its semantics out of them.
// operations.inc is their table. The verifier, the printer, type inference and effects_of all start from it.
#pragma once

#include <algorithm>

#include "jit/graph/payload.h"

namespace weft::jit {

enum class Op : uint8_t {
#define WEFT_OPERATION(name, ...) name,
#include "jit/graph/operations.inc"
#undef WEFT_OPERATION
};

enum class StateUse : uint8_t { None, Optional, Required };

// A row of the table. Where a type or a family depends on the payload, the row gives the widest that it can be.
struct OperationInfo {
  static constexpr size_t kMaxInputs = 5;

  std::span<const Type> fixed_inputs() const { return {inputs.begin(), std::ranges::find(inputs, type::kNone)}; }

  const char* name;
  std::array<Type, kMaxInputs> inputs = {};
  Type further_inputs = type::kNone;  // The type of any number of inputs after the fixed ones.
  Type result = type::kNone;
  PayloadKind payload = PayloadKind::None;
  StateUse state = StateUse::None;  // With a frame state, it may leave optimized code.
  const Family* reads = nullptr;
  const Family* writes = nullptr;
  bool is_allocation = false;  // Its result is a new cell.
  bool may_collect = false;
  bool ends_block = false;
  uint8_t successors = 0;  // And one more for each of its Cases.
};

namespace operation_table {
using namespace type;
using family::kBorders, family::kCounters, family::kEverything, family::kRawMemory, family::kValueStack;

inline constexpr OperationInfo kRows[] = {
#define WEFT_OPERATION(operation, ...) {.name = #operation, __VA_ARGS__},
#include "jit/graph/operations.inc"
#undef WEFT_OPERATION
};
}  // namespace operation_table

constexpr const OperationInfo& operation_info(Op op) { return operation_table::kRows[static_cast<size_t>(op)]; }

}  // namespace weft::jit
