#include "jit/lua/builder.h"

#include "jit/graph/helpers.h"
#include "vm/lua/semantics.h"

namespace weft::jit {
namespace {

// Nearly always the variable is the fourth value of a generic `for`, and nil.
void build_closing(Builder& builder) {
  bool may_close = (builder.feedback<Profile>().events & Profile::kUnusual) != 0 || !builder.may_guess();
  Node* variable = builder.get(builder.instruction().a);
  if (variable->is(type::kNil | type::kFalse)) return;
  if (may_close) return builder.build_generic();
  builder.check_type(variable, type::kNil | type::kFalse);
}

void build_concat(Builder& builder) {
  const auto& profile = builder.feedback<Profile>();
  if (profile.left == 0) return builder.exit(ExitReason::kUnreached);
  builder.build_generic();
}

}  // namespace

const Helper* LuaFrontEnd::call_handler_finder() const {
  constexpr auto kFunction = +[](Thread* thread, Value callee) {
    return callee.is_instance() ? Value::nil() : lua::metamethod(*thread, callee, lua::Metamethod::Call);
  };
  static const Helper kHandler("call_handler", kFunction, Helper::reading());
  return &kHandler;
}

void LuaFrontEnd::build_instruction(Builder& builder) const {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  switch (instruction.opcode) {
    case Opcode::LuaNot:
      return builder.set(instruction.a, assembler.negate(assembler.has_type(builder.get(instruction.b), kLuaTrue)));
    case Opcode::LuaLength: return build_lua_length(builder);
    case Opcode::LuaConcat: return build_concat(builder);
    case Opcode::LuaIfTrue: return builder.jump_if(assembler.has_type(builder.get(instruction.a), kLuaTrue));
    case Opcode::LuaUnlessTrue:
      return builder.jump_if(assembler.negate(assembler.has_type(builder.get(instruction.a), kLuaTrue)));
    case Opcode::LuaForPrepare: return build_lua_for_prepare(builder);
    case Opcode::LuaForLoop: return build_lua_for_loop(builder);
    case Opcode::LuaIterate: return build_lua_iterate(builder);
    case Opcode::LuaMarkToClose:
    case Opcode::LuaClose: return build_closing(builder);
    default: break;
  }
  if (auto match = find_operator(kLuaArithmetic, instruction.opcode); match.row != nullptr)
    return build_lua_arithmetic(builder, match.row->operation);
  if (auto match = find_operator(kLuaComparisons, instruction.opcode); match.row != nullptr)
    return build_lua_comparison(builder, *match.row, match.is_negated);
  builder.build_generic();
}

}  // namespace weft::jit
