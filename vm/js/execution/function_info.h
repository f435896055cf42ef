// What JavaScript keeps with each Code.
#pragma once

#include "vm/js/compiler/scope.h"
#include "vm/js/compiler/source_unit.h"
#include "vm/js/runtime/function.h"

namespace weft::js {

// The variable that a capture stands for. Where order matters, they are listed from the innermost scope outwards.
struct OuterBinding {
  compiler::Atom* name;
  compiler::VariableKind kind;
  bool is_initialized;  // It is surely initialized by the time that a closure is made.
};

struct FunctionInfo : CodeAttachment {
  // The text of what an instruction calls or iterates over, for its error message.
  struct Subject {
    uint32_t instruction, begin, end;
  };

  compiler::SourceUnit* unit = nullptr;  // The Code's own source.
  compiler::FunctionHeader header;
  FunctionKind kind = FunctionKind::Method;
  uint32_t name_begin = 0;          // Where the function's own name begins in a full name such as "Class.method".
  uint32_t expected_slots = 0;      // A guess at how many properties it gives to the objects that it constructs.
  std::vector<OuterBinding> outer;  // Kept only until the function is compiled.
  std::vector<uint32_t> positions;  // Of each instruction, in the source.
  std::vector<Subject> subjects;
};

inline FunctionInfo& info_of(const Code& code) { return static_cast<FunctionInfo&>(*code.description.language_data); }

std::string_view subject_text(const Code& code, const Instruction* instruction);  // Empty if it has none.
Thrown throw_bad_callee(Thread& thread, const Code& code, const Instruction* instruction, Value callee,
                        std::string_view expected);

}  // namespace weft::js
