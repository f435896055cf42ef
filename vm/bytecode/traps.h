// A trap is an instruction before which the debugger is called. Only the interpreter makes that call, so optimized code
// deoptimizes at a trap, unless the trap has a condition that it can evaluate and finds false.
#pragma once

#include <map>
#include <vector>

#include "vm/bytecode/code.h"

namespace weft {

// Where a variable of a frame is, at one instruction.
struct VariableHome {
  enum Kind : uint8_t { kRegister, kBoxInRegister, kCapture, kFixedBox };

  Kind kind;
  uint16_t index = 0;
  Box* box = nullptr;
};

// A function that calls nothing, stores nothing and returns a boolean. It captures the variables that it reads.
struct TrapCondition {
  bool operator==(const TrapCondition& other) const { return code == other.code; }

  Code* code;
  std::vector<VariableHome> captures;
};

struct Traps {
  bool operator==(const Traps&) const = default;

  std::vector<bool> is_set;  // By instruction.
  std::map<uint32_t, TrapCondition> conditions;
  bool are_for_a_step = false;  // Stepping sets many traps that are soon gone, so the code is not compiled meanwhile.
};

inline bool may_be_compiled(const Code& code) { return !code.is_hooked && !(code.traps && code.traps->are_for_a_step); }

}  // namespace weft
