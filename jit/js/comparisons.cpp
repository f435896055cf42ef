// Equality, order, truth and tests of type.
#include "jit/js/builder.h"
#include "vm/js/execution/type_set.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/function.h"
#include "vm/js/runtime/property_plan.h"

namespace weft::jit {
namespace {

using enum Helper::Parameter;

// In the order of the instructions. Each is an If and an Unless, with a register and then with a constant.
enum class Comparison : uint8_t { StrictEqual, Less, LessEqual, Greater, GreaterEqual, LooseEqual };

bool equals_only_itself(const Node* value) {
  if (value->is_constant() && value->is(type::kString)) return value->constant().as_string()->is_interned();
  return !value->may_be(type::kNumber | type::kString | type::kBigInt);
}

// Every Integer is exact as a float.
Node* compare_numbers(Compilation& as, Op on_integers, Op on_floats, Node* left, Node* right) {
  if (is_subset(left->type | right->type, type::kInteger)) return as.test(on_integers, left, right);
  return as.test(on_floats, as.to_float(left), as.to_float(right));
}

Node* test_strict_equality(Builder& builder, Node* left, Node* right) {
  static const Helper kEqual{
      "is_strictly_equal", helper::address_of(js::is_strictly_equal), {kThread, kTagged, kTagged}, type::kBoolean};
  Compilation& as = builder.as;
  if (equals_only_itself(left) || equals_only_itself(right)) return as.identical(left, right);
  if (builder.may_guess()) {
    OperandTypes seen(builder.feedback<Profile>());
    left = expect(builder, left, seen.left, type::kAny);
    right = expect(builder, right, seen.right, type::kAny);
  }
  Type either = left->type | right->type;
  if (is_subset(either, type::kNumber)) return compare_numbers(as, Op::Identical, Op::FloatEqual, left, right);

  auto both_may_be = [&](Type kind) { return left->may_be(kind) && right->may_be(kind); };
  auto by_contents = [&] { return as.call(kEqual, {left, right}); };
  auto by_identity = [&] { return as.identical(left, right); };
  if (both_may_be(type::kBigInt) || (both_may_be(type::kNumber) && (either & type::kFloat) != 0)) return by_contents();
  if (!both_may_be(type::kString)) return by_identity();
  return builder.if_else(
      as.has_type(right, type::kString),
      [&] {
        Node* length = as.load(as.as(right, type::kString), field::kStringLength);
        return builder.if_else(as.test(Op::IntLessEqual, length, as.integer(String::kMaxInternedLength)), by_identity,
                               by_contents);
      },
      by_identity);
}

// Null if it takes the slow path, here and below.
Node* test_loose_equality(Builder& builder, Node* left, Node* right) {
  OperandTypes seen(builder.feedback<Profile>());
  for (Type kind : {type::kNumber, type::kString, type::kBoolean, type::kJsObject}) {
    if (!seen.are(kind) || !builder.may_guess()) continue;
    left = builder.check_type(left, kind);
    return test_strict_equality(builder, left, builder.check_type(right, kind));
  }
  return nullptr;
}

Node* test_order(Builder& builder, Comparison comparison, Node* left, Node* right) {
  constexpr auto kFunction = +[](Thread* thread, String* first, String* second) -> int64_t {
    return js::compare_strings(*thread, first, second);
  };
  static const Helper kCompare{
      "compare_strings", helper::address_of(kFunction), {kThread, kWord, kWord}, type::kInteger};
  Compilation& as = builder.as;
  OperandTypes seen(builder.feedback<Profile>());
  if (!builder.may_guess() || !(seen.are(type::kNumber) || seen.are(type::kString))) return nullptr;
  Type kind = seen.are(type::kString) ? type::kString : type::kNumber;
  left = expect(builder, left, seen.left, kind);
  right = expect(builder, right, seen.right, kind);
  if (kind == type::kString) {
    left = as.call(kCompare, {left, right});
    right = as.integer(0);
  }
  if (comparison >= Comparison::Greater) std::swap(left, right);
  if (comparison == Comparison::Less || comparison == Comparison::Greater)
    return compare_numbers(as, Op::IntLess, Op::FloatLess, left, right);
  return compare_numbers(as, Op::IntLessEqual, Op::FloatLessEqual, left, right);
}

Node* is_true(Builder& builder, Node* value) {
  constexpr auto kFunction = +[](Value any) { return js::to_boolean(any); };
  static const Helper kToBoolean{"to_boolean", helper::address_of(kFunction), {kTagged}, type::kBoolean};
  Compilation& as = builder.as;
  if (value->may_be(type::kBigInt | type::kPointer)) return as.call(kToBoolean, {value}, Op::PureHelper);
  if (!value->may_be(type::kNumber | type::kString))
    return as.negate(as.has_type(value, type::kFalse | type::kNullish));
  Node* truth = as.either(as.has_type(value, type::kTrue), as.negate(as.has_null_payload(value)));
  Node* magnitude = as.floating(Op::FloatAbsolute, {as.as(value, type::kFloat)});
  truth = as.select(as.has_type(value, type::kFloat), as.test(Op::FloatLess, as.floating(0), magnitude), truth);
  return builder.if_else(
      as.has_type(value, type::kString),
      [&] { return as.negate(as.equals(as.load(as.as(value, type::kString), field::kStringLength), 0)); },
      [&] { return truth; });
}

// Nil if the chain has an object whose prototype only script can tell.
Value inherits_from(Value value, js::Object* prototype) {
  if (!value.is_instance()) return js::is_foreign(value) ? Value::nil() : Value::boolean(false);
  for (js::Object* link = js::as_instance(value); link != nullptr;) {
    const js::InternalMethods* methods = link->object_class().methods;
    if (methods != nullptr && methods->get_prototype_of != js::ordinary_get_prototype_of) return Value::nil();
    link = link->prototype();
    if (link == prototype) return Value::boolean(true);
  }
  return Value::boolean(false);
}

// Null unless `instanceof` this target is a search for one known prototype.
Node* prototype_to_seek(Builder& builder, Node* target) {
  js::Function* function = target->is_constant() ? js::as<js::Function>(target->constant()) : nullptr;
  if (function == nullptr || js::BoundFunction::from(function) != nullptr || !builder.may_guess()) return nullptr;
  js::Realm& realm = realm_of(builder);
  Node* prototype = constant_own_value(builder, *function, realm.agent->names.prototype.name());
  if (prototype == nullptr || !prototype->is(type::kJsObject)) return nullptr;
  js::GetPlan test = js::plan_get(thread_of(builder), *function->shape, realm.agent->names.symbol_has_instance.name(),
                                  builder.as.request.dependent);
  bool is_usual =
      test.kind == js::GetPlan::Kind::Constant && test.value.is_identical(realm[js::Intrinsic::FunctionHasInstance]);
  return is_usual ? prototype : nullptr;
}

void jump_by_sense(Builder& builder, Opcode if_opcode, Node* condition) {
  bool is_unless = (static_cast<int>(builder.instruction().opcode) - static_cast<int>(if_opcode)) % 2 != 0;
  builder.jump_if(is_unless ? builder.as.negate(condition) : condition);
}

}  // namespace

void build_js_comparison(Builder& builder) {
  const Instruction& in = builder.instruction();
  if (OperandTypes(builder.feedback<Profile>()).left == 0) return builder.exit(ExitReason::kUnreached);
  auto comparison =
      static_cast<Comparison>((static_cast<int>(in.opcode) - static_cast<int>(Opcode::JsIfStrictEqual)) / 4);
  Node* left = builder.get(in.a);
  Node* right = info(in.opcode).b == Operand::Constant ? builder.code_constant(in.b) : builder.get(in.b);
  Node* holds = comparison == Comparison::StrictEqual  ? test_strict_equality(builder, left, right)
                : comparison == Comparison::LooseEqual ? test_loose_equality(builder, left, right)
                                                       : test_order(builder, comparison, left, right);
  holds != nullptr ? jump_by_sense(builder, Opcode::JsIfStrictEqual, holds) : builder.build_generic();
}

void build_js_truth(Builder& builder) {
  const auto& profile = builder.feedback<Profile>();
  Type seen = profile.left | (profile.common ? type::kBoolean : 0);
  if (seen == 0) return builder.exit(ExitReason::kUnreached);
  Node* value = builder.get(builder.instruction().a);
  if (builder.may_guess() && !value->is(type::kBoolean)) value = expect(builder, value, seen, type::kAny);
  jump_by_sense(builder, Opcode::JsIfTrue, is_true(builder, value));
}

void build_js_type_test(Builder& builder) {
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  js::TypeSet types = in.b | js::TypeSet{in.c} << 16;
  bool takes_functions = (types & js::kJsFunctionType) != 0;
  Node* value = builder.get(in.a);
  Node* holds = as.has_type(value, types & type::kAny);
  if (takes_functions != ((types & type::kJsObject) != 0)) {
    holds = builder.if_else(
        as.has_type(value, type::kJsObject),
        [&] {
          Node* is_function = as.has_kind(as.as(value, type::kJsObject), CellKind::CallableInstance);
          return takes_functions ? is_function : as.negate(is_function);
        },
        [&] { return holds; });
  }
  jump_by_sense(builder, Opcode::JsIfType, holds);
}

void build_js_instance_of(Builder& builder) {
  static const Helper kInherits{
      "inherits_from", helper::address_of(inherits_from), {kTagged, kWord}, type::kNil | type::kBoolean};
  const Instruction& in = builder.instruction();
  if (builder.feedback<Profile>().left == 0) return builder.exit(ExitReason::kUnreached);
  Node* prototype = prototype_to_seek(builder, builder.get(in.c));
  if (prototype == nullptr) return builder.build_generic();
  builder.guess_from_here();
  builder.set(in.a, builder.check_type(builder.as.call(kInherits, {builder.get(in.b), prototype}), type::kBoolean));
}

}  // namespace weft::jit
