// A node's payload is what its operation needs beyond its inputs, and is known when the code is compiled. The table of
// operations says which kind each takes.
#pragma once

#include <array>
#include <variant>
#include <vector>

#include "jit/graph/helper.h"
#include "jit/graph/primitive.h"
#include "vm/bytecode/instruction.h"

namespace weft {
struct Code;
}

namespace weft::jit {

struct Bits {
  bool operator==(const Bits&) const = default;
  uint64_t value;
};

struct StackSlot {
  bool operator==(const StackSlot&) const = default;
  int64_t index;
};

struct Wanted {
  bool operator==(const Wanted&) const = default;
  Type type;
};

// A constant for each tag, all of one type.
struct TagTable {
  Type type;
  std::array<uint64_t, kTagLimit> bits = {};
};

struct FieldAccess {
  bool operator==(const FieldAccess&) const = default;
  const Field* field;
  int64_t offset = 0;  // In bytes, beyond the field's own.
};

struct SlotAccess {
  bool operator==(const SlotAccess&) const = default;
  const Family* family;
  int64_t offset;                // In bytes, from the container to the slot with index 0.
  const String* name = nullptr;  // Of a property.
};

// An element of untagged memory.
struct RawType {
  enum Form : uint8_t { kSigned, kUnsigned, kFloat };

  bool operator==(const RawType&) const = default;
  constexpr Type type() const {
    if (form == kFloat) return bytes == sizeof(double) ? type::kFloat : type::kFloat32;
    return type::kInt32;
  }

  uint8_t bytes;  // An integer has at most 4.
  Form form;
};

struct ObjectLayout {
  bool operator==(const ObjectLayout&) const = default;
  Type type;
  Shape* shape;
  uint32_t inline_capacity;
};

struct Capacity {
  bool operator==(const Capacity&) const = default;
  uint32_t slots;
};

struct CellLayout {
  bool operator==(const CellLayout&) const = default;
  CellKind kind;
  uint32_t bytes;
};

struct ClosureLayout {
  bool operator==(const ClosureLayout&) const = default;
  bool is_embedded() const { return type == type::kInstance; }

  Type type;
  Code* code;
  uint8_t function_kind = 0;  // Of an embedded one. Its language gives the meaning.
};

struct PollKind {
  bool operator==(const PollKind&) const = default;
  // Set if a pass has removed the loop's allocations. The program may be looping until a finalizer runs, so each turn
  // must still bring the next collection nearer.
  bool charges_turns = false;
  bool is_at_entry = false;  // A poll at a function's entry is only there to count work.
};

struct CallKind {
  bool operator==(const CallKind&) const = default;
  bool is_tail = false;  // It takes the place of an inlined frame.
};

struct SlowInstruction {
  bool operator==(const SlowInstruction&) const = default;
  Opcode opcode;  // A debugger may have overlaid the one at the address.
  const Instruction* address;
};

using Cases = std::vector<int64_t>;  // No two are equal.

// A row is X(kind, its C++ type, the name of Node's accessor).
#define WEFT_PAYLOADS(X)                                \
  X(Bits, Bits, bits)                                   \
  X(StackSlot, StackSlot, stack_slot)                   \
  X(Wanted, Wanted, wanted)                             \
  X(TagTable, const TagTable*, tag_table)               \
  X(Helper, const Helper*, helper)                      \
  X(FieldAccess, FieldAccess, field_access)             \
  X(SlotAccess, SlotAccess, slot_access)                \
  X(RawType, RawType, raw_type)                         \
  X(ObjectLayout, ObjectLayout, object_layout)          \
  X(Capacity, Capacity, capacity)                       \
  X(CellLayout, CellLayout, cell_layout)                \
  X(ClosureLayout, ClosureLayout, closure_layout)       \
  X(PollKind, PollKind, poll_kind)                      \
  X(CallKind, CallKind, call_kind)                      \
  X(SlowInstruction, SlowInstruction, slow_instruction) \
  X(Primitive, PrimitiveUse, primitive_use)             \
  X(Cases, const Cases*, cases)

#define WEFT_PAYLOAD_KIND(kind, ...) , kind
#define WEFT_PAYLOAD_TYPE(kind, Stored, ...) , Stored
enum class PayloadKind : uint8_t { None WEFT_PAYLOADS(WEFT_PAYLOAD_KIND) };
using Payload = std::variant<std::monostate WEFT_PAYLOADS(WEFT_PAYLOAD_TYPE)>;
#undef WEFT_PAYLOAD_KIND
#undef WEFT_PAYLOAD_TYPE

inline PayloadKind kind_of(const Payload& payload) { return static_cast<PayloadKind>(payload.index()); }

}  // namespace weft::jit
