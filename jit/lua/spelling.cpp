// Lua's instructions and values in the user's terms, for --explain.
#include "jit/lua/front_end.h"
#include "jit/lua/operator_table.h"

namespace weft::jit {

Spelling LuaFrontEnd::spelling_of(const Instruction& instruction) const {
  switch (instruction.opcode) {
    case Opcode::LuaForPrepare:
    case Opcode::LuaForLoop:
    case Opcode::LuaIterate: return {Activity::Loop};
    case Opcode::LuaLength: return {Activity::Operator, "#"};
    case Opcode::LuaConcat: return {.phrase = "joining with `..`"};
    case Opcode::LuaMarkToClose:
    case Opcode::LuaClose: return {.phrase = "closing a variable"};
    default: break;
  }
  if (const auto* row = find_operator(kLuaArithmetic, instruction.opcode).row) return {Activity::Operator, row->symbol};
  if (const auto* row = find_operator(kLuaComparisons, instruction.opcode).row)
    return {Activity::Operator, row->symbol};
  return {};
}

Vocabulary LuaFrontEnd::vocabulary() const {
  return {.instance = "a JavaScript object",
          .method_separator = ':',
          .globals = "_ENV",
          .overrides = "`__index` or `__newindex`"};
}

}  // namespace weft::jit
