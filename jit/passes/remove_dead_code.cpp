// Removes the nodes that no effect and no frame state needs.
#include "jit/graph/effects.h"
#include "jit/passes/passes.h"

namespace weft::jit {

void remove_dead_code(Graph& graph) {
  std::vector<bool> is_live(graph.node_count());
  std::vector<Node*> pending;
  auto mark = [&](Node* node) {
    if (!is_live[node->id]) pending.push_back(node);
    is_live[node->id] = true;
  };
  for (Block* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (!effects_of(*node).is_removable()) mark(node);
    }
  }
  while (!pending.empty()) {
    Node* node = pending.back();
    pending.pop_back();
    node->for_each_use(mark);
  }
  for (Block* block : graph.blocks) {
    for (std::vector<Node*>* nodes : {&block->phis, &block->nodes}) {
      std::erase_if(*nodes, [&](const Node* node) { return !is_live[node->id]; });
    }
  }
}

}  // namespace weft::jit
