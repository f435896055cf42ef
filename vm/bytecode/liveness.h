// Which registers hold a value that may still be used. The collector and frame states read only those: a register that
// is not live may hold a pointer to a freed cell.
#pragma once

#include <vector>

#include "vm/bytecode/instruction.h"

namespace weft {

struct Code;

struct RegisterEffects {
  std::vector<uint16_t> uses;  // Without open values.
  std::vector<uint16_t> defs;  // Written when it falls through, and when it jumps if `defs_on_jump`.
  bool defs_on_jump = false;
};

RegisterEffects register_effects(const Code& code, const Instruction& instruction);
inline bool falls_through(Opcode opcode) { return !info(opcode).ends; }
inline bool jumps(Opcode opcode) { return info(opcode).x == Operand::Target; }
uint32_t first_open_register(const Instruction& instruction);  // Of one that takes open values.

class Liveness {
 public:
  explicit Liveness(const Code& code);

  // Whether the register matters just before that instruction runs. It does if that instruction, a later one or a
  // handler will read it, and if it holds a local variable that is in scope.
  bool is_live(uint32_t index, uint32_t reg) const {
    WEFT_ASSERT(index * words_ < bits_.size());
    if (reg < pinned_) return index > 1 || (index == 1 && reg < parameter_count_);
    reg -= pinned_;
    return reg < words_ * 64 && (bits_[index * words_ + reg / 64] >> (reg % 64) & 1) != 0;
  }

 private:
  uint32_t pinned_, parameter_count_;
  size_t words_;
  std::vector<uint64_t> bits_;
};

}  // namespace weft
