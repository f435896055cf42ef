// What JavaScript keeps with each Code.
#pragma once

#include "vm/js/compiler/scope.h"
#include "vm/js/compiler/source_unit.h"
#include "vm/js/runtime/function.h"

namespace weft::js {

// What a capture stands for. They are in order from the innermost scope outwards, wherever that matters.
struct OuterBinding {
  compiler::Atom* name;
  compiler::VariableKind kind;
  bool is_initialized;  // For certain, by the time that a closure is made.
};

struct FunctionInfo : CodeAttachment {
  // The text of what an instruction calls or iterates over, for its error message.
  struct Subject {
    uint32_t instruction, begin, end;
  };

  compiler::SourceUnit* unit = nullptr;  // The Code's own source.
  compiler::FunctionHeader header;
  FunctionKind kind = FunctionKind::Method;
  uint32_t name_begin = 0;          // Where its own name begins in the description's, which may be "Class.method".
  uint32_t expected_slots = 0;      // How many properties it seems to give to what it constructs.
  std::vector<OuterBinding> outer;  // Only while it is lazy.
  std::vector<uint32_t> positions;  // Of each instruction, in the source.
  std::vector<Subject> subjects;
};

inline FunctionInfo& info_of(const Code& code) { return static_cast<FunctionInfo&>(*code.description.language_data); }

std::string_view subject_text(const Code& code, const Instruction* instruction);  // Empty if it has none.
Thrown throw_bad_callee(Thread& thread, const Code& code, const Instruction* instruction, Value callee,
                        std::string_view expected);

}  // namespace weft::js
