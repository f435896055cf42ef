// Finds the range of each integer, and removes the tests of overflow and of bounds that those settle.
//
// It is one forward walk. A test that has passed narrows its operands wherever its block dominates. The pass relies on
// how checks are lowered, so no pass that forwards loads may follow it.
#include "jit/graph/simplify.h"
#include "jit/passes/counted_loop.h"
#include "jit/passes/passes.h"
#include "jit/passes/ranges.h"

namespace weft::jit {
namespace {

constexpr Range kFitsInSlot = Range::of_bits(64 - packing::kCodeBits);

class RangeFinder {
 public:
  explicit RangeFinder(Graph& graph)
      : graph_(graph),
        script_integers_(graph.has_only_exact_integers ? kExactIntegers : Range{}),
        facts_(graph.node_count()) {}

  void run() {
    for (Block* block : graph_.blocks) block->find_dominator();
    for (Block* block : graph_.blocks) {
      block_ = block;
      enter_block();
      for (Node* node : block->nodes) visit(*node);
    }
    graph_.resolve_replacements();
  }

 private:
  // From `block` on, the value is in the range if it is an integer.
  struct Fact {
    const Block* block;
    Range range;
  };

  Range range_in(const Block* block, Node* value) const {
    value = unchecked(resolved(value));
    if (value->is_constant()) return range_of_result(*value, nullptr);
    Range range = value->type == type::kInt32 ? Range::of_bits(32) : Range{};
    for (const Fact& fact : facts_[value->id])
      if (fact.block->dominates(block)) range = range & fact.range;
    return range;
  }
  Range range_of(Node* value) const { return range_in(block_, value); }

  // A range that leaves no value is on a path that never runs, and is not worth the care that it would need.
  void learn(Node* value, Range range) {
    Range known = range_of(value);
    range = range & known;
    if (!value->is_constant() && range.low <= range.high && !known.is_within(range))
      facts_[unchecked(value)->id].push_back({block_, range});
  }

  void learn_order(Node* lesser, Node* greater, int64_t gap) {
    Range below = range_of(lesser), above = range_of(greater);
    if (above.high == INT64_MIN || below.low == INT64_MAX) return;
    learn(lesser, {INT64_MIN, above.high - gap});
    learn(greater, {below.low + gap, INT64_MAX});
  }

  void assume(const Node& condition, bool truth) {
    const std::vector<Node*>& inputs = condition.inputs;
    if (condition.op == Op::Not) assume(*inputs[0], !truth);
    if (condition.op == (truth ? Op::Both : Op::Either)) {
      for (const Node* input : inputs) assume(*input, truth);
    }
    if (condition.op == Op::IntLess || condition.op == Op::IntLessEqual)
      learn_order(inputs[!truth], inputs[truth], (condition.op == Op::IntLess) == truth ? 1 : 0);
    if (condition.op == Op::UnsignedLess && truth && range_of(inputs[1]).low >= 0)
      learn(inputs[0], {0, range_of(inputs[1]).high - 1});
    if (condition.op == Op::IsInexact && !truth) learn(inputs[0], kExactIntegers);
  }

  // Of a value that the walk has yet to reach, from its last few operations.
  Range guess_ahead(Node* value, int depth) const {
    if (value->is_constant() || value->block->index < block_->index) return range_of(value);
    return range_of_result(*value,
                           [&](size_t i) { return depth > 0 ? guess_ahead(value->inputs[i], depth - 1) : Range{}; });
  }

  // A loop carries only a script's own values, whose arithmetic cannot wrap around where all integers are exact.
  Range range_around_loop(Node& phi, const std::optional<CountedLoop>& counted) const {
    constexpr int kDepth = 3;
    Range first = range_of(phi.inputs[0]), range = first;
    if (counted && counted->counter == &phi && counted->stops_at_limit) {
      Range limit = range_of(counted->limit);
      return counted->step > 0 ? Range{first.low, std::max(first.high, limit.high)}
                               : Range{std::min(first.low, limit.low), first.high};
    }
    for (Node* input : std::span(phi.inputs).subspan(1)) {
      std::optional<int64_t> step = graph_.has_only_exact_integers ? distance_from(phi, input) : std::nullopt;
      if (!step) range = range | guess_ahead(input, kDepth);
      if (step && *step > 0) range.high = INT64_MAX;
      if (step && *step < 0) range.low = INT64_MIN;
    }
    return range & script_integers_;
  }

  void enter_block() {
    if (block_->index == 0) return;
    const Block& before = *block_->predecessors[0];
    if (const Node* end = before.nodes.back(); end->op == Op::Branch)
      assume(*end->inputs[0], before.successors[0] == block_);
    std::optional<CountedLoop> counted = CountedLoop::at(*block_);
    for (Node* phi : block_->phis) {
      if (phi->type != type::kInteger && phi->type != type::kInt32) continue;
      Range range = range_in(&before, phi->inputs[0]);
      if (block_->is_loop_header()) {
        range = range_around_loop(*phi, counted);
      } else {
        for (size_t i = 1; i < phi->inputs.size(); i++)
          range = range | range_in(block_->predecessors[i], phi->inputs[i]);
      }
      settle(*phi, range);
    }
  }

  void settle(Node& node, Range range) {
    learn(&node, range);
    node.fits_in_slot = node.type == type::kInteger && range_of(&node).is_within(kFitsInSlot);
  }

  // The first check for a number that a slot held exits at a wide one: see Lowering::lower_packed_check.
  bool rules_out_wide(const Node& check) const {
    Node* input = check.inputs[0];
    return check.state != nullptr && !graph_.takes_wide_integers && unchecked(input)->op == Op::LoadSlot &&
           input->may_be(~type::kNumber) && input->may_be(type::kInteger);
  }

  void visit(Node& node) {
    bool has_new_input = false;
    for (Node*& input : node.inputs) {
      has_new_input |= input->replacement != nullptr;
      input = resolved(input);
    }
    auto input = [&](size_t index) { return range_of(node.inputs[index]); };
    if (std::optional<bool> answer = answer_of_test(node, input)) {
      node.replacement = graph_.constant(Value::boolean(*answer));
    } else if (has_new_input && (node.op == Op::Guard || node.is(type::kBoolean))) {
      node.replacement = simplify(graph_, node);
    }
    if (node.replacement != nullptr) return;
    if (node.op == Op::Guard) assume(*node.inputs[0], true);
    if (node.op == Op::CheckType && node.is(type::kNumber)) {
      settle(node, rules_out_wide(node) ? kFitsInSlot : script_integers_);
    } else if (node.type == type::kInteger || node.type == type::kInt32) {
      settle(node, range_of_result(node, input));
    }
  }

  Graph& graph_;
  const Range script_integers_;
  std::vector<std::vector<Fact>> facts_;  // By node.
  Block* block_ = nullptr;
};

}  // namespace

void use_ranges(Graph& graph) { RangeFinder(graph).run(); }

}  // namespace weft::jit
