// The state of a match, which the matcher shares with a pattern's machine code. That code stands in for Matcher::run:
// it keeps the same stack, and calls back for the instructions that are rare.
#pragma once

#include "vm/js/regexp/program.h"

namespace weft::js::regexp {

// An entry of the backtracking stack. Usually it is a choice left to try: the instruction to resume at, the position in
// the subject, and for a span its shortest end. If `resume` is negative, it instead holds the old value of register
// `~resume`.
struct Entry {
  int32_t resume, value, limit;
};

struct Machine {
  struct Callbacks {
    // Runs an instruction at `at` and `top`, and updates them. False if it fails.
    bool (*run_rare)(Machine&, const Instruction&);
    Entry* (*grow)(Machine&);          // Enlarges the full stack. Gives the new top, or null at the limit.
    bool (*is_interrupted)(Machine&);  // Called when `steps_left` runs out.
  };

  const Callbacks* callbacks;
  const void* text;
  int32_t* registers;
  Entry *bottom, *end, *top;
  int32_t length, at;
  int32_t steps_left;  // Falls by one at each failure.
};

inline bool is_rare(const Instruction& instruction, const Program& program) {
  switch (instruction.op) {
    case Op::BackReference:
    case Op::EndLook:
    case Op::EndNegativeLook: return true;
    case Op::Assert: return instruction.ignore_case && program.unicode;
    default: return false;
  }
}

}  // namespace weft::js::regexp
