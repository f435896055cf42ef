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

Node* find_lua_call_handler(Builder& builder, Node* value) {
  using enum Helper::Parameter;
  constexpr auto kFunction = +[](Thread* thread, Value callee) {
    return callee.is_instance() ? Value::nil() : lua::metamethod(*thread, callee, lua::Metamethod::Call);
  };
  static const Helper kHandler{"call_handler", helper::address_of(kFunction), {kThread, kTagged}, type::kAny};
  return builder.as.call(kHandler, {value});
}

void build_lua_instruction(Builder& builder) {
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  switch (in.opcode) {
    case Opcode::LuaNot: return builder.set(in.a, as.negate(as.has_type(builder.get(in.b), kLuaTrue)));
    case Opcode::LuaLength: return build_lua_length(builder);
    case Opcode::LuaConcat: return build_concat(builder);
    case Opcode::LuaIfTrue: return builder.jump_if(as.has_type(builder.get(in.a), kLuaTrue));
    case Opcode::LuaUnlessTrue: return builder.jump_if(as.negate(as.has_type(builder.get(in.a), kLuaTrue)));
    case Opcode::LuaForPrepare: return build_lua_for_prepare(builder);
    case Opcode::LuaForLoop: return build_lua_for_loop(builder);
    case Opcode::LuaIterate: return build_lua_iterate(builder);
    case Opcode::LuaMarkToClose:
    case Opcode::LuaClose: return build_closing(builder);
    default: return in.opcode <= Opcode::LuaComplement ? build_lua_arithmetic(builder) : build_lua_comparison(builder);
  }
}

}  // namespace weft::jit
