#include "jit/graph/simplify.h"

#include <algorithm>

#include "jit/graph/memory.h"
#include "vm/bytecode/code.h"

namespace weft::jit {
namespace {

std::optional<bool> test_type(const Node& value, Type wanted) {
  if (value.is(wanted)) return true;
  if (!value.may_be(wanted)) return false;
  return std::nullopt;
}

// Sees through the tests that types alone decide, so that inference around a loop can be optimistic about them.
std::optional<bool> truth_of(const Node& condition) {
  if (condition.is_constant()) return condition.type == type::kTrue;
  if (condition.op == Op::HasType) return test_type(*condition.inputs[0], static_cast<Type>(condition.number));
  if (condition.op != Op::Both) return std::nullopt;
  std::optional<bool> first = truth_of(*condition.inputs[0]);
  std::optional<bool> second = truth_of(*condition.inputs[1]);
  if (first == false || second == false) return false;
  return first && second ? std::optional(true) : std::nullopt;
}

bool is_integer(const Node* node, int64_t number) { return node->is_constant() && node->number == number; }

std::optional<Value> fold_integers(Op op, Value left, Value right) {
  uint64_t a = left.payload();
  uint64_t b = right.payload();
  switch (op) {
    case Op::IntAdd: return Value(Tag::Integer, a + b);
    case Op::IntSubtract: return Value(Tag::Integer, a - b);
    case Op::IntMultiply: return Value(Tag::Integer, a * b);
    case Op::IntAnd: return Value(Tag::Integer, a & b);
    case Op::IntLess: return Value::boolean(left.as_integer() < right.as_integer());
    case Op::IntLessEqual: return Value::boolean(left.as_integer() <= right.as_integer());
    case Op::UnsignedLess: return Value::boolean(a < b);
    default: return std::nullopt;
  }
}

std::optional<bool> are_identical(Node* left, Node* right) {
  if (unchecked(left) == unchecked(right)) return true;
  if (!left->may_be(right->type)) return false;
  auto is_distinct = [](Node* node) { return node->is_constant() || unchecked(node)->is_allocation(); };
  if (is_distinct(left) && is_distinct(right) && left->is(type::kAny & ~type::kPointer)) return false;
  if (left->is_constant() && right->is_constant()) return false;
  return std::nullopt;
}

Node* simplify_logic(const Node& node) {
  Type decisive = node.op == Op::Both ? type::kFalse : type::kTrue;
  for (size_t side : {0, 1}) {
    if (node.inputs[side]->is_constant()) return node.inputs[node.inputs[side]->type == decisive ? side : 1 - side];
  }
  return node.inputs[0] == node.inputs[1] ? node.inputs[0] : nullptr;
}

CellKind kind_of(const Node& allocation) {
  if (allocation.op == Op::NewCell) return *allocation.pointer_as<CellKind>();
  return allocation.op == Op::NewClosure ? CellKind::CallableInstance : CellKind::Object;
}

Node* simplify_load(Graph& graph, const Node& load) {
  const Node& container = *unchecked(load.inputs[0]);
  auto integer = [&](auto number) { return graph.constant(Value::integer(static_cast<int64_t>(number))); };
  if (!container.is_allocation()) return nullptr;
  if (load.pointer == &field::kCellKind && container.is(type::kJsObject)) return integer(kind_of(container));
  if (load.pointer == &field::kCapacity && container.op == Op::NewSlotArray) return integer(container.number);
  if (container.op != Op::NewClosure) return nullptr;
  if (load.pointer == &field::kFunctionDetail) return integer(container.number);
  if (load.pointer == &field::kCapture) {
    // On a path for another function, the index may be beyond this one's.
    size_t index = (load.number - body_offset(&container)) / sizeof(void*);
    return index < container.inputs.size() && container.inputs[index]->is(type::kBox) ? container.inputs[index]
                                                                                      : nullptr;
  }
  if (load.pointer != &field::kExecutable && load.pointer != &field::kLazyExecutable) return nullptr;
  return graph.constant(Value::pointer(static_cast<const Executable*>(container.pointer_as<Code>())));
}

// A new.target travels under a tag of its own, and comes out as it went in.
Node* simplify_cast(Graph& graph, const Node& cast) {
  constexpr Type kSameObject = type::kJsObject | type::kNewTarget;
  Node* input = cast.inputs[0];
  if (input->is(cast.type)) return input;
  if (!is_subset(cast.type | input->type, kSameObject)) return nullptr;
  if (input->is_constant()) return graph.constant(Node{.type = cast.type, .number = input->number}.constant());
  return input->op == Op::As && input->inputs[0]->is(cast.type) ? input->inputs[0] : nullptr;
}

Node* simplify_to_float(Graph& graph, Node* number) {
  if (number->is(type::kFloat)) return number;
  if (number->is_constant()) return graph.constant(Value::floating(number->constant().to_float()));
  if (number->op == Op::Narrow) return number->inputs[0];
  if (number->op != Op::Select) return nullptr;
  Node* first = simplify_to_float(graph, number->inputs[1]);
  return first == simplify_to_float(graph, number->inputs[2]) ? first : nullptr;
}

Node* simplify_phi(Node& phi) {
  Node* only = nullptr;
  bool is_checked_alike = true;
  for (Node* input : phi.inputs) {
    if (unchecked(input) == &phi) continue;
    if (only != nullptr && unchecked(input) != unchecked(only)) return nullptr;
    is_checked_alike &= only == nullptr || input == only;
    only = input;
  }
  if (only == nullptr || is_checked_alike) return only;
  // Without the phi, what each path has checked would be forgotten.
  return unchecked(only)->is(phi.type) ? unchecked(only) : nullptr;
}

}  // namespace

Type infer_type(const Node& node) {
  switch (node.op) {
    case Op::Phi: {
      Type any = 0;
      for (const Node* input : node.inputs) any |= input->type;
      return any;
    }
    case Op::CheckType: return node.inputs[0]->type & static_cast<Type>(node.number);
    case Op::Select: {
      std::optional<bool> truth = truth_of(*node.inputs[0]);
      return truth ? node.inputs[*truth ? 1 : 2]->type : node.inputs[1]->type | node.inputs[2]->type;
    }
    default: return node.type;
  }
}

Node* simplify(Graph& graph, Node& node) {
  auto boolean = [&](std::optional<bool> truth) { return truth ? graph.constant(Value::boolean(*truth)) : nullptr; };
  const std::vector<Node*>& in = node.inputs;
  if (nature_of(node.op) == Nature::Pure && in.size() == 2 && in[0]->is_constant() && in[1]->is_constant()) {
    if (std::optional<Value> folded = fold_integers(node.op, in[0]->constant(), in[1]->constant())) {
      return graph.constant(*folded);
    }
  }
  switch (node.op) {
    case Op::Phi: return simplify_phi(node);
    case Op::As: return simplify_cast(graph, node);
    case Op::CheckType: return in[0]->is(static_cast<Type>(node.number)) ? in[0] : nullptr;
    case Op::Guard: return in[0]->type == type::kTrue ? in[0] : nullptr;
    case Op::Select: return in[0]->is_constant() ? in[in[0]->type == type::kTrue ? 1 : 2] : nullptr;
    case Op::HasType:
      if (in[0]->type == type::kBoolean && (node.number & type::kBoolean) == type::kTrue) return in[0];
      return boolean(truth_of(node));
    case Op::Identical: return boolean(are_identical(in[0], in[1]));
    case Op::Not:
      if (in[0]->op == Op::Not) return in[0]->inputs[0];
      return in[0]->is_constant() ? boolean(in[0]->type == type::kFalse) : nullptr;
    case Op::Both:
    case Op::Either: return simplify_logic(node);
    case Op::ToFloat: return simplify_to_float(graph, in[0]);
    case Op::IntAdd:
    case Op::IntSubtract: return is_integer(in[1], 0) && in[0]->type == node.type ? in[0] : nullptr;
    case Op::IntMultiply:
    case Op::UnsignedDivide: return is_integer(in[1], 1) ? in[0] : nullptr;
    case Op::LookUpByTag: {
      std::optional<Tag> tag = only_tag(in[0]->type);
      if (!tag) return nullptr;
      Node result{.op = Op::Constant, .type = node.type};
      result.number = static_cast<int64_t>((*node.pointer_as<TagTable>())[static_cast<size_t>(*tag)]);
      return graph.constant(result.constant());
    }
    case Op::Load:
    case Op::LoadImmutable: return simplify_load(graph, node);
    default: return nullptr;
  }
}

}  // namespace weft::jit
