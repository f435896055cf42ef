// Equality, order, truth and tests of type.
#include "jit/js/builder.h"
#include "vm/js/execution/type_set.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/function.h"
#include "vm/js/runtime/peek.h"
#include "vm/js/runtime/property_plan.h"

namespace weft::jit {
namespace {

bool equals_only_itself(const Node* value) {
  if (value->is_constant() && value->is(type::kString)) return value->constant().as_string()->is_interned();
  return !value->may_be(type::kNumber | type::kString | type::kBigInt);
}

// Every Integer is exact as a float.
Node* compare_numbers(Compilation& assembler, Op on_integers, Op on_floats, Node* left, Node* right) {
  if (is_subset(left->type | right->type, type::kInteger)) return assembler.emit(on_integers, {left, right});
  return assembler.emit(on_floats, {assembler.to_float(left), assembler.to_float(right)});
}

Node* test_strict_equality(Builder& builder, Node* left, Node* right) {
  static const Helper kEqual("is_strictly_equal", js::is_strictly_equal, Helper::allocating());
  Compilation& assembler = builder.assembler;
  if (equals_only_itself(left) || equals_only_itself(right)) return assembler.identical(left, right);
  if (builder.may_guess()) {
    OperandTypes seen(builder.feedback<Profile>());
    left = expect(builder, left, seen.left, type::kAny);
    right = expect(builder, right, seen.right, type::kAny);
  }
  Type either = left->type | right->type;
  if (is_subset(either, type::kNumber)) return compare_numbers(assembler, Op::Identical, Op::FloatEqual, left, right);

  auto both_may_be = [&](Type kind) { return left->may_be(kind) && right->may_be(kind); };
  auto by_contents = [&] { return assembler.call(kEqual, {left, right}); };
  auto by_identity = [&] { return assembler.identical(left, right); };
  if (both_may_be(type::kBigInt) || (both_may_be(type::kNumber) && (either & type::kFloat) != 0)) return by_contents();
  if (!both_may_be(type::kString)) return by_identity();
  return builder.if_else(
      assembler.has_type(right, type::kString),
      [&] {
        Node* length = assembler.load(assembler.cast(right, type::kString), field::kStringLength);
        return builder.if_else(
            assembler.emit(Op::IntLessEqual, {length, assembler.integer(String::kMaxInternedLength)}), by_identity,
            by_contents);
      },
      by_identity);
}

// This function and those below give null if the instruction must take its slow path.
Node* test_loose_equality(Builder& builder, Node* left, Node* right) {
  OperandTypes seen(builder.feedback<Profile>());
  for (Type kind : {type::kNumber, type::kString, type::kBoolean, type::kInstance, type::kSymbol}) {
    if (!seen.are(kind) || !builder.may_guess()) continue;
    left = builder.check_type(left, kind);
    return test_strict_equality(builder, left, builder.check_type(right, kind));
  }
  for (Type kind : {type::kInstance, type::kString, type::kNumber}) {
    if (!seen.are(kind | type::kNullish) || !builder.may_guess()) continue;
    Compilation& assembler = builder.assembler;
    left = builder.check_type(left, kind | type::kNullish);
    right = builder.check_type(right, kind | type::kNullish);
    Node* are_nullish =
        assembler.both(assembler.has_type(left, type::kNullish), assembler.has_type(right, type::kNullish));
    return assembler.either(test_strict_equality(builder, left, right), are_nullish);
  }
  return nullptr;
}

// Gives an integer with the sign of their order. Scanners compare single characters, which needs no call.
Node* compare_strings(Builder& builder, Node* left, Node* right) {
  constexpr auto kFunction = +[](Thread* thread, String* first, String* second) -> int64_t {
    return js::compare_strings(*thread, first, second);
  };
  static const Helper kCompare("compare_strings", kFunction, Helper::allocating());
  Compilation& assembler = builder.assembler;
  auto is_character = [&](Node* string) {
    return assembler.both(assembler.equals(assembler.load(string, field::kStringLength), 1),
                          assembler.has_kind(string, CellKind::String));
  };
  auto first_byte = [&](Node* string) { return assembler.load(string, field::kByte); };
  return builder.if_else(
      assembler.both(is_character(left), is_character(right)),
      [&] { return assembler.emit(Op::IntSubtract, {first_byte(left), first_byte(right)}); },
      [&] { return assembler.call(kCompare, {left, right}); });
}

Node* test_order(Builder& builder, const JsComparison& comparison, Node* left, Node* right) {
  Compilation& assembler = builder.assembler;
  OperandTypes seen(builder.feedback<Profile>());
  if (!builder.may_guess() || !(seen.are(kSimplyNumeric) || seen.are(type::kString))) return nullptr;
  Type kind = seen.are(type::kString) ? type::kString : kSimplyNumeric;
  left = expect(builder, left, seen.left, kind);
  right = expect(builder, right, seen.right, kind);
  if (kind == type::kString) {
    left = compare_strings(builder, left, right);
    right = assembler.integer(0);
  }
  left = to_number(assembler, left);
  right = to_number(assembler, right);
  if (comparison.swaps_operands) std::swap(left, right);
  if (comparison.test == JsComparison::kLess)
    return compare_numbers(assembler, Op::IntLess, Op::FloatLess, left, right);
  return compare_numbers(assembler, Op::IntLessEqual, Op::FloatLessEqual, left, right);
}

// Null unless `instanceof` this target is a search for one known prototype.
Node* prototype_to_seek(Builder& builder, Node* target) {
  js::Function* function = target->is_constant() ? js::as<js::Function>(target->constant()) : nullptr;
  if (function == nullptr || js::BoundFunction::from(function) != nullptr || !builder.may_guess()) return nullptr;
  js::Realm& realm = realm_of(builder);
  Node* prototype = constant_own_value(builder, *function, realm.agent->names.prototype.name());
  if (prototype == nullptr || !prototype->is(type::kInstance)) return nullptr;
  js::GetPlan test = js::plan_get(thread_of(builder), *function->shape, realm.agent->names.symbol_has_instance.name(),
                                  builder.assembler.request.dependent);
  bool is_usual =
      test.kind == js::GetPlan::Kind::Constant && test.value.is_identical(realm[js::Intrinsic::FunctionHasInstance]);
  return is_usual ? prototype : nullptr;
}

void jump_by_sense(Builder& builder, Opcode if_opcode, Node* condition) {
  builder.jump_if(builder.instruction().opcode == if_opcode ? condition : builder.assembler.negate(condition));
}

}  // namespace

Node* is_true(Builder& builder, Node* value) {
  constexpr auto kFunction = +[](Value any) { return js::to_boolean(any); };
  static const Helper kToBoolean("to_boolean", kFunction, Helper::pure());
  Compilation& assembler = builder.assembler;
  if (value->may_be(type::kBigInt | type::kPointer)) return assembler.call(kToBoolean, {value});
  if (!value->may_be(type::kNumber | type::kString))
    return assembler.negate(assembler.has_type(value, type::kFalse | type::kNullish));
  Node* truth =
      assembler.either(assembler.has_type(value, type::kTrue), assembler.negate(assembler.has_null_payload(value)));
  Node* magnitude = assembler.emit(Op::FloatAbsolute, {assembler.cast(value, type::kFloat)});
  truth = assembler.select(assembler.has_type(value, type::kFloat),
                           assembler.emit(Op::FloatLess, {assembler.floating(0), magnitude}), truth);
  return builder.if_else(
      assembler.has_type(value, type::kString),
      [&] {
        return assembler.negate(
            assembler.equals(assembler.load(assembler.cast(value, type::kString), field::kStringLength), 0));
      },
      [&] { return truth; });
}

void build_js_comparison(Builder& builder, const JsComparison& comparison, bool is_negated) {
  const Instruction& instruction = builder.instruction();
  if (OperandTypes(builder.feedback<Profile>()).left == 0) return builder.exit(ExitReason::kUnreached);
  Node* left = builder.get(instruction.a);
  Node* right = info(instruction.opcode).b == Operand::Constant ? builder.code_constant(instruction.b)
                                                                : builder.get(instruction.b);
  Node* holds = comparison.test == JsComparison::kStrictEqual  ? test_strict_equality(builder, left, right)
                : comparison.test == JsComparison::kLooseEqual ? test_loose_equality(builder, left, right)
                                                               : test_order(builder, comparison, left, right);
  if (holds == nullptr) return builder.build_generic();
  builder.jump_if(is_negated ? builder.assembler.negate(holds) : holds);
}

void build_js_truth(Builder& builder) {
  const auto& profile = builder.feedback<Profile>();
  Type seen = profile.left | (profile.common ? type::kBoolean : 0);
  if (seen == 0) return builder.exit(ExitReason::kUnreached);
  Node* value = builder.get(builder.instruction().a);
  Compilation& assembler = builder.assembler;
  if (builder.may_guess() && seen == type::kBoolean && !value->is(type::kBoolean)) {
    // To test for one of the two checks the type as well, so only the other needs a guard.
    bool jumps_if = builder.instruction().opcode == Opcode::JsIfTrue;
    builder.jump_if(assembler.has_type(value, jumps_if ? type::kTrue : type::kFalse));
    if (assembler.is_reachable()) builder.check_type(value, jumps_if ? type::kFalse : type::kTrue);
    return;
  }
  if (builder.may_guess() && !value->is(type::kBoolean)) value = expect(builder, value, seen, type::kAny);
  jump_by_sense(builder, Opcode::JsIfTrue, is_true(builder, value));
}

void build_js_type_test(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  js::TypeSet types = instruction.b | js::TypeSet{instruction.c} << 16;
  bool takes_functions = (types & js::kJsFunctionType) != 0;
  Node* value = builder.get(instruction.a);
  Node* holds = assembler.has_type(value, types & type::kAny);
  if (takes_functions != ((types & type::kInstance) != 0)) {
    holds = builder.if_else(
        assembler.has_type(value, type::kInstance),
        [&] {
          Node* is_function = assembler.has_kind(assembler.cast(value, type::kInstance), CellKind::CallableInstance);
          return takes_functions ? is_function : assembler.negate(is_function);
        },
        [&] { return holds; });
  }
  jump_by_sense(builder, Opcode::JsIfType, holds);
}

void build_js_instance_of(Builder& builder) {
  constexpr Type kAnswer = type::kNil | type::kBoolean;
  static const Helper kInherits("peek_inheritance", js::peek_inheritance, Helper::reading(), kAnswer);
  static const Helper kInstanceOf("peek_instance_of", js::peek_instance_of, Helper::allocating(), kAnswer);
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  if (profile.left == 0) return builder.exit(ExitReason::kUnreached);
  Node* value = builder.get(instruction.b);
  Node* prototype = prototype_to_seek(builder, builder.get(instruction.c));
  builder.guess_from_here();
  if (prototype == nullptr)
    return builder.set(
        instruction.a,
        unless_nil(builder, assembler.call(kInstanceOf, {value, builder.get(instruction.c)}), profile.events != 0));

  auto search = [&] { return builder.check_type(assembler.call(kInherits, {value, prototype}), type::kBoolean); };
  auto of_instance = [&] {
    Node* nearest =
        assembler.load(assembler.load(assembler.cast(value, type::kInstance), field::kShape), field::kPrototype);
    return builder.if_else(
        assembler.identical(nearest, assembler.pointer(prototype->constant().as_cell())),
        [&] { return assembler.boolean(true); }, search);
  };
  auto of_other = [&] {
    constexpr Type kPrimitive = type::kWithoutPayload | type::kNumber | type::kString | type::kSymbol | type::kBigInt;
    builder.guard(assembler.has_type(value, kPrimitive));
    return assembler.boolean(false);
  };
  builder.set(instruction.a, builder.if_else(assembler.has_type(value, type::kInstance), of_instance, of_other));
}

}  // namespace weft::jit
