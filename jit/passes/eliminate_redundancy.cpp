// One forward walk that removes repeated computations, checks and loads, and the branches that it can decide.
//
// What is known of values holds wherever the block that learnt it dominates. What is known of memory flows along edges;
// at a loop's header, whatever the loop may write is forgotten.
#include <algorithm>
#include <unordered_map>

#include "jit/graph/effects.h"
#include "jit/graph/simplify.h"
#include "jit/passes/passes.h"

namespace weft::jit {
namespace {

class Memory {
 public:
  Node* find(const Place& place) const {
    auto fact = std::ranges::find(facts_, place, &Fact::place);
    return fact != facts_.end() ? fact->value : nullptr;
  }
  void remember(const Place& place, Node* value) {
    constexpr size_t kMaxFacts = 128;
    if (facts_.size() == kMaxFacts) facts_.erase(facts_.begin());
    facts_.push_back({place, unchecked(value)});
  }
  void learn_value(const Node* value, Node* constant) {
    for (Fact& fact : facts_) {
      if (fact.value == value) fact.value = constant;
    }
  }
  void forget_writes(const Effects& effects) {
    if (effects.may_collect) young.clear();
    if (effects.writes.is_empty()) return;
    std::erase_if(facts_, [&](const Fact& fact) { return effects.writes.overlaps(fact.place); });
  }
  void intersect(const Memory& other) {
    std::erase_if(facts_, [&](const Fact& fact) { return other.find(fact.place) != fact.value; });
    std::erase_if(young, [&](const Node* cell) { return std::ranges::count(other.young, cell) == 0; });
  }

  std::vector<const Node*> young;  // Allocated or logged since the last possible collection.

 private:
  struct Fact {
    Place place;
    Node* value;
  };

  std::vector<Fact> facts_;
};

struct ByValue {
  size_t operator()(const Node* node) const {
    size_t hash = static_cast<size_t>(node->op);
    if (const auto* slot = std::get_if<StackSlot>(&node->payload)) hash += static_cast<size_t>(slot->index) * 31;
    for (Node* input : node->inputs) hash = hash * 1000003 + unchecked(input)->id;
    return hash;
  }
  bool operator()(const Node* first, const Node* second) const {
    return first->op == second->op && first->payload == second->payload &&
           std::ranges::equal(first->inputs, second->inputs, {}, unchecked, unchecked);
  }
};

// Elements and an annex may be large, and are then logged slot by slot. Other numbers than wide ones are never logged,
// and an object that holds only those should not be.
bool should_log_whole(const Node& store) {
  if (store.op == Op::Store) return store.field_access().field->rule == Field::kCounted;
  if (store.op != Op::StoreSlot || store.inputs[0]->is(type::kPointer)) return false;
  const Node& value = *store.inputs.back();
  return value.may_be(type::kCell) || (value.is(type::kNil | type::kNullish) && (store.old_type & type::kCell) != 0);
}

class Eliminator {
 public:
  explicit Eliminator(Graph& graph) : graph_(graph), at_end_(graph.blocks.size()), types_(graph.node_count()) {}

  void run() {
    std::vector<Block*> kept;
    for (Block* block : graph_.blocks) {
      block_ = block;
      block->find_dominator();
      if (block->index != 0 && block->dominator == nullptr) {
        cut_successors();
        continue;
      }
      enter_block();
      visit_nodes();
      at_end_[block->index] = memory_;
      kept.push_back(block);
    }
    graph_.blocks = std::move(kept);
    graph_.number_blocks();
    graph_.resolve_replacements();
  }

 private:
  // From `block` on, a value has this type; `check` is a node that says so, if there is one.
  struct TypeFact {
    const Block* block;
    Type type;
    Node* check;
  };

  std::vector<TypeFact>& facts_about(Node* value) {
    uint32_t id = unchecked(value)->id;
    if (id >= types_.size()) types_.resize(id + 1);
    return types_[id];
  }

  Type known_type(Node* value) {
    Type known = value->type;
    for (const TypeFact& fact : facts_about(value)) {
      if (fact.block->dominates(block_)) known &= fact.type;
    }
    return known;
  }

  bool is_checked_number(Node* value) {
    auto is_guard = [&](const TypeFact& fact) {
      return fact.check != nullptr && fact.check->state != nullptr && fact.check->is(type::kNumber) &&
             fact.block->dominates(block_);
    };
    return value->op == Op::LoadSlot && std::ranges::any_of(facts_about(value), is_guard);
  }

