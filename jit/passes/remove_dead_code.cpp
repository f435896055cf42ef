// Removes the nodes that no effect and no frame state needs.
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
      bool is_proved = node->op == Op::CheckType && node->state == nullptr;
      if (nature_of(node->op) >= Nature::Effect && !is_proved) mark(node);
    }
  }
  while (!pending.empty()) {
    Node* node = pending.back();
    pending.pop_back();
    for (Node* input : node->inputs) mark(input);
    if (node->state != nullptr) node->state->for_each_value(mark);
    for (const VirtualCell& cell : node->virtual_cells) {
      for (Node* field : cell.fields) mark(field);
    }
  }
  for (Block* block : graph.blocks) {
    for (std::vector<Node*>* nodes : {&block->phis, &block->nodes}) {
      std::erase_if(*nodes, [&](const Node* node) { return !is_live[node->id]; });
    }
  }
}

}  // namespace weft::jit
