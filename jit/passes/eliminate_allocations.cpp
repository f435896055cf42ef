// Escape analysis. An object, array, box or closure that is only read, written and named in frame states is never
// allocated: its fields become SSA values, and each frame state that names it says what it would hold.
//
// To be stored in another cell counts as escaping. If that cell is eliminated, the next round sees so. A table and its
// elements go together or not at all, since nothing else would keep those alive.
#include <algorithm>

#include "jit/graph/effects.h"
#include "jit/graph/simplify.h"
#include "jit/passes/passes.h"

namespace weft::jit {
namespace {

constexpr size_t kShapeField = 0, kFirstSlotField = 1, kLengthField = 1;
constexpr size_t kBoxValueField = 0, kBoxStateField = 1;
constexpr size_t kBorderHintField = 0, kFirstElementField = 1;

bool is_new_array(const Node& node) { return node.op == Op::NewCell && node.cell_layout().kind == CellKind::Array; }

bool stores_first_elements(const Node& node) {
  return node.op == Op::Store && node.field_access().field == &field::kElements &&
         (node.inputs[0]->op == Op::NewObject || is_new_array(*node.inputs[0])) && node.inputs[0]->block == node.block;
}

bool gives_fresh_elements(const Node& node) {
  return stores_first_elements(node) && node.inputs[1]->op == Op::NewSlotArray;
}

bool gives_no_elements(const Node& node) {
  return stores_first_elements(node) && node.inputs[1]->is_constant() &&
         node.inputs[1]->constant().as_pointer() == Annex::empty();
}

std::optional<size_t> field_of_array(const Node& access) {
  if (access.op != Op::Load && access.op != Op::Store) return std::nullopt;
  const Field& field = *access.field_access().field;
  if (&field == &field::kShape) return kShapeField;
  return field.offset == sizeof(Object) ? std::optional(kLengthField) : std::nullopt;
}

std::optional<size_t> field_of_elements(const Place& place) {
  if (place.family == &field::kBorderHint) return kBorderHintField;
  if (place.family != &family::kElements || !place.index->is_constant()) return std::nullopt;
  uint64_t index = place.index->bits().value;
  return index < place.container->capacity().slots ? std::optional(kFirstElementField + index) : std::nullopt;
}

std::optional<size_t> field_of_box(const Place& place) {
  if (place.family == &field::kBoxState) return kBoxStateField;
  return place.family == &family::kBoxes ? std::optional(kBoxValueField) : std::nullopt;
}

std::optional<size_t> field_of_object(const Place& place) {
  if (place.family == &field::kShape) return kShapeField;
  if (place.family != &family::kProperties || !place.index->is_constant()) return std::nullopt;
  size_t slot = (place.offset - sizeof(Object)) / sizeof(Slot) + place.index->bits().value;
  return slot < place.container->object_layout().inline_capacity ? std::optional(kFirstSlotField + slot) : std::nullopt;
}

// Which field of an allocation a load or a store is about, if it is one that a frame state can describe.
std::optional<size_t> field_of(const Node& access) {
  if (access.inputs.empty() || !access.inputs[0]->is_allocation()) return std::nullopt;
  Effects effects = effects_of(access);
  const Place* place = effects.writes.is_empty() ? effects.reads.exact_place() : effects.writes.exact_place();
  if (place == nullptr) return std::nullopt;
  switch (place->container->op) {
    case Op::NewSlotArray: return field_of_elements(*place);
    case Op::NewBox: return field_of_box(*place);
    case Op::NewObject: return field_of_object(*place);
    default: return is_new_array(*place->container) ? field_of_array(access) : std::nullopt;
  }
}

bool is_store(const Node& access) { return !effects_of(access).writes.is_empty(); }

class AllocationEliminator {
 public:
  explicit AllocationEliminator(Graph& graph) : graph_(graph), at_end_(graph.blocks.size()) {}

  void run() {
    find_candidates();
    if (first_field_.empty()) return;
    for (Block* block : graph_.blocks) {
      enter_block(*block);
      std::erase_if(block->nodes, [&](Node* node) { return visit(*node); });
      at_end_[block->index] = fields_;
    }
    for (auto [phi, field] : loop_phis_) {
      for (const Block* predecessor : std::span(phi->block->predecessors).subspan(1)) {
        phi->inputs.push_back(at_end_[predecessor->index][field]);
      }
    }
    for (auto [allocation, first] : first_field_) {
      allocation->inputs.clear();
      allocation->block = nullptr;
    }
    graph_.resolve_replacements();
    find_least_types(new_phis_);
  }

 private:
  std::vector<Node*> initial_fields(const Node& allocation) {
    if (allocation.op == Op::NewClosure) return allocation.inputs;
    if (allocation.op == Op::NewBox) return {allocation.inputs[0], graph_.constant(Value::integer(Box::kFresh))};
    if (is_new_array(allocation)) return {graph_.constant(Value::pointer(nullptr)), graph_.constant(Value::integer(0))};
    if (allocation.op == Op::NewSlotArray) {
      std::vector<Node*> fields(kFirstElementField + allocation.capacity().slots, graph_.constant(Value::nil()));
      fields[kBorderHintField] = graph_.constant(Value::integer(0));
      return fields;
    }
    std::vector<Node*> fields(kFirstSlotField + allocation.object_layout().inline_capacity,
                              graph_.constant(Value::nil()));
    fields[kShapeField] = graph_.constant(Value::pointer(allocation.object_layout().shape));
    return fields;
  }

