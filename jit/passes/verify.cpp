// For --verify: the graph's edges agree, and every value dominates its uses.
#include <fmt/core.h>

#include <algorithm>

#include "jit/passes/passes.h"

namespace weft::jit {
namespace {

void check_use(const Graph& graph, const Node& user, const Node& value, bool is_available) {
  if (!is_available) fmt::print(stderr, "{}v{} is not available to v{}\n", print(graph), value.id, user.id);
  WEFT_CHECK(is_available);
}

}  // namespace

void verify(Graph& graph) {
  std::vector<bool> is_defined(graph.node_count());
  auto is_available = [&](const Node* value, const Block* block) {
    return value->is_constant() || (is_defined[value->id] && value->block->dominates(block));
  };
  for (Block* block : graph.blocks) {
    block->find_dominator();
    WEFT_CHECK(graph.blocks[block->index] == block && (block->index == 0 || block->dominator != nullptr));
    for (const Node* phi : block->phis) is_defined[phi->id] = true;
    for (Node* node : block->nodes) {
      WEFT_CHECK(node->block == block && (nature_of(node->op) == Nature::End) == (node == block->nodes.back()));
      for (const Node* input : node->inputs) check_use(graph, *node, *input, is_available(input, block));
      auto check_described = [&](const Node* value) {
        check_use(graph, *node, *value,
                  is_available(value, block) ||
                      std::ranges::count(node->virtual_cells, value, &VirtualCell::allocation) == 1);
      };
      if (node->state != nullptr) node->state->for_each_value(check_described);
      for (const VirtualCell& cell : node->virtual_cells) std::ranges::for_each(cell.fields, check_described);
      is_defined[node->id] = true;
    }
    for (const Block* successor : block->successors)
      WEFT_CHECK(std::ranges::count(successor->predecessors, block) == 1);
  }
  for (const Block* block : graph.blocks) {
    for (const Node* phi : block->phis) {
      WEFT_CHECK(phi->inputs.size() == block->predecessors.size());
      for (size_t i = 0; i < phi->inputs.size(); i++)
        check_use(graph, *phi, *phi->inputs[i], is_available(phi->inputs[i], block->predecessors[i]));
    }
  }
}

}  // namespace weft::jit