  // The node for this value that says most about it.
  Node* best(Node* value, const Block* block) {
    value = resolved(value);
    if (value->is_constant()) return value;
    for (const TypeFact& fact : facts_about(value)) {
      if (!fact.block->dominates(block)) continue;
      if (value->is(type::kBoolean) && (fact.type == type::kTrue || fact.type == type::kFalse)) {
        return graph_.constant(Value::boolean(fact.type == type::kTrue));
      }
      if (fact.check != nullptr && fact.check->is(value->type)) value = fact.check;
    }
    return value;
  }

  void assume(Node* condition, bool truth) {
    if (condition->is_constant()) return;
    facts_about(condition).push_back({block_, truth ? type::kTrue : type::kFalse, nullptr});
    const std::vector<Node*>& inputs = condition->inputs;
    if (condition->op == Op::Not) assume(inputs[0], !truth);
    if (condition->op == (truth ? Op::Both : Op::Either)) {
      for (Node* input : inputs) assume(input, truth);
    }
    if (condition->op == Op::HasType) {
      Type tested = condition->wanted().type;
      facts_about(inputs[0]).push_back({block_, truth ? tested : ~tested, nullptr});
    }
    if (condition->op == Op::Identical && truth && inputs[1]->is_constant())
      memory_.learn_value(unchecked(inputs[0]), inputs[1]);
  }

  void enter_block() {
    if (block_->index == 0) return;
    const std::vector<Block*>& predecessors = block_->predecessors;
    memory_ = at_end_[predecessors[0]->index];
    for (size_t i = 0; i < predecessors.size() && !block_->is_back_edge_from(predecessors[i]); i++) {
      if (i > 0) memory_.intersect(at_end_[predecessors[i]->index]);
      for (Node* phi : block_->phis) phi->inputs[i] = best(phi->inputs[i], predecessors[i]);
    }
    if (const Node* end = predecessors[0]->nodes.back(); end->op == Op::Branch) {
      assume(end->inputs[0], predecessors[0]->successors[0] == block_);
    }
    if (block_->is_loop_header()) {
      for (uint32_t i = block_->index; i <= predecessors.back()->index; i++) {
        for (const Node* node : graph_.blocks[i]->nodes) memory_.forget_writes(effects_of(*node));
      }
    }
    for (Node* phi : block_->phis) {
      if (!block_->is_loop_header()) phi->type = infer_type(*phi);
      phi->replacement = simplify(graph_, *phi);
      if (phi->replacement == nullptr && block_->is_loop_header()) phi->replacement = earlier_twin_of(*phi);
    }
  }

  // A loop may keep one value in two registers, as Lua's `for` does.
  Node* earlier_twin_of(const Node& phi) const {
    for (Node* other : block_->phis) {
      if (other == &phi) break;
      if (other->replacement == nullptr && other->type == phi.type && other->inputs == phi.inputs) return other;
    }
    return nullptr;
  }

  void cut_successors() {
    for (Block* successor : std::exchange(block_->successors, {})) successor->remove_predecessor(block_);
  }

  void visit_nodes() {
    std::vector<Node*>& nodes = block_->nodes;
    for (size_t i = 0; i < nodes.size(); i++) {
      Node& node = *nodes[i];
      for (Node*& input : node.inputs) input = best(input, block_);
      node.type = infer_type(node);
      if (must_exit(node)) {
        nodes[i] = graph_.add(Node{.op = Op::Exit,
                                   .state = node.state,
                                   .reason = node.reason,
                                   .virtual_cells = node.virtual_cells,
                                   .block = block_});
        nodes.resize(i + 1);
        return cut_successors();
      }
      node.replacement = simplify(graph_, node);
      if (node.replacement == nullptr) node.replacement = visit(node);
    }
  }

  bool must_exit(Node& node) {
    if (node.op == Op::Guard) return node.inputs[0]->type == type::kFalse;
    return node.op == Op::CheckType && node.state != nullptr && (known_type(node.inputs[0]) & node.wanted().type) == 0;
  }

  // Returns what replaces the node, if anything does.
  Node* visit(Node& node) {
    switch (node.op) {
      case Op::Guard: assume(node.inputs[0], true); return nullptr;
      case Op::CheckType: visit_check(node); return nullptr;
      case Op::Branch:
      case Op::Switch: visit_choice(node); return nullptr;
      case Op::Goto: visit_back_edge(); return nullptr;
      case Op::HasType: {
        Type known = known_type(node.inputs[0]);
        bool holds = is_subset(known, node.wanted().type);
        if (holds || (known & node.wanted().type) == 0) return graph_.constant(Value::boolean(holds));
        break;
      }
      default: break;
    }
    Effects effects = effects_of(node);
    return effects.is_pure() ? find_equal(node) : visit_memory(node, effects);
  }

