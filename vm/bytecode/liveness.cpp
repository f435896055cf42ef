#include "vm/bytecode/liveness.h"

#include <algorithm>
#include <ranges>

#include "vm/bytecode/code.h"

namespace weft {
namespace {

// Calls `use(first, count)` and `def(first, count)` for each range of registers that the instruction reads and writes.
template <class Use, class Def>
void for_each_effect(const Code& code, const Instruction& instruction, Use use, Def def) {
  auto operand = [&](Operand kind, uint32_t reg) {
    if (kind == Operand::Use || kind == Operand::UseDef) use(reg, 1);
    if (kind == Operand::Def || kind == Operand::UseDef) def(reg, 1);
  };
  auto unless_open = [](uint16_t count) -> uint32_t { return count == kOpen ? 0 : count; };
  uint32_t a = instruction.a;
  operand(info(instruction.opcode).a, a);
  operand(info(instruction.opcode).b, instruction.b);
  operand(info(instruction.opcode).c, instruction.c);

  switch (instruction.opcode) {
    case Opcode::Enter:
    case Opcode::EnterVariadic: def(0, a); break;
    case Opcode::LoadNil:
    case Opcode::JsLoadUndefined:
    case Opcode::LoadVarargs: def(a, unless_open(instruction.b)); break;
    case Opcode::NewClosure:
    case Opcode::JsNewClosure:
      for (const Capture& capture : code.description.children[instruction.x]->description.captures) {
        if (capture.from_register) use(capture.index, 1);
      }
      break;
    case Opcode::InitElements: use(a, 1 + instruction.b); break;
    case Opcode::GetMethod:
    case Opcode::JsGetMethod:
      def(a, 1);
      def(a + kHeaderSlots, 1);
      break;
    case Opcode::Call:
    case Opcode::CallMany:
    case Opcode::TailCall:
      use(a, 1);
      use(a + kHeaderSlots, instruction.b);
      if (instruction.opcode == Opcode::Call) def(a, 1);
      if (instruction.opcode == Opcode::CallMany) def(a, unless_open(instruction.c));
      break;
    case Opcode::ReturnMany: use(a, instruction.b); break;
    case Opcode::LuaConcat:
    case Opcode::JsNewArray:
    case Opcode::JsOperation:
      use(a, instruction.b);
      def(a, 1);
      break;
    case Opcode::JsCall:
    case Opcode::JsCallOpen:
      use(a, 1);
      use(a + kHeaderSlots, instruction.b);
      def(a, 1);
      break;
    case Opcode::JsPrepareNew:
      use(a, 1);
      def(a + kHeaderSlots, 1);
      break;
    case Opcode::JsOpenIterator:
      use(a, 1);
      def(a, kIterationSlots);
      break;
    case Opcode::JsNextElement:
    case Opcode::JsTakeElement:
      use(instruction.b, kIterationSlots);
      def(instruction.b + kIterationSlots - 1, 1);
      break;
    case Opcode::JsCloseIterator: use(a, kIterationSlots); break;
    case Opcode::JsSuspend: def(a, 2); break;
    case Opcode::LuaForPrepare:
      use(a, 3);
      def(a, 4);
      break;
    case Opcode::LuaForLoop:
      use(a, 3);
      def(a, 1);
      def(a + 3, 1);
      break;
    case Opcode::LuaIterate:
      use(a, kIterateCallOffset);
      def(a + 2, 1);
      def(a + 4, 1 + instruction.c);
      break;
    default: break;
  }
}

bool defines_on_jump(Opcode opcode) {
  return opcode == Opcode::LuaForLoop || opcode == Opcode::JsUnlessNew || opcode == Opcode::JsSuspend;
}

void set_bit(uint64_t* row, uint32_t reg) { row[reg / 64] |= uint64_t{1} << reg % 64; }

void add_saved_registers(const Code& code, const Instruction& suspend, std::vector<uint16_t>& uses) {
  const Liveness& liveness = const_cast<Code&>(code).liveness();
  for (uint16_t reg = 0; reg < suspend.a; reg++) {
    if (reg != suspend.b && liveness.is_live(suspend.feedback, reg)) uses.push_back(reg);
  }
}

std::vector<const Handler*> handlers_by_instruction(const Code& code) {
  std::vector<const Handler*> handlers(code.description.handlers.empty() ? 0 : code.instruction_count);
  for (const Handler& handler : code.description.handlers | std::views::reverse) {
    std::fill(handlers.begin() + handler.begin, handlers.begin() + handler.end, &handler);
  }
  return handlers;
}

}  // namespace

RegisterEffects register_effects(const Code& code, const Instruction& instruction) {
  RegisterEffects effects{.defs_on_jump = defines_on_jump(instruction.opcode)};
  auto append_to = [](std::vector<uint16_t>& list) {
    return [&list](uint32_t first, uint32_t count) {
      for (uint32_t i = 0; i < count; i++) list.push_back(static_cast<uint16_t>(first + i));
    };
  };
  for_each_effect(code, instruction, append_to(effects.uses), append_to(effects.defs));
  if (instruction.opcode == Opcode::JsSuspend) add_saved_registers(code, instruction, effects.uses);
  return effects;
}

bool falls_through(Opcode opcode) {
  switch (opcode) {
    case Opcode::Jump:
    case Opcode::Loop:
    case Opcode::TailCall:
    case Opcode::JsThrow:
    case Opcode::ReturnNone:
    case Opcode::Return:
    case Opcode::ReturnMany: return false;
    default: return true;
  }
}

uint32_t first_open_register(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::LuaClose: return instruction.b;
    case Opcode::InitElements: return instruction.a + 1 + instruction.b;
    case Opcode::ReturnMany: return instruction.a + instruction.b;
    default: return instruction.a + kHeaderSlots + instruction.b;
  }
}

