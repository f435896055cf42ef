// Calls between the languages, inlined. The conversions mirror vm/js/crossing/values.h, and most fold away with the
// types.
#include "jit/polyglot/crossing.h"

#include "jit/js/builder.h"
#include "vm/js/crossing/values.h"

namespace weft::jit {
namespace {

// Converts the values of the `rare` types by a helper. The rest, already converted, are `usual`.
Node* unless_rare(Builder& builder, Node* value, Type rare, Node* usual, const std::function<Node*()>& convert) {
  return builder.if_else(builder.assembler.has_type(value, rare), convert, [&] { return usual; });
}

Node* to_lua(Builder& builder, Node* value) {
  constexpr auto kFunction = +[](Thread* thread, Value any) { return js::to_shared(*thread, any); };
  static const Helper kToLua("to_lua", kFunction, Helper::allocating(), type::kString | type::kInteger | type::kBigInt);
  Compilation& assembler = builder.assembler;
  Node* usual = assembler.select(assembler.has_type(value, type::kFloat),
                                 assembler.emit(Op::Narrow, {assembler.cast(value, type::kFloat)}), value);
  usual = assembler.select(assembler.has_type(value, type::kNullish), assembler.nil(), usual);
  return unless_rare(builder, value, type::kString | type::kBigInt, usual,
                     [&] { return assembler.call(kToLua, {value}); });
}

// An integer that would become a BigInt, and a string so long that it may not fit, exit.
Node* to_javascript(Builder& builder, Node* value) {
  constexpr auto kFunction =
      +[](Thread* thread, String* string) { return js::string_from_shared(*thread, string).value().as_string(); };
  static const Helper kToJavaScript("string_to_javascript", kFunction, Helper::allocating());
  Compilation& assembler = builder.assembler;
  Node* shifted =
      assembler.emit(Op::IntAdd, {assembler.cast(value, type::kInteger), assembler.integer(js::kMaxInteger)});
  builder.guard(
      assembler.either(assembler.negate(assembler.has_type(value, type::kInteger)),
                       assembler.emit(Op::UnsignedLess, {shifted, assembler.integer(2 * js::kMaxInteger + 1)})));
  Node* usual = assembler.select(assembler.identical(value, assembler.constant(kSharedNull)),
                                 assembler.constant(Value::null()), value);
  usual = assembler.select(assembler.is_nil(value), assembler.undefined(), usual);
  return unless_rare(builder, value, type::kString, usual, [&] {
    Node* string = assembler.cast(value, type::kString);
    builder.guard(assembler.emit(Op::IntLessEqual,
                                 {assembler.load(string, field::kStringLength), longest_sure_string(assembler)}));
    return assembler.call(kToJavaScript, {string});
  });
}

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
  builder.inline_foreign_call(callee, target, arguments, to_lua);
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
    arguments.fixed.push_back(to_lua(builder, value));
  builder.inline_foreign_call(callee, target, arguments, to_javascript);
}

}  // namespace weft::jit
