#include "jit/graph/verify.h"

#include <fmt/core.h>

#include <algorithm>

#include "jit/graph/print.h"
#include "jit/graph/simplify.h"

namespace weft::jit {
namespace {

using Fault = std::optional<std::string>;

// The table's types, made exact by the payload.
std::vector<Type> expected_inputs(const Node& node) {
  std::span<const Type> fixed = node.info().fixed_inputs();
  std::vector<Type> types(fixed.begin(), fixed.end());
  switch (node.op) {
    case Op::Phi: types.resize(node.block->predecessors.size(), node.info().further_inputs); break;
    case Op::Store:
      types[1] = node.field_access().field->type == type::kInteger ? type::kInteger : type::kAddress;
      break;
    case Op::StoreRaw: types[2] = node.raw_type().type(); break;
    case Op::NewClosure:
      if (node.closure_layout().is_embedded()) types = {type::kPointer};
      if (node.inputs.size() > types.size()) types.insert(types.begin(), node.inputs.size() - types.size(), type::kBox);
      break;
    case Op::Primitive:
      for (const Node* input : node.inputs) types.push_back(std::bit_floor(input->type));
      break;
    case Op::CallHelper:
      for (const Helper::Part& parameter : node.helper()->parameters) {
        if (parameter.type != type::kNone) types.push_back(parameter.type);
      }
      break;
    default: break;
  }
  return types;
}

Fault check_inputs(const Node& node) {
  std::vector<Type> expected = expected_inputs(node);
  if (node.inputs.size() != expected.size())
    return fmt::format("has {} inputs, but takes {}", node.inputs.size(), expected.size());
  for (size_t i = 0; i < expected.size(); i++) {
    if (!node.inputs[i]->is(expected[i]))
      return fmt::format("input {} is {}, but must be {}", i, print_type(node.inputs[i]->type),
                         print_type(expected[i]));
  }
  if (node.op == Op::ResultCount && unchecked(node.inputs[0])->op != Op::Call) return "its input is no call";
  return std::nullopt;
}

// A type that follows from the inputs may lag behind them, as they get narrower.
Fault check_result(const Node& node) {
  Type inferred = infer_type(node);
  if (has_type_of_inputs(node.op) ? !is_subset(inferred, node.type) : inferred != node.type)
    return fmt::format("it gives {}", print_type(inferred));
  if (!node.is(node.info().result)) return fmt::format("it can give only {}", print_type(node.info().result));
  if (is_machine(node.type) && !std::has_single_bit(node.type)) return "it mixes a machine type with another";
  return std::nullopt;
}

Fault check_payload(const Node& node) {
  if (kind_of(node.payload) != node.info().payload) return "its payload is of the wrong kind";
  if (node.op == Op::Store && node.field_access().field->rule == Field::kImmutable) return "the field is immutable";
  if (node.op == Op::Switch) {
    Cases cases = *node.cases();
    std::ranges::sort(cases);
    if (std::ranges::adjacent_find(cases) != cases.end()) return "it has a case twice";
  }
  return std::nullopt;
}

Fault check_against_table(const Node& node) {
  if (Fault fault = check_payload(node)) return fault;
  if (node.state == nullptr && node.info().state == StateUse::Required) return "it needs a frame state";
  if (node.state != nullptr && node.info().state == StateUse::None) return "it takes no frame state";
  if (Fault fault = check_inputs(node)) return fault;
  return check_result(node);
}

class Verifier {
 public:
  explicit Verifier(Graph& graph) : graph_(graph), is_defined_(graph.node_count()) {}

  Fault run() {
    for (Block* block : graph_.blocks) {
      block->find_dominator();
      if (Fault fault = check_edges(*block)) return fmt::format("b{}: {}", block->index, *fault);
      for (const std::vector<Node*>* nodes : {&block->phis, &block->nodes}) {
        for (Node* node : *nodes) {
          if (Fault fault = check_node(*node, *block, nodes == &block->phis)) return blame(*node, *fault);
          is_defined_[node->id] = true;
        }
      }
      if (Fault fault = check_successors(*block)) return fmt::format("b{}: {}", block->index, *fault);
    }
    // Only now are the values that come round a loop defined.
    for (const Block* block : graph_.blocks) {
      for (const Node* phi : block->phis) {
        for (size_t i = 0; i < phi->inputs.size(); i++) {
          if (!is_available(*phi->inputs[i], *block->predecessors[i]))
            return blame(
                *phi, fmt::format("v{} is not available from b{}", phi->inputs[i]->id, block->predecessors[i]->index));
        }
      }
    }
    return std::nullopt;
  }

 private:
  static std::string blame(const Node& node, const std::string& fault) {
    return fmt::format("{}: {}", print(node), fault);
  }

  bool is_available(const Node& value, const Block& block) const {
    return value.is_constant() || (is_defined_[value.id] && value.block->dominates(&block));
  }

  Fault check_edges(const Block& block) const {
    if (block.index >= graph_.blocks.size() || graph_.blocks[block.index] != &block) return "its index is wrong";
    if (block.index != 0 && block.dominator == nullptr) return "nothing before it leads to it";
    if (block.nodes.empty() || !block.nodes.back()->info().ends_block) return "it has no end";
    for (const Block* predecessor : block.predecessors) {
      if (std::ranges::count(predecessor->successors, &block) != 1)
        return fmt::format("b{} does not lead to it once", predecessor->index);
    }
    auto is_forward = [&](const Block* predecessor) { return !block.is_back_edge_from(predecessor); };
    if (!std::ranges::is_partitioned(block.predecessors, is_forward)) return "its back-edges are not last";
    return std::nullopt;
  }

  static Fault check_successors(const Block& block) {
    const Node& end = *block.nodes.back();
    size_t expected = end.info().successors + (end.op == Op::Switch ? end.cases()->size() : 0);
    if (block.successors.size() != expected)
      return fmt::format("it has {} successors, but its end takes {}", block.successors.size(), expected);
    for (const Block* successor : block.successors) {
      if (std::ranges::count(successor->predecessors, &block) != 1)
        return fmt::format("b{} does not list it once as a predecessor", successor->index);
      if (end.op != Op::Goto && (successor->predecessors.size() > 1 || !successor->phis.empty()))
        return fmt::format("only a Goto may lead to b{}, where paths join", successor->index);
    }
    return std::nullopt;
  }

  Fault check_node(Node& node, const Block& block, bool is_among_phis) const {
    bool is_in_place = node.block == &block && !node.is_constant() && is_among_phis == (node.op == Op::Phi) &&
                       node.info().ends_block == (&node == block.nodes.back());
    if (!is_in_place) return "it is out of place";
    if (Fault fault = check_against_table(node)) return fault;
    if (is_among_phis) return std::nullopt;
    for (const Node* input : node.inputs) {
      if (!is_available(*input, block)) return fmt::format("v{} is not available here", input->id);
    }
    Fault fault;
    node.for_each_described_value([&](const Node* value) {
      bool is_virtual = std::ranges::count(node.virtual_cells, value, &VirtualCell::allocation) == 1;
      if (!is_virtual && !is_available(*value, block))
        fault = fmt::format("v{} is not available to its frame state", value->id);
    });
    return fault;
  }

  Graph& graph_;
  std::vector<bool> is_defined_;
};

}  // namespace

std::optional<std::string> find_fault(Graph& graph) { return Verifier(graph).run(); }

}  // namespace weft::jit
