// Equality and order.
#include "jit/graph/helpers.h"
#include "jit/lua/builder.h"
#include "vm/lua/semantics.h"

namespace weft::jit {
namespace {

Node* is_exact_as_float(Compilation& assembler, Node* number) {
  constexpr int64_t kLimit = int64_t{1} << 53;
  if (number->is(type::kFloat)) return assembler.boolean(true);
  Node* shifted = assembler.emit(Op::IntAdd, {assembler.cast(number, type::kInteger), assembler.integer(kLimit)});
  return assembler.either(assembler.has_type(number, type::kFloat),
                          assembler.emit(Op::UnsignedLess, {shifted, assembler.integer(2 * kLimit + 1)}));
}

bool equals_only_itself(const Node* value) {
  if (value->is_constant() && value->is(type::kString)) return value->constant().as_string()->is_interned();
  return !value->may_be(type::kNumber | type::kString | type::kObject | type::kUserdata);
}

// `type(x) == "table"` is a test of x.
Node* compare_by_identity(Compilation& assembler, Node* left, Node* right) {
  if (left->op != Op::LookUpByTag || !right->is_constant() || right->type != left->type)
    return assembler.identical(left, right);
  Type matching = 0;
  for (size_t tag = 0; tag < kTagLimit; tag++) {
    if (left->tag_table()->bits[tag] == right->constant().payload()) matching |= tag_bit(static_cast<Tag>(tag));
  }
  return assembler.has_type(left->inputs[0], matching);
}

// Null unless both operands have always been tables, and the left of one class.
Node* test_by_metamethod(Builder& builder, lua::Metamethod which, Node* left, Node* right) {
  Compilation& assembler = builder.assembler;
  bool has_tables = OperandTypes(builder.feedback<Profile>()).are(type::kObject);
  Node* handler = has_tables ? expected_metamethod(builder, which) : nullptr;
  if (handler == nullptr) return nullptr;
  right = builder.check_type(right, type::kObject);
  // The lower tiers record nothing when they compare two plain tables, so for `==` the checks are guesses.
  if (which == lua::Metamethod::Equal) builder.guess_from_here();
  return builder.if_else(
      which == lua::Metamethod::Equal ? assembler.identical(left, right) : assembler.boolean(false),
      [&] { return assembler.boolean(true); },
      [&] { return assembler.has_type(builder.call_handler(left, handler, {{left, right}}), kLuaTrue); });
}

// Null if it takes the slow path.
Node* test_equality(Builder& builder, Node* left, Node* right) {
  static const Helper kRawEqual("raw_equal", lua::raw_equal, Helper::pure());
  Compilation& assembler = builder.assembler;
  const auto& profile = builder.feedback<Profile>();
  if (equals_only_itself(left) || equals_only_itself(right)) return compare_by_identity(assembler, left, right);
  if (!builder.may_guess()) return nullptr;
  if ((profile.events & Profile::kOverride) != 0)
    return test_by_metamethod(builder, lua::Metamethod::Equal, left, right);

  OperandTypes seen(profile);
  left = expect(builder, left, seen.left, type::kAny);
  right = expect(builder, right, seen.right, type::kAny);
  auto both_may_be = [&](Type kind) { return left->may_be(kind) && right->may_be(kind); };
  bool compares_floats = both_may_be(type::kNumber) && ((left->type | right->type) & type::kFloat) != 0;
  if (compares_floats && left->is(type::kNumber) && right->is(type::kNumber)) {
    builder.guess_from_here();
    return compare_numbers(builder, Op::FloatEqual, left, right);
  }

  Node* identical = assembler.identical(left, right);
  auto guard_if_both_are = [&](Type kind, const std::function<Node*(Node*, Node*)>& differ_for_certain) {
    if (!both_may_be(kind)) return;
    builder.if_else(
        assembler.both(assembler.has_type(left, kind), assembler.has_type(right, kind)),
        [&] {
          builder.guard(
              assembler.either(identical, differ_for_certain(assembler.cast(left, kind), assembler.cast(right, kind))));
          return nullptr;
        },
        [] { return nullptr; });
  };
  guard_if_both_are(type::kUserdata, [&](Node*, Node*) { return assembler.boolean(false); });
  guard_if_both_are(type::kObject, [&](Node* first, Node* second) {
    return assembler.both(builder.lacks_override(first, Override::Equal),
                          builder.lacks_override(second, Override::Equal));
  });
  if (compares_floats || (profile.events & Profile::kUnusual) != 0) return assembler.call(kRawEqual, {left, right});
  guard_if_both_are(type::kString, [&](Node* first, Node* second) {
    auto is_interned = [&](Node* string) {
      return assembler.emit(Op::IntLessEqual, {assembler.load(string, field::kStringLength),
                                               assembler.integer(String::kMaxInternedLength)});
    };
    return assembler.either(is_interned(first), is_interned(second));
  });
  return identical;
}

Node* test_order(Builder& builder, bool or_equal, Node* left, Node* right) {
  const auto& profile = builder.feedback<Profile>();
  OperandTypes seen(profile);
  if (!builder.may_guess()) return nullptr;
  if (profile.events != 0)
    return test_by_metamethod(builder, or_equal ? lua::Metamethod::LessEqual : lua::Metamethod::Less, left, right);
  left = expect(builder, left, seen.left, type::kNumber);
  right = expect(builder, right, seen.right, type::kNumber);
  return compare_numbers(builder, or_equal ? Op::FloatLessEqual : Op::FloatLess, left, right);
}

}  // namespace

Node* compare_numbers(Builder& builder, Op float_comparison, Node* left, Node* right) {
  Compilation& assembler = builder.assembler;
  Op integer_comparison = Op::Identical;
  if (float_comparison != Op::FloatEqual)
    integer_comparison = float_comparison == Op::FloatLess ? Op::IntLess : Op::IntLessEqual;
  Node* are_integers =
      assembler.both(assembler.has_type(left, type::kInteger), assembler.has_type(right, type::kInteger));
  if (are_integers->is(type::kTrue)) return assembler.emit(integer_comparison, {left, right});
  builder.guard(assembler.either(
      are_integers, assembler.both(is_exact_as_float(assembler, left), is_exact_as_float(assembler, right))));
  Node* as_floats = assembler.emit(float_comparison, {assembler.to_float(left), assembler.to_float(right)});
  if (are_integers->is(type::kFalse)) return as_floats;
  return assembler.select(
      are_integers,
      assembler.emit(integer_comparison, {assembler.cast(left, type::kInteger), assembler.cast(right, type::kInteger)}),
      as_floats);
}

void build_lua_comparison(Builder& builder, const LuaComparison& comparison, bool is_negated) {
  const Instruction& instruction = builder.instruction();
  if (OperandTypes(builder.feedback<Profile>()).left == 0) return builder.exit(ExitReason::kUnreached);
  Node* left = builder.get(instruction.a);
  Node* right = info(instruction.opcode).b == Operand::Constant ? builder.code_constant(instruction.b)
                                                                : builder.get(instruction.b);
  if (comparison.swaps_operands) std::swap(left, right);
  Node* holds = comparison.test == lua::Metamethod::Equal
                    ? test_equality(builder, left, right)
                    : test_order(builder, comparison.test == lua::Metamethod::LessEqual, left, right);
  if (holds == nullptr) return builder.build_generic();
  builder.jump_if(is_negated ? builder.assembler.negate(holds) : holds);
}

}  // namespace weft::jit
