// Calls between the languages, inlined.
#include "jit/polyglot/crossing.h"

#include "jit/js/builder.h"
#include "jit/polyglot/conversions.h"
#include "vm/stack/protocol.h"

namespace weft::jit {
namespace {

void check_target(Builder& builder, Node* callee, const Code& target) {
  if (builder.assembler.is_reachable()) builder.guard(builder.has_executable(callee, target));
}

}  // namespace

void build_call_to_javascript(Builder& builder, Code& target) {
  Compilation& assembler = builder.assembler;
  uint32_t a = builder.instruction().a;
  builder.guess_from_here();
  Node* callee = builder.check_type(builder.get(a), type::kInstance);
  builder.guard(assembler.has_kind(callee, CellKind::CallableInstance));
  check_target(builder, callee, target);
  Values arguments;
  if ((builder.feedback<CallCache>().seen & CallCache::kForeignMethod) == 0)
    arguments.fixed.push_back(assembler.undefined());
  for (Node* value : builder.operand_values(a + kHeaderSlots).fixed)
    arguments.fixed.push_back(to_javascript(builder, value));
  builder.inline_foreign_call(callee, target, arguments, builder.may_guess() ? to_lua_keeping_floats : to_lua);
}

void build_call_to_lua(Builder& builder, Code& target) {
  uint32_t a = builder.instruction().a;
  builder.guess_from_here();
  Node* callee = builder.check_type(builder.get(a), type::kFunction);
  check_target(builder, callee, target);
  std::vector<Node*> values = builder.operand_values(a + kHeaderSlots).fixed;
  bool takes_receiver =
      !values[0]->is(type::kNullish) && target.description.language->protocol().has_receiver_parameter(target);
  builder.check_type(values[0], type::kAny & ~(takes_receiver ? type::kNullish : type::kUserdata));
  Values arguments;
  for (Node* value : std::span(values).subspan(takes_receiver ? 0 : 1))
    arguments.fixed.push_back(builder.may_guess() ? to_lua_keeping_floats(builder, value) : to_lua(builder, value));
  builder.inline_foreign_call(callee, target, arguments, to_javascript);
}

}  // namespace weft::jit
