#include "jit/graph/assembler.h"

#include <cstring>

#include "jit/graph/simplify.h"

namespace weft::jit {
namespace {

void connect(Block* from, Block* to) {
  from->successors.push_back(to);
  to->predecessors.push_back(from);
}

void end_with_goto(Graph& graph, Block* from, Block* to) {
  from->nodes.push_back(graph.add(Node{.op = Op::Goto, .block = from}));
  connect(from, to);
}

}  // namespace

void Assembler::start(Block* block) {
  block->index = static_cast<uint32_t>(graph_.blocks.size());
  graph_.blocks.push_back(block);
  current_ = block;
}

Node* Assembler::emit(Node node) {
  WEFT_ASSERT(kind_of(node.payload) == node.info().payload);
  node.type = infer_type(node);
  if (Node* simpler = simplify(graph_, node)) return simpler;
  bool must_exit =
      (node.op == Op::Guard && node.inputs[0]->type == type::kFalse) || (node.op == Op::CheckType && node.type == 0);
  if (must_exit) {
    emit({.op = Op::Exit, .state = node.state, .reason = node.reason});
    node.type = node.op == Op::CheckType ? node.wanted().type : type::kNone;
  }
  node.block = current_;
  node.origin = origin;
  Node* added = graph_.add(std::move(node));
  if (current_ != nullptr) current_->nodes.push_back(added);
  if (added->info().ends_block) current_ = nullptr;
  return added;
}

Node* Assembler::load(Node* container, const Field& field, int64_t offset) {
  if (field.rule != Field::kImmutable || !container->is_constant() || !is_reachable())
    return emit(Op::Load, {container}, FieldAccess{&field, offset});
  uint64_t bits = 0;
  std::memcpy(&bits, std::bit_cast<const char*>(container->bits().value) + field.offset + offset, field.bytes);
  return graph_.constant(field.type, bits);
}

Node* Assembler::load_slot(const Place& place) {
  return emit(Op::LoadSlot, {place.container, place.index ? place.index : integer(0)},
              SlotAccess{place.family, place.offset, place.name});
}

Node* Assembler::store_slot(const Place& place, Node* value) {
  return emit(Op::StoreSlot, {place.container, place.index ? place.index : integer(0), value},
              SlotAccess{place.family, place.offset, place.name});
}

Block* Assembler::fork(Node* condition) {
  if (current_ == nullptr || condition->type == type::kFalse) return nullptr;
  if (condition->type == type::kTrue) return suspend();
  Block* from = current_;
  bool is_negated = condition->op == Op::Not;
  emit(Op::Branch, {is_negated ? condition->inputs[0] : condition});
  Block* if_true = graph_.add_block();
  Block* if_false = graph_.add_block();
  connect(from, is_negated ? if_false : if_true);
  connect(from, is_negated ? if_true : if_false);
  start(if_true);
  start(if_false);
  return if_true;
}

std::vector<Block*> Assembler::fork(Node* integer, Cases cases) {
  Block* from = current_;
  std::vector<Block*> ways(cases.size() + 1);
  emit(Op::Switch, {integer}, graph_.add(std::move(cases)));
  for (Block*& way : ways) {
    connect(from, way = graph_.add_block());
    start(way);
  }
  current_ = nullptr;
  return ways;
}

void Assembler::join(const std::vector<Block*>& loose_ends) {
  current_ = nullptr;
  if (loose_ends.empty()) return;
  Block* block = graph_.add_block();
  for (Block* from : loose_ends) end_with_goto(graph_, from, block);
  start(block);
}

Node* Assembler::phi(std::vector<Node*> inputs) {
  Node node{.op = Op::Phi, .inputs = std::move(inputs), .block = current_};
  node.type = infer_type(node);
  if (Node* simpler = simplify(graph_, node)) return simpler;
  return current_->phis.emplace_back(graph_.add(std::move(node)));
}

Node* Assembler::loop_phi(Node* entry_value) {
  Type type = is_machine(entry_value->type) ? entry_value->type : type::kAny;
  return current_->phis.emplace_back(
      graph_.add(Node{.op = Op::Phi, .type = type, .inputs = {entry_value}, .block = current_}));
}

void Assembler::add_back_edge(Graph& graph, Block* loose_end, Block* header) {
  end_with_goto(graph, loose_end, header);
}

Node* Assembler::if_else(Node* condition, const Arm& if_true, const Arm& if_false) {
  std::vector<Block*> ends;
  std::vector<Node*> values;
  Block* taken = fork(condition);
  for (auto [block, arm] : {std::pair(taken, &if_true), std::pair(suspend(), &if_false)}) {
    if (block == nullptr) continue;
    join({block});
    Node* value = (*arm)();
    if (!is_reachable()) continue;
    ends.push_back(suspend());
    values.push_back(value != nullptr ? value : nil());
  }
  join(ends);
  return is_reachable() ? phi(std::move(values)) : nil();
}

}  // namespace weft::jit