  void find_candidates() {
    std::vector<bool> escapes(graph_.node_count());
    for (const Block* block : graph_.blocks) {
      for (const std::vector<Node*>* nodes : {&block->phis, &block->nodes}) {
        for (const Node* node : *nodes) {
          if (gives_no_elements(*node) && !elements_.contains(node->inputs[0])) continue;
          if (gives_fresh_elements(*node) && elements_.emplace(node->inputs[0], node->inputs[1]).second) continue;
          for (const Node* input : std::span(node->inputs).subspan(field_of(*node) ? 1 : 0)) escapes[input->id] = true;
        }
      }
    }
    for (const Block* block : graph_.blocks) {
      for (Node* node : block->nodes) {
        bool can_describe = node->op == Op::NewCell ? is_new_array(*node) : node->op != Op::NewSlotArray;
        if (!node->is_allocation() || !can_describe || escapes[node->id]) continue;
        auto elements = elements_.find(node);
        if (elements != elements_.end() && escapes[elements->second->id]) continue;
        add_candidate(node);
        if (elements != elements_.end()) add_candidate(elements->second);
      }
    }
  }

  void add_candidate(Node* allocation) {
    first_field_[allocation] = fields_.size();
    fields_.resize(fields_.size() + initial_fields(*allocation).size());
  }

  std::optional<size_t> accessed_field(const Node& node) const {
    std::optional<size_t> field = field_of(node);
    auto first = field ? first_field_.find(node.inputs[0]) : first_field_.end();
    return field && first != first_field_.end() ? std::optional(first->second + *field) : std::nullopt;
  }

  Node* add_phi(Block& block, std::vector<Node*> inputs) {
    Node* phi = graph_.add(Node{.op = Op::Phi, .inputs = std::move(inputs), .block = &block});
    new_phis_.push_back(phi);
    return block.phis.emplace_back(phi);
  }

  void enter_loop(Block& header) {
    for (uint32_t i = header.index; i <= header.predecessors.back()->index; i++) {
      for (Node* node : graph_.blocks[i]->nodes) {
        if (first_field_.contains(node))
          (*std::ranges::find(header.nodes, Op::Poll, &Node::op))->payload = PollKind{.charges_turns = true};
        std::optional<size_t> field = accessed_field(*node);
        if (!field || !is_store(*node) || fields_[*field] == nullptr || fields_[*field]->block == &header) continue;
        fields_[*field] = add_phi(header, {fields_[*field]});
        loop_phis_.emplace_back(fields_[*field], *field);
      }
    }
  }

  // A field is null wherever its allocation does not dominate.
  void enter_block(Block& block) {
    if (block.index == 0) return;
    fields_ = at_end_[block.predecessors[0]->index];
    if (block.is_loop_header()) return enter_loop(block);
    for (size_t field = 0; block.predecessors.size() > 1 && field < fields_.size(); field++) {
      if (fields_[field] == nullptr) continue;
      std::vector<Node*> values;
      for (const Block* predecessor : block.predecessors) values.push_back(at_end_[predecessor->index][field]);
      if (std::ranges::count(values, nullptr) != 0) {
        fields_[field] = nullptr;
      } else if (std::ranges::count(values, values[0]) != std::ssize(values)) {
        fields_[field] = add_phi(block, std::move(values));
      }
    }
  }

  void describe(Node& node, Node* value) {
    auto first = first_field_.find(value);
    if (first == first_field_.end() || std::ranges::count(node.virtual_cells, value, &VirtualCell::allocation) != 0)
      return;
    size_t count = value->op == Op::NewBox ? 1 : initial_fields(*value).size();
    if (auto elements = elements_.find(value); elements != elements_.end())
      count += initial_fields(*elements->second).size();
    auto begin = fields_.begin() + static_cast<ptrdiff_t>(first->second);
    node.virtual_cells.push_back({value, {begin, begin + static_cast<ptrdiff_t>(count)}});
  }

  // Whether the node goes.
  bool visit(Node& node) {
    if (auto first = first_field_.find(&node); first != first_field_.end()) {
      std::ranges::copy(initial_fields(node), fields_.begin() + static_cast<ptrdiff_t>(first->second));
      return true;
    }
    if (stores_first_elements(node) && first_field_.contains(node.inputs[0])) return true;
    if (std::optional<size_t> field = accessed_field(node)) {
      if (is_store(node)) {
        fields_[*field] = node.inputs.back();
      } else {
        node.replacement = fields_[*field];
      }
      return true;
    }
    if (node.state == nullptr) return false;
    for (size_t i = 0, earlier = node.virtual_cells.size(); i < earlier; i++) {
      for (Node* field : std::vector(node.virtual_cells[i].fields)) describe(node, field);
    }
    node.state->for_each_value([&](Node* value) { describe(node, value); });
    return false;
  }

  Graph& graph_;
  std::map<Node*, size_t> first_field_;  // Where each candidate's fields begin.
  std::map<Node*, Node*> elements_;      // Of a table. Their fields follow its own.
  std::vector<Node*> fields_;
  std::vector<std::vector<Node*>> at_end_;
  std::vector<Node*> new_phis_;
  std::vector<std::pair<Node*, size_t>> loop_phis_;  // Each with its field.
};

}  // namespace

void eliminate_allocations(Graph& graph) { AllocationEliminator(graph).run(); }

}  // namespace weft::jit