Liveness::Liveness(const Code& code)
    : pinned_(code.description.pinned_registers),
      parameter_count_(code.description.parameter_count),
      words_((code.description.frame_size - pinned_) / 64 + 1),
      bits_(words_ * code.instruction_count) {
  auto row = [this](uint32_t index) { return &bits_[index * words_]; };

  // Being in scope counts as a use, so a value is also live on its way to becoming a variable.
  for (const LocalVariable& local : code.description.locals) {
    if (local.reg < pinned_) continue;
    for (uint32_t index = local.begin; index < local.end; index++) set_bit(row(index), local.reg - pinned_);
  }

  std::vector<uint64_t> uses(words_);
  std::vector<uint64_t> defs(words_);
  auto add_to = [this](std::vector<uint64_t>& set) {
    return [this, &set](uint32_t first, uint32_t count) {
      for (uint32_t reg = std::max(first, pinned_); reg < first + count; reg++) set_bit(set.data(), reg - pinned_);
    };
  };
  std::vector<const Handler*> handlers = handlers_by_instruction(code);
  // One pass backwards settles all but what flows along back-edges.
  for (bool again = true; again;) {
    bool changed = false;
    bool has_loop = false;
    for (uint32_t index = code.instruction_count; index-- > 0;) {
      Instruction instruction = code.at(index);
      std::ranges::fill(uses, 0);
      std::ranges::fill(defs, 0);
      if (const Handler* handler = handlers.empty() ? nullptr : handlers[index]) {
        std::copy_n(row(handler->target), words_, uses.begin());
        uses[(handler->reg - pinned_) / 64] &= ~(uint64_t{1} << (handler->reg - pinned_) % 64);
      }
      for_each_effect(code, instruction, add_to(uses), add_to(defs));
      const uint64_t* next = falls_through(instruction.opcode) ? row(index + 1) : nullptr;
      const uint64_t* target = jumps(instruction.opcode) ? row(index + instruction.x) : nullptr;
      has_loop |= target && instruction.x <= 0;

      for (size_t word = 0; word < words_; word++) {
        uint64_t live = row(index)[word] | uses[word];
        if (next) live |= next[word] & ~defs[word];
        if (target) live |= defines_on_jump(instruction.opcode) ? target[word] & ~defs[word] : target[word];
        changed |= live != row(index)[word];
        row(index)[word] = live;
      }
    }
    again = changed && has_loop;
  }
}

}  // namespace weft
