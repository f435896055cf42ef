// Calls between the languages, inlined. The conversions mirror vm/js/crossing/values.h, and most fold away with the
// types.
#include "jit/graph/helpers.h"
#include "jit/js/builder.h"
#include "vm/js/crossing/values.h"

namespace weft::jit {
namespace {

using enum Helper::Parameter;

// Converts the values of the `rare` types by a helper. The rest, already converted, are `usual`.
Node* unless_rare(Builder& builder, Node* value, Type rare, Node* usual, const std::function<Node*()>& convert) {
  return builder.if_else(builder.as.has_type(value, rare), convert, [&] { return usual; });
}

Node* to_lua(Builder& builder, Node* value) {
  constexpr auto kFunction = +[](Thread* thread, Value any) { return js::to_shared(*thread, any); };
  static const Helper kToLua{
      "to_lua", helper::address_of(kFunction), {kThread, kTagged}, type::kString | type::kInteger | type::kBigInt};
  Compilation& as = builder.as;
  Node* usual = as.select(as.has_type(value, type::kFloat),
                          as.emit(Op::Narrow, type::kNumber, {as.as(value, type::kFloat)}), value);
  usual = as.select(as.has_type(value, type::kNullish), as.nil(), usual);
  return unless_rare(builder, value, type::kString | type::kBigInt, usual, [&] { return as.call(kToLua, {value}); });
}

// An integer that would become a BigInt, and a string so long that it may not fit, exit.
Node* to_javascript(Builder& builder, Node* value) {
  constexpr auto kFunction =
      +[](Thread* thread, String* string) { return js::string_from_shared(*thread, string).value().as_string(); };
  static const Helper kToJavaScript{
      "string_to_javascript", helper::address_of(kFunction), {kThread, kWord}, type::kString};
  Compilation& as = builder.as;
  Node* shifted = as.integer(Op::IntAdd, as.as(value, type::kInteger), as.integer(js::kMaxInteger));
  builder.guard(as.either(as.negate(as.has_type(value, type::kInteger)),
                          as.test(Op::UnsignedLess, shifted, as.integer(2 * js::kMaxInteger + 1))));
  Node* usual = as.select(as.identical(value, as.constant(kSharedNull)), as.constant(Value::null()), value);
  usual = as.select(as.is_nil(value), as.undefined(), usual);
  return unless_rare(builder, value, type::kString, usual, [&] {
    Node* string = as.as(value, type::kString);
    builder.guard(as.test(Op::IntLessEqual, as.load(string, field::kStringLength), longest_sure_string(as)));
    return as.call(kToJavaScript, {string});
  });
}

void check_target(Builder& builder, Node* callee, const Code& target) {
  if (builder.as.is_reachable()) builder.guard(builder.has_executable(callee, target));
}

}  // namespace

bool build_call_to_javascript(Builder& builder) {
  Compilation& as = builder.as;
  Code* target = builder.foreign_target();
  if (target == nullptr) return false;
  uint32_t a = builder.instruction().a;
  builder.guess_from_here();
  Node* callee = builder.check_type(builder.get(a), type::kJsObject);
  builder.guard(as.has_kind(callee, CellKind::CallableInstance));
  check_target(builder, callee, *target);
  Values arguments;
  if ((builder.feedback<CallCache>().seen & CallCache::kForeignMethod) == 0) arguments.fixed.push_back(as.undefined());
  for (Node* value : builder.operand_values(a + kHeaderSlots).fixed)
    arguments.fixed.push_back(to_javascript(builder, value));
  builder.inline_foreign_call(callee, *target, arguments, to_lua);
  return true;
}

bool build_call_to_lua(Builder& builder) {
  Code* target = builder.foreign_target();
  if (target == nullptr) return false;
  uint32_t a = builder.instruction().a;
  builder.guess_from_here();
  Node* callee = builder.check_type(builder.get(a), type::kFunction);
  check_target(builder, callee, *target);
  std::vector<Node*> values = builder.operand_values(a + kHeaderSlots).fixed;
  bool takes_receiver =
      !values[0]->is(type::kNullish) && target->description.language->protocol().has_receiver_parameter(*target);
  builder.check_type(values[0], type::kAny & ~(takes_receiver ? type::kNullish : type::kUserdata));
  Values arguments;
  for (Node* value : std::span(values).subspan(takes_receiver ? 0 : 1))
    arguments.fixed.push_back(to_lua(builder, value));
  builder.inline_foreign_call(callee, *target, arguments, to_javascript);
  return true;
}

}  // namespace weft::jit
