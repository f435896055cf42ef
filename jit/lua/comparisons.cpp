// Equality and order.
#include "jit/graph/helpers.h"
#include "jit/lua/builder.h"
#include "vm/lua/semantics.h"

namespace weft::jit {
namespace {

// In the order of the instructions, each of which is an If and an Unless.
enum class Comparison : uint8_t {
  Equal,
  Less,
  LessEqual,
  EqualConstant,
  LessConstant,
  LessEqualConstant,
  GreaterConstant,
  GreaterEqualConstant
};

Node* is_exact_as_float(Compilation& as, Node* number) {
  constexpr int64_t kLimit = int64_t{1} << 53;
  if (number->is(type::kFloat)) return as.boolean(true);
  Node* shifted = as.integer(Op::IntAdd, as.as(number, type::kInteger), as.integer(kLimit));
  return as.either(as.has_type(number, type::kFloat), as.test(Op::UnsignedLess, shifted, as.integer(2 * kLimit + 1)));
}

bool equals_only_itself(const Node* value) {
  if (value->is_constant() && value->is(type::kString)) return value->constant().as_string()->is_interned();
  return !value->may_be(type::kNumber | type::kString | type::kObject | type::kUserdata);
}

// `type(x) == "table"` is a test of x.
Node* compare_by_identity(Compilation& as, Node* left, Node* right) {
  if (left->op != Op::LookUpByTag || !right->is_constant() || right->type != left->type)
    return as.identical(left, right);
  Type matching = 0;
  for (size_t tag = 0; tag < kTagLimit; tag++) {
    if ((*left->pointer_as<TagTable>())[tag] == right->constant().payload()) matching |= tag_bit(static_cast<Tag>(tag));
  }
  return as.has_type(left->inputs[0], matching);
}

// Null unless both operands have always been tables, and the left of one class.
Node* test_by_metamethod(Builder& builder, lua::Metamethod which, Node* left, Node* right) {
  Compilation& as = builder.as;
  bool has_tables = OperandTypes(builder.feedback<Profile>()).are(type::kObject);
  Node* handler = has_tables ? expected_metamethod(builder, which) : nullptr;
  if (handler == nullptr) return nullptr;
  right = builder.check_type(right, type::kObject);
  // The lower tiers compare plain tables without a record.
  if (which == lua::Metamethod::Equal) builder.guess_from_here();
  return builder.if_else(
      which == lua::Metamethod::Equal ? as.identical(left, right) : as.boolean(false), [&] { return as.boolean(true); },
      [&] { return as.has_type(builder.call_handler(left, handler, {{left, right}}), kLuaTrue); });
}

// Null if it takes the slow path.
Node* test_equality(Builder& builder, Node* left, Node* right) {
  using enum Helper::Parameter;
  static const Helper kRawEqual{"raw_equal", helper::address_of(lua::raw_equal), {kTagged, kTagged}, type::kBoolean};
  Compilation& as = builder.as;
  const auto& profile = builder.feedback<Profile>();
  if (equals_only_itself(left) || equals_only_itself(right)) return compare_by_identity(as, left, right);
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

  Node* identical = as.identical(left, right);
  auto guard_if_both_are = [&](Type kind, const std::function<Node*(Node*, Node*)>& differ_for_certain) {
    if (!both_may_be(kind)) return;
    builder.if_else(
        as.both(as.has_type(left, kind), as.has_type(right, kind)),
        [&] {
          builder.guard(as.either(identical, differ_for_certain(as.as(left, kind), as.as(right, kind))));
          return nullptr;
        },
        [] { return nullptr; });
  };
  guard_if_both_are(type::kUserdata, [&](Node*, Node*) { return as.boolean(false); });
  guard_if_both_are(type::kObject, [&](Node* first, Node* second) {
    return as.both(builder.lacks_override(first, Override::Equal), builder.lacks_override(second, Override::Equal));
  });
  if (compares_floats || (profile.events & Profile::kUnusual) != 0)
    return as.call(kRawEqual, {left, right}, Op::PureHelper);
  guard_if_both_are(type::kString, [&](Node* first, Node* second) {
    auto is_interned = [&](Node* string) {
      return as.test(Op::IntLessEqual, as.load(string, field::kStringLength), as.integer(String::kMaxInternedLength));
    };
    return as.either(is_interned(first), is_interned(second));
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
  Compilation& as = builder.as;
  Op integer_comparison = Op::Identical;
  if (float_comparison != Op::FloatEqual)
    integer_comparison = float_comparison == Op::FloatLess ? Op::IntLess : Op::IntLessEqual;
  Node* are_integers = as.both(as.has_type(left, type::kInteger), as.has_type(right, type::kInteger));
  if (are_integers->is(type::kTrue)) return as.test(integer_comparison, left, right);
  builder.guard(as.either(are_integers, as.both(is_exact_as_float(as, left), is_exact_as_float(as, right))));
  Node* as_floats = as.test(float_comparison, as.to_float(left), as.to_float(right));
  if (are_integers->is(type::kFalse)) return as_floats;
  return as.select(are_integers, as.test(integer_comparison, as.as(left, type::kInteger), as.as(right, type::kInteger)),
                   as_floats);
}

void build_lua_comparison(Builder& builder) {
  const Instruction& in = builder.instruction();
  if (OperandTypes(builder.feedback<Profile>()).left == 0) return builder.exit(ExitReason::kUnreached);
  int number = static_cast<int>(in.opcode) - static_cast<int>(Opcode::LuaIfEqual);
  auto comparison = static_cast<Comparison>(number / 2);
  Node* left = builder.get(in.a);
  Node* right = comparison >= Comparison::EqualConstant ? builder.code_constant(in.b) : builder.get(in.b);
  if (comparison >= Comparison::GreaterConstant) std::swap(left, right);

  bool is_equality = comparison == Comparison::Equal || comparison == Comparison::EqualConstant;
  bool or_equal = comparison == Comparison::LessEqual || comparison == Comparison::LessEqualConstant ||
                  comparison == Comparison::GreaterEqualConstant;
  Node* holds = is_equality ? test_equality(builder, left, right) : test_order(builder, or_equal, left, right);
  if (holds == nullptr) return builder.build_generic();
  builder.jump_if(number % 2 == 0 ? holds : builder.as.negate(holds));
}

}  // namespace weft::jit
