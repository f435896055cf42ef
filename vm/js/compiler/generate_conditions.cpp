// Expressions that are wanted only for their truth.
#include "vm/js/compiler/generator.h"
#include "vm/js/runtime/conversions.h"
#include "vm/support/one_of.h"

namespace weft::js::compiler {
namespace {

using T = TokenKind;

bool is_equality(TokenKind operation) {
  return is_one_of(operation, T::Equal, T::NotEqual, T::StrictEqual, T::StrictNotEqual);
}
bool is_strict(TokenKind operation) { return operation == T::StrictEqual || operation == T::StrictNotEqual; }
bool is_negated(TokenKind operation) { return operation == T::NotEqual || operation == T::StrictNotEqual; }
bool is_typeof(Node& node) { return node.is(Kind::Unary) && node.as<Unary>().operation == T::Typeof; }

TypeSet types_named(std::string_view name) {
  constexpr std::pair<std::string_view, TypeSet> kTypes[] = {
      {"undefined", kUndefinedType},    {"object", kPlainObjectTypes | tag_bit(Tag::Null)},
      {"function", kFunctionTypes},     {"boolean", tag_bit(Tag::False) | tag_bit(Tag::True)},
      {"number", kNumberTypes},         {"string", tag_bit(Tag::String)},
      {"symbol", tag_bit(Tag::Symbol)}, {"bigint", tag_bit(Tag::BigInt)},
  };
  for (auto [known, types] : kTypes) {
    if (known == name) return types;
  }
  return 0;
}

// The opcode that jumps if the comparison holds.
Opcode opcode_for(TokenKind operation) {
  switch (operation) {
    case T::Less: return Opcode::JsIfLess;
    case T::LessEqual: return Opcode::JsIfLessEqual;
    case T::Greater: return Opcode::JsIfGreater;
    case T::GreaterEqual: return Opcode::JsIfGreaterEqual;
    default: return is_strict(operation) ? Opcode::JsIfStrictEqual : Opcode::JsIfLooseEqual;
  }
}

}  // namespace

bool Generator::is_comparison(Node& node) {
  if (!node.is(Kind::Binary)) return false;
  TokenKind operation = node.as<Binary>().operation;
  return is_equality(operation) || is_one_of(operation, T::Less, T::Greater, T::LessEqual, T::GreaterEqual);
}

// The nodes of a run of one operator, such as `a && b && c`, from left to right.
std::vector<Binary*> Generator::operators_of(Binary& logical) {
  std::vector<Binary*> operators;
  Node* node = &logical;
  for (; node->is(Kind::Logical) && node->as<Binary>().operation == logical.operation; node = node->as<Binary>().left) {
    operators.push_back(&node->as<Binary>());
  }
  std::ranges::reverse(operators);
  return operators;
}

// Jumps if the node's truth is `sense`.
void Generator::branch(Node& node, bool sense, Label& label) {
  if (is_too_deep()) return;
  Temporaries temporaries(*this);
  position_ = node.position;
  if (std::optional<Value> value = constant_of(node)) {
    if (to_boolean(*value) == sense) jump(Opcode::Jump, label);
  } else if (node.is(Kind::Unary) && node.as<Unary>().operation == T::Not) {
    branch(*node.as<Unary>().operand, !sense, label);
  } else if (node.is(Kind::Logical) && node.as<Binary>().operation != T::Coalesce) {
    branch_on_logical(node.as<Binary>(), sense, label);
  } else if (!is_comparison(node)) {
    jump(sense ? Opcode::JsIfTrue : Opcode::JsUnlessTrue, label, operand(node));
  } else if (auto& test = node.as<Binary>(); !branch_on_type(test, sense != is_negated(test.operation), label)) {
    Reg left = operand(*test.left, test.right_assigns);
    position_ = node.position;
    compare(test.operation, sense != is_negated(test.operation), left, *test.right, label);
  }
}

// Jumps if an operand of a run of `&&` or `||` decides it before the last.
void Generator::branch_on_all_but_last(Binary& logical, Label& decided) {
  std::vector<Binary*> operators = operators_of(logical);
  for (Node* item = operators[0]->left; Binary * next : operators) {
    choose(next->position, decided, [&](Label& skip) { branch(*item, logical.operation == T::Or, skip); });
    item = next->right;
  }
}

void Generator::branch_on_logical(Binary& node, bool sense, Label& label) {
  Label decided_otherwise;
  branch_on_all_but_last(node, (node.operation == T::Or) == sense ? label : decided_otherwise);
  branch(*node.right, sense, label);
  bind(decided_otherwise);
}

// Emits a type test for an equality that depends only on one operand's type. Gives false for any other expression.
bool Generator::branch_on_type(Binary& node, bool sense, Label& label) {
  if (!is_equality(node.operation)) return false;
  for (auto [subject, other] : {std::pair(node.left, node.right), std::pair(node.right, node.left)}) {
    if (is_typeof(*subject) && other->is(Kind::String)) {
      jump_on_type(sense, operand_of_typeof(*subject->as<Unary>().operand), types_named(other->as<Text>().value),
                   label);
      return true;
    }
    std::optional<Value> value = constant_of(*other);
    if (value && (value->is_nullish() || (value->is_boolean() && is_strict(node.operation)))) {
      jump_on_type(sense, operand(*subject), is_strict(node.operation) ? tag_bit(value->tag()) : kNullishTypes, label);
      return true;
    }
  }
  return false;
}

// `!=` and `!==` are compiled as `==` and `===`, so for them the caller must have inverted `sense`.
void Generator::compare(TokenKind operation, bool sense, Reg left, Node& right, Label& label) {
  Temporaries temporaries(*this);
  Opcode opcode = with_sense(opcode_for(operation), sense);
  std::optional<Value> value = constant_of(right);
  if (value && (!is_equality(operation) || is_strict(operation))) return jump_on_constant(opcode, left, *value, label);
  uint32_t position = position_;
  Reg other = operand(right);
  position_ = position;
  jump(opcode, label, left, other);
}

void Generator::evaluate_test(Node& node, Reg to) {
  Label is_false, done;
  branch(node, false, is_false);
  load_value(to, Value::boolean(true));
  jump(Opcode::Jump, done);
  bind(is_false);
  load_value(to, Value::boolean(false));
  bind(done);
}

}  // namespace weft::js::compiler
