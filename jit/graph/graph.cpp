#include "jit/graph/graph.h"

#include <algorithm>

namespace weft::jit {

void Block::find_dominator() {
  dominator = nullptr;
  for (Block* other : predecessors) {
    if (is_back_edge_from(other)) continue;
    if (dominator == nullptr) dominator = other;
    while (dominator != other) {
      Block*& deeper = dominator->depth > other->depth ? dominator : other;
      deeper = deeper->dominator;
    }
  }
  depth = dominator != nullptr ? dominator->depth + 1 : 0;
}

void Block::remove_predecessor(const Block* predecessor) {
  auto position = std::ranges::find(predecessors, predecessor) - predecessors.begin();
  predecessors.erase(predecessors.begin() + position);
  for (Node* phi : phis) phi->inputs.erase(phi->inputs.begin() + position);
}

Node* Graph::add(Node node) {
  node.id = static_cast<uint32_t>(nodes_.size());
  return &nodes_.emplace_back(std::move(node));
}

Node* Graph::constant(Type type, uint64_t bits) {
  WEFT_ASSERT(std::has_single_bit(type));
  Node*& node = constants_[{type, bits}];
  if (node == nullptr) node = add(Node{.op = Op::Constant, .type = type, .payload = Bits{bits}});
  return node;
}

void Graph::number_blocks() {
  for (uint32_t i = 0; i < blocks.size(); i++) blocks[i]->index = i;
}

void Graph::resolve_replacements() {
  auto resolve = [](Node*& node) { node = resolved(node); };
  for (Block* block : blocks) {
    for (std::vector<Node*>* nodes : {&block->phis, &block->nodes}) {
      std::erase_if(*nodes, [](const Node* node) { return node->replacement != nullptr; });
      for (Node* node : *nodes) {
        std::ranges::for_each(node->inputs, resolve);
        for (VirtualCell& cell : node->virtual_cells) std::ranges::for_each(cell.fields, resolve);
      }
    }
  }
  for (FrameState& state : states) state.for_each_own_value(resolve);
}

}  // namespace weft::jit
