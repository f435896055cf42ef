#include "vm/bytecode/liveness.h"

#include <algorithm>
#include <ranges>

#include "vm/bytecode/register_ranges.h"

namespace weft {
namespace {

void set_bit(uint64_t* row, uint32_t reg) { row[reg / 64] |= uint64_t{1} << reg % 64; }

void add_saved_registers(const Code& code, const Instruction& suspend, std::vector<uint16_t>& uses) {
  const Liveness& liveness = const_cast<Code&>(code).liveness();
  for (uint16_t reg = 0; reg < suspend.a; reg++) {
    if (reg != suspend.b && liveness.is_live(suspend.resume_index(), reg)) uses.push_back(reg);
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
  RegisterEffects effects{.defs_on_jump = info(instruction.opcode).writes_on_jump};
  auto append_to = [](std::vector<uint16_t>& list) {
    return [&list](uint32_t first, uint32_t count) {
      for (uint32_t i = 0; i < count; i++) list.push_back(static_cast<uint16_t>(first + i));
    };
  };
  for_each_range(code, instruction, append_to(effects.uses), append_to(effects.defs));
  if (info(instruction.opcode).suspends) add_saved_registers(code, instruction, effects.uses);
  return effects;
}

uint32_t first_open_register(const Instruction& instruction) {
  WEFT_ASSERT(instruction.takes_open);
  uint32_t first = 0;
  auto ignore = [](uint32_t, uint32_t) {};
  for_each_listed_range(instruction, ignore, ignore, [&](uint32_t reg) { first = reg; });
  return first;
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
      for_each_range(code, instruction, add_to(uses), add_to(defs));
      const uint64_t* next = falls_through(instruction.opcode) ? row(index + 1) : nullptr;
      const uint64_t* target = jumps(instruction.opcode) ? row(index + instruction.x) : nullptr;
      has_loop |= target && instruction.x <= 0;

      for (size_t word = 0; word < words_; word++) {
        uint64_t live = row(index)[word] | uses[word];
        if (next) live |= next[word] & ~defs[word];
        if (target) live |= info(instruction.opcode).writes_on_jump ? target[word] & ~defs[word] : target[word];
        changed |= live != row(index)[word];
        row(index)[word] = live;
      }
    }
    again = changed && has_loop;
  }
}

}  // namespace weft
