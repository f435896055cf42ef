#include "vm/bytecode/verifier.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/bytecode/liveness.h"
#include "vm/bytecode/register_ranges.h"
#include "vm/object/string.h"

namespace weft {
namespace {

using Flaw = const char*;  // Null for none.

bool is_index(int64_t index, size_t count) { return index >= 0 && static_cast<size_t>(index) < count; }

bool is_in_bounds(const Code& code, uint32_t index, Operand kind, int32_t operand) {
  const CodeDescription& description = code.description;
  switch (kind) {
    case Operand::Capture: return is_index(operand, description.captures.size());
    case Operand::Constant: return is_index(operand, code.constant_count);
    case Operand::Child: return is_index(operand, description.children.size());
    case Operand::Template: return is_index(operand, description.templates.size());
    case Operand::Operation: return is_index(operand, operation_names(code.at(index).opcode).size());
    case Operand::Target: return is_index(int64_t{index} + operand, code.instruction_count);
    default: return true;
  }
}

Flaw flaw_in_operands(const Code& code, uint32_t index) {
  Instruction instruction = code.at(index);
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (!is_in_bounds(code, index, opcode.a, instruction.a) || !is_in_bounds(code, index, opcode.b, instruction.b) ||
      !is_in_bounds(code, index, opcode.c, instruction.c) || !is_in_bounds(code, index, opcode.x, instruction.x)) {
    return "an operand is out of bounds";
  }
  bool fits = true;
  auto measure = [&](uint32_t first, uint32_t count) {
    fits &= count == 0 || first + count <= code.description.frame_size;
  };
  for_each_range(code, instruction, measure, measure);
  if (!fits) return "a register is outside the frame";
  return nullptr;
}

Flaw flaw_in_flow(const Code& code, uint32_t index) {
  Instruction instruction = code.at(index);
  Opcode entry = code.description.is_variadic ? Opcode::EnterVariadic : Opcode::Enter;
  bool enters = instruction.opcode == Opcode::Enter || instruction.opcode == Opcode::EnterVariadic;
  if (index == 0 ? instruction.opcode != entry : enters) return "the entry must come first, and suit the function";
  if (index + 1 == code.instruction_count && falls_through(instruction.opcode)) return "the last one falls through";
  if (jumps(instruction.opcode) && (instruction.x <= 0) != info(instruction.opcode).loops)
    return "loops jump backwards, and nothing else does";
  return nullptr;
}

bool leaves_open_values(const Instruction& instruction) {
  bool is_open = instruction.takes_open && info(instruction.opcode).keeps_open;
  for_each_listed_range(
      instruction, [](uint32_t, uint32_t) {}, [&](uint32_t, uint32_t count) { is_open |= count == kOpen; },
      [](uint32_t) {});
  return is_open;
}

Flaw flaw_in_open_values(const Code& code, uint32_t index) {
  Instruction instruction = code.at(index);
  if (instruction.takes_open != (index > 0 && leaves_open_values(code.at(index - 1))))
    return "open values are taken by the next instruction, and by no other";
  bool can_take = false;
  auto ignore = [](uint32_t, uint32_t) {};
  for_each_listed_range(instruction, ignore, ignore, [&](uint32_t) { can_take = true; });
  return instruction.takes_open && !can_take ? "it cannot take open values" : nullptr;
}

Flaw flaw_in_description(const Code& code) {
  const CodeDescription& description = code.description;
  if (code.instruction_count == 0) return "there is no instruction";
  for (const Handler& handler : description.handlers) {
    if (handler.begin > handler.end || handler.end > code.instruction_count ||
        handler.target >= code.instruction_count || handler.reg >= description.frame_size) {
      return "a handler is out of bounds";
    }
  }
  for (const LocalVariable& local : description.locals) {
    if (local.end > code.instruction_count || local.reg >= description.frame_size) return "a local is out of bounds";
  }
  if (!std::ranges::is_sorted(description.statements, {}, &StatementStart::instruction))
    return "the statements are out of order";
  for (const ObjectTemplate& literal : description.templates) {
    if (literal.names.size() > Shape::kMaxInlineSlots) return "a template has too many names";
  }
  return nullptr;
}

}  // namespace

std::optional<std::string> first_flaw(const Code& code) {
  const std::string& name = code.description.name;
  if (Flaw flaw = flaw_in_description(code)) return fmt::format("in '{}': {}", name, flaw);
  for (uint32_t index = 0; index < code.instruction_count; index++) {
    for (auto check : {flaw_in_operands, flaw_in_flow, flaw_in_open_values}) {
      if (Flaw flaw = check(code, index))
        return fmt::format("in '{}', {} at {}: {}", name, info(code.at(index).opcode).name, index, flaw);
    }
  }
  return std::nullopt;
}

}  // namespace weft