  bool always_leads_here(const Block* earlier) const {
    const Block* block = block_;
    while (block != earlier && block->predecessors.size() == 1 && block->predecessors[0]->successors.size() == 1)
      block = block->predecessors[0];
    return block == earlier;
  }

  // A loaded value is checked for nil, and then for the type that its user wants. The first check can do both.
  bool merges_into_earlier(const Node& check) {
    Node& earlier = *check.inputs[0];
    auto is_plain = [](const Node& node) { return node.state != nullptr && node.reason == ExitReason{}; };
    if (earlier.op != Op::CheckType || !is_plain(earlier) || !is_plain(check) || !always_leads_here(earlier.block))
      return false;
    earlier.payload = Wanted{earlier.wanted().type & check.wanted().type};
    earlier.type = infer_type(earlier);
    return true;
  }

  void visit_check(Node& check) {
    if (is_subset(known_type(check.inputs[0]), check.wanted().type) || merges_into_earlier(check)) {
      check.state = nullptr;
      check.virtual_cells.clear();
    }
    facts_about(&check).push_back({block_, check.type, &check});
  }

  // A Branch or a Switch on a constant becomes a Goto.
  void visit_choice(Node& choice) {
    const Node& subject = *choice.inputs[0];
    if (!subject.is_constant()) return;
    ptrdiff_t position = subject.type == type::kTrue ? 0 : 1;
    if (choice.op == Op::Switch)
      position = std::ranges::find(*choice.cases(), subject.integer()) - choice.cases()->begin();
    Block* taken = block_->successors[position];
    std::erase(block_->successors, taken);
    cut_successors();
    block_->successors = {taken};
    choice.op = Op::Goto;
    choice.inputs.clear();
    choice.payload = {};
  }

  void visit_back_edge() {
    Block& header = *block_->successors[0];
    if (!header.is_back_edge_from(block_)) return;
    auto position = std::ranges::find(header.predecessors, block_) - header.predecessors.begin();
    for (Node* phi : header.phis) phi->inputs[position] = best(phi->inputs[position], block_);
  }

  Node* find_equal(Node& node) {
    std::vector<Node*>& equals = values_[&node];
    for (Node* earlier : equals) {
      // An earlier Select may have a wider type, if its inputs had not been checked yet.
      if (earlier->block->dominates(block_) && earlier->is(node.type)) return earlier;
    }
    equals.push_back(&node);
    return nullptr;
  }

  Node* visit_memory(Node& node, const Effects& effects) {
    if (const Place* read = effects.reads.exact_place()) return visit_load(node, *read);
    if (const Place* written = effects.writes.exact_place()) return visit_store(node, *written);
    if (node.is_allocation()) remember_allocation(node);
    memory_.forget_writes(effects);
    return nullptr;
  }

  Node* visit_load(Node& load, const Place& place) {
    Node* known = memory_.find(place);
    if (known == nullptr) memory_.remember(place, &load);
    return known;
  }

  Node* visit_store(Node& store, const Place& place) {
    Node* value = store.inputs.back();
    Node* known = memory_.find(place);
    if (known == unchecked(value)) return known;
    if (known != nullptr) store.old_type &= known_type(known);
    store.overwrites_checked_number = known != nullptr && is_checked_number(known);
    store.is_young = std::ranges::count(memory_.young, place.container) != 0;
    store.logs_whole = !store.is_young && should_log_whole(store);
    if (store.logs_whole) memory_.young.push_back(place.container);
    memory_.forget_writes(effects_of(store));  // With its old type known, it may write less.
    memory_.remember(place, value);
    return nullptr;
  }

  void remember_allocation(Node& node) {
    memory_.young.push_back(&node);
    Node* zero = graph_.constant(Value::integer(0));
    if (node.op == Op::NewObject) {
      memory_.remember({&field::kShape, &node}, graph_.constant(Value::pointer(node.object_layout().shape)));
    } else if (node.op == Op::NewBox) {
      memory_.remember({&family::kBoxes, &node, zero, offsetof(Box, slot)}, node.inputs[0]);
      memory_.remember({&field::kBoxState, &node}, zero);
    }
  }

  Graph& graph_;
  Block* block_ = nullptr;
  Memory memory_;
  std::vector<Memory> at_end_;
  std::vector<std::vector<TypeFact>> types_;
  std::unordered_map<const Node*, std::vector<Node*>, ByValue, ByValue> values_;
};

}  // namespace

void eliminate_redundancy(Graph& graph) { Eliminator(graph).run(); }

}  // namespace weft::jit
