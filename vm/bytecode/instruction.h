// Instructions have one size, so that an index serves as a position and decoding an operand is one load.
#pragma once

#include <optional>
#include <span>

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
  Def,     // A register that is written.
  Use,     // A register that is read.
  UseDef,  // A register that is read and written.
  Base,    // The first of a range of registers: see WEFT_RANGES.
  Count,
  Integer,
  Capture,    // An index among the running function's boxes.
  Constant,   // An index among the code's constants.
  Child,      // An index among the code's nested functions.
  Template,   // An index among the code's object templates.
  Operation,  // Chooses among its language's rare steps: see WEFT_OPERATION_LISTS.
  Target,     // A jump's distance from this instruction, in instructions.
};

enum class FeedbackKind : uint8_t { None, Profile, Property, Call, Allocation, Counter };

struct OpcodeInfo {
  const char* name;
  Operand a, b, c, x;
  FeedbackKind feedback;

  bool ends = false;            // It never goes on to the next instruction.
  bool leaves_frame = false;    // It returns, or makes a tail call.
  bool loops = false;           // It jumps backwards, which no other may.
  bool writes_on_jump = false;  // Most write their registers only if they go on to the next instruction.
  // It saves the registers below `a` in the object R[b], and its frame is later resumed at its target.
  bool suspends = false;
  bool keeps_open = false;                   // Open values pass through it to the next instruction.
  std::optional<Opcode> opposite = {};       // The branch that jumps when this one does not.
  std::optional<Opcode> with_constant = {};  // The same operation, with a constant for its right operand.
};

inline constexpr OpcodeInfo kOpcodeInfo[] = {
#define WEFT_OPCODE_INFO(opcode, kind_a, kind_b, kind_c, kind_x, kind_of_feedback, ...) \
  {.name = #opcode,                                                                     \
   .a = Operand::kind_a,                                                                \
   .b = Operand::kind_b,                                                                \
   .c = Operand::kind_c,                                                                \
   .x = Operand::kind_x,                                                                \
   .feedback = FeedbackKind::kind_of_feedback,                                          \
   __VA_ARGS__},
    WEFT_INSTRUCTIONS(WEFT_OPCODE_INFO)
#undef WEFT_OPCODE_INFO
};
inline constexpr size_t kOpcodeCount = sizeof(kOpcodeInfo) / sizeof(OpcodeInfo);
static_assert(kOpcodeCount <= 256);

constexpr const OpcodeInfo& info(Opcode opcode) { return kOpcodeInfo[static_cast<size_t>(opcode)]; }

std::span<const char* const> operation_names(Opcode opcode);  // Of the values of its Operation operand, if it has one.

// `branch` jumps if its condition holds. This gives the one that jumps if the condition equals `sense`.
constexpr Opcode with_sense(Opcode branch, bool sense) {
  WEFT_ASSERT(info(branch).opposite.has_value());
  return sense ? branch : *info(branch).opposite;
}

constexpr Opcode with_constant(Opcode opcode) {
  WEFT_ASSERT(info(opcode).with_constant.has_value());
  return *info(opcode).with_constant;
}

inline constexpr uint16_t kOpen = 0xffff;
inline constexpr uint32_t kHeaderSlots = 2;  // From a call's base to its first argument.

struct Instruction {
  // Where a frame resumes after this instruction has suspended it. `x` is relative, so it is no use in a copy of the
  // instruction.
  uint32_t resume_index() const {
    WEFT_ASSERT(info(opcode).suspends);
    return feedback;
  }

  Opcode opcode;
  bool takes_open = false;
  uint16_t a = 0, b = 0, c = 0;
  int32_t x = 0;
  uint32_t feedback = 0;  // In bytes from the Code; but see resume_index. The builder sets it.
};

static_assert(sizeof(Instruction) == 16);

}  // namespace weft
