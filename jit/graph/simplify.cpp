#include "jit/graph/simplify.h"

#include <algorithm>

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
  if (condition.op == Op::HasType) return test_type(*condition.inputs[0], condition.wanted().type);
  if (condition.op != Op::Both) return std::nullopt;
  std::optional<bool> first = truth_of(*condition.inputs[0]);
  std::optional<bool> second = truth_of(*condition.inputs[1]);
  if (first == false || second == false) return false;
  return first && second ? std::optional(true) : std::nullopt;
}

bool is_integer(const Node* node, int64_t number) { return node->is_constant() && node->integer() == number; }

// Null unless it is one of the few operations that are worth folding, and its two inputs are constants.
Node* fold_integers(Graph& graph, const Node& node) {
  if (node.inputs.size() != 2 || !node.inputs[0]->is_constant() || !node.inputs[1]->is_constant()) return nullptr;
  uint64_t left = node.inputs[0]->bits().value;
  uint64_t right = node.inputs[1]->bits().value;
  auto boolean = [&](bool truth) { return graph.constant(Value::boolean(truth)); };
  switch (node.op) {
    case Op::Offset:
    case Op::IntAdd: return graph.constant(node.type, left + right);
    case Op::IntSubtract: return graph.constant(node.type, left - right);
    case Op::IntMultiply: return graph.constant(node.type, left * right);
    case Op::IntAnd: return graph.constant(node.type, left & right);
    case Op::IntLess: return boolean(node.inputs[0]->integer() < node.inputs[1]->integer());
    case Op::IntLessEqual: return boolean(node.inputs[0]->integer() <= node.inputs[1]->integer());
    case Op::UnsignedLess: return boolean(left < right);
    default: return nullptr;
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

CellKind kind_of_instance(const Node& allocation) {
  if (allocation.op == Op::NewCell) return allocation.cell_layout().kind;
  return allocation.op == Op::NewClosure ? CellKind::CallableInstance : CellKind::Object;
}

// What never changes in a cell that was made here is known from its allocation.
Node* simplify_load(Graph& graph, const Node& load) {
  const Node& container = *unchecked(load.inputs[0]);
  auto integer = [&](auto number) { return graph.constant(Value::integer(static_cast<int64_t>(number))); };
  if (!container.is_allocation()) return nullptr;
  auto [field, offset] = load.field_access();
  if (field == &field::kCellKind && container.is(type::kInstance)) return integer(kind_of_instance(container));
  if (field == &field::kCapacity && container.op == Op::NewSlotArray) return integer(container.capacity().slots);
  if (container.op != Op::NewClosure) return nullptr;
  if (field == &field::kFunctionDetail) return integer(container.closure_layout().function_kind);
  if (field == &field::kCapture) {
    // On a path for another function, the index may be beyond this one's.
    size_t index = (offset - body_offset(&container)) / sizeof(void*);
    return index < container.inputs.size() && container.inputs[index]->is(type::kBox) ? container.inputs[index]
                                                                                      : nullptr;
  }
  if (field != &field::kExecutable && field != &field::kLazyExecutable) return nullptr;
  return graph.constant(Value::pointer(static_cast<const Executable*>(container.closure_layout().code)));
}

Node* simplify_wrap(Graph& graph, Node* integer) {
  if (integer->is_constant()) return graph.constant(type::kInt32, static_cast<uint32_t>(integer->bits().value));
  return integer->op == Op::SignExtend || integer->op == Op::ZeroExtend ? integer->inputs[0] : nullptr;
}

// A call that constructs passes an instance under the tag NewTarget. To cast it there and back gives the same node.
Node* simplify_cast(Graph& graph, const Node& cast) {
  constexpr Type kSameObject = type::kInstance | type::kNewTarget;
  Node* input = cast.inputs[0];
  if (input->is(cast.type)) return input;
  if (input->is_constant() && is_machine(cast.type))
    return graph.constant(cast.type, static_cast<uint32_t>(input->bits().value));
  if (!is_subset(cast.type | input->type, kSameObject)) return nullptr;
  if (input->is_constant()) return graph.constant(cast.type, input->bits().value);
  return input->op == Op::Cast && input->inputs[0]->is(cast.type) ? input->inputs[0] : nullptr;
}

Node* simplify_to_float(Graph& graph, Node* number) {
  if (number->is(type::kFloat)) return number;
  if (number->is_constant()) return graph.constant(Value::floating(static_cast<double>(number->integer())));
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
    case Op::CheckType: return node.inputs[0]->type & node.wanted().type;
    case Op::Select: {
      std::optional<bool> truth = truth_of(*node.inputs[0]);
      return truth ? node.inputs[*truth ? 1 : 2]->type : node.inputs[1]->type | node.inputs[2]->type;
    }
    case Op::Constant: return node.type;
    case Op::Cast: return node.wanted().type;
    case Op::LookUpByTag: return node.tag_table()->type;
    case Op::Load: return node.field_access().field->type;
    case Op::LoadRaw: return node.raw_type().type();
    case Op::NewObject: return node.object_layout().type;
    case Op::NewClosure: return node.closure_layout().type;
    case Op::CallHelper: return node.helper()->result.type;
    case Op::Primitive: return node.primitive_use().result;
    default: return node.info().result;
  }
}

void find_least_types(std::span<Node* const> nodes) {
  for (Node* node : nodes) node->type = type::kNone;
  for (bool changed = true; changed;) {
    changed = false;
    for (Node* node : nodes) {
      Type wider = node->type | infer_type(*node);
      changed |= wider != std::exchange(node->type, wider);
    }
  }
}

Node* simplify(Graph& graph, Node& node) {
  auto boolean = [&](std::optional<bool> truth) { return truth ? graph.constant(Value::boolean(*truth)) : nullptr; };
  const std::vector<Node*>& inputs = node.inputs;
  if (Node* folded = fold_integers(graph, node)) return folded;
  switch (node.op) {
    case Op::Phi: return simplify_phi(node);
    case Op::Cast: return simplify_cast(graph, node);
    case Op::CheckType: return inputs[0]->is(node.wanted().type) ? inputs[0] : nullptr;
    case Op::Guard: return inputs[0]->type == type::kTrue ? inputs[0] : nullptr;
    case Op::Select: return inputs[0]->is_constant() ? inputs[inputs[0]->type == type::kTrue ? 1 : 2] : nullptr;
    case Op::HasType:
      if (inputs[0]->type == type::kBoolean && (node.wanted().type & type::kBoolean) == type::kTrue) return inputs[0];
      return boolean(truth_of(node));
    case Op::Identical: return boolean(are_identical(inputs[0], inputs[1]));
    case Op::IsInexact:
      return inputs[0]->is_constant() && inputs[0]->integer() == static_cast<int32_t>(inputs[0]->integer())
                 ? boolean(false)
                 : nullptr;
    case Op::Not:
      if (inputs[0]->op == Op::Not) return inputs[0]->inputs[0];
      return inputs[0]->is_constant() ? boolean(inputs[0]->type == type::kFalse) : nullptr;
    case Op::Both:
    case Op::Either: return simplify_logic(node);
    case Op::ToFloat: return simplify_to_float(graph, inputs[0]);
    case Op::WrapToInt32: return simplify_wrap(graph, inputs[0]);
    case Op::RoundToFloat32: return inputs[0]->op == Op::WidenFloat32 ? inputs[0]->inputs[0] : nullptr;
    case Op::Offset:
    case Op::IntAdd:
    case Op::IntSubtract: return is_integer(inputs[1], 0) && inputs[0]->type == node.type ? inputs[0] : nullptr;
    case Op::IntMultiply:
    case Op::UnsignedDivide: return is_integer(inputs[1], 1) ? inputs[0] : nullptr;
    case Op::LookUpByTag: {
      std::optional<Tag> tag = only_tag(inputs[0]->type);
      return tag ? graph.constant(node.type, node.tag_table()->bits[static_cast<size_t>(*tag)]) : nullptr;
    }
    case Op::Load: return simplify_load(graph, node);
    default: return nullptr;
  }
}

}  // namespace weft::jit
