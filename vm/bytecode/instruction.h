// Instructions have one size, so that an index serves as a position and decoding an operand is one load.
#pragma once

#include "gc/base.h"
#include "vm/bytecode/instruction_table.h"

namespace weft {

enum class Opcode : uint8_t {
#define WEFT_OPCODE(name, ...) name,
  WEFT_INSTRUCTIONS(WEFT_OPCODE)
#undef WEFT_OPCODE
};

enum class Operand : uint8_t {
  None,
  Def,     // A register that is written,
  Use,     // read,
  UseDef,  // or both.
  Base,    // The first of a range of registers: see register_effects.
  Count,
  Integer,
  Capture,    // Indexes the running function's boxes,
  Constant,   // the code's constants,
  Child,      // its nested functions,
  Template,   // or its object templates.
  Operation,  // One of js_operations.h.
  Target,     // In instructions, from this one.
};

enum class FeedbackKind : uint8_t { None, Profile, Property, Call, Allocation };

struct OpcodeInfo {
  const char* name;
  Operand a, b, c, x;
  FeedbackKind feedback;
};

inline constexpr OpcodeInfo kOpcodeInfo[] = {
#define WEFT_OPCODE_INFO(name, a, b, c, x, feedback) \
  {#name, Operand::a, Operand::b, Operand::c, Operand::x, FeedbackKind::feedback},
    WEFT_INSTRUCTIONS(WEFT_OPCODE_INFO)
#undef WEFT_OPCODE_INFO
};
inline constexpr size_t kOpcodeCount = sizeof(kOpcodeInfo) / sizeof(OpcodeInfo);
static_assert(kOpcodeCount <= 256);

constexpr const OpcodeInfo& info(Opcode opcode) { return kOpcodeInfo[static_cast<size_t>(opcode)]; }

inline constexpr uint16_t kOpen = 0xffff;
inline constexpr uint32_t kHeaderSlots = 2;  // From a call's base to its first argument.
inline constexpr uint32_t kIterateCallOffset = 5;
inline constexpr uint32_t kIterationSlots = 3;  // Of a js::Iteration.

struct Instruction {
  Opcode opcode;
  bool takes_open = false;
  uint16_t a = 0, b = 0, c = 0;
  int32_t x = 0;
  uint32_t feedback = 0;  // In bytes from the Code. The builder sets it. In a JsSuspend, the index of its target.
};

static_assert(sizeof(Instruction) == 16);

}  // namespace weft
