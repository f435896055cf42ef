// Checks the bounds of a counted loop's indices once, before it, for its first turn and its last.
//
// An index that moves with the counter takes consecutive values, so if it is in bounds in those two turns it is in all.
// The loop may `break` before it reaches a bad index, so the new guard is a guess, which is not made again if it fails.
//
// Such a loop ends within an array's length. If it also calls and allocates nothing, it needs no poll.
#include "jit/graph/effects.h"
#include "jit/graph/simplify.h"
#include "jit/passes/counted_loop.h"
#include "jit/passes/passes.h"

namespace weft::jit {
namespace {

class Hoister {
 public:
  Hoister(Graph& graph, const CountedLoop& loop, Node& poll)
      : graph_(graph),
        loop_(loop),
        poll_(poll),
        before_(*loop.header->predecessors[0]),
        first_(loop.counter->inputs[0]),
        all_hold_(graph.constant(Value::boolean(true))) {}

  void run() {
    size_t hoisted = 0;
    for (Block* block = loop_.latch; block != loop_.header->dominator; block = block->dominator)
      hoisted +=
          std::erase_if(block->nodes, [&](const Node* node) { return node->op == Op::Guard && try_to_hoist(*node); });
    if (hoisted == 0) return;
    // Nothing above has wrapped around if the ends are this small.
    for (Node* end : {first_, loop_.limit}) require(emit(Op::Not, {emit(Op::IsInexact, {end})}));
    guard_before_loop();
    if (has_bounded_turns_ && may_go_without_poll()) std::erase(loop_.header->nodes, &poll_);
  }

 private:
  Node* append(Node node) {
    node.block = &before_;
    node.origin = poll_.origin;
    node.type = infer_type(node);
    if (Node* simpler = simplify(graph_, node)) return simpler;
    return *before_.nodes.insert(before_.nodes.end() - 1, graph_.add(std::move(node)));
  }
  Node* emit(Op op, std::vector<Node*> inputs) { return append({.op = op, .inputs = std::move(inputs)}); }
  void require(Node* condition) { all_hold_ = emit(Op::Both, {all_hold_, condition}); }

  bool moves_with_counter(Node* value) const {
    if (unchecked(value) == loop_.counter) return true;
    const std::vector<Node*>& inputs = value->inputs;
    if (value->op != Op::IntAdd && value->op != Op::IntSubtract) return false;
    if (loop_.is_invariant(inputs[1])) return moves_with_counter(inputs[0]);
    return value->op == Op::IntAdd && loop_.is_invariant(inputs[0]) && moves_with_counter(inputs[1]);
  }

  Node* for_counter(Node* counter, Node* value) {
    if (loop_.is_invariant(value)) return value;
    if (unchecked(value) == loop_.counter) return counter;
    return emit(value->op, {for_counter(counter, value->inputs[0]), for_counter(counter, value->inputs[1])});
  }

  bool try_to_hoist(const Node& guard) {
    const Node* test = guard.inputs[0];
    bool is_bound = test->op == Op::UnsignedLess && loop_.is_invariant(test->inputs[1]);
    bool is_overflow = test->op == Op::Not && test->inputs[0]->op == Op::IsInexact;
    if (!is_bound && !is_overflow) return false;
    Node* index = is_bound ? test->inputs[0] : test->inputs[0]->inputs[0];
    if (!moves_with_counter(index)) return false;

    // What comes before the loop's test runs once more than the rest, and at least once.
    bool follows_test = loop_.after_test->dominates(guard.block);
    int64_t beyond_limit = loop_.last_passing + (follows_test ? 0 : loop_.step);
    Node* last = emit(Op::IntAdd, {loop_.limit, graph_.constant(Value::integer(beyond_limit))});
    Node* is_past = loop_.step > 0 ? emit(Op::IntLess, {last, first_}) : emit(Op::IntLess, {first_, last});
    if (!follows_test) last = emit(Op::Select, {is_past, first_, last});

    Node *low = for_counter(first_, index), *high = for_counter(last, index);
    if (loop_.step < 0) std::swap(low, high);
    auto is_exact = [&](Node* integer) { return emit(Op::Not, {emit(Op::IsInexact, {integer})}); };
    Node* holds = is_bound ? emit(Op::Both, {emit(Op::UnsignedLess, {high, test->inputs[1]}),
                                             emit(Op::Not, {emit(Op::UnsignedLess, {high, low})})})
                           : emit(Op::Both, {is_exact(low), is_exact(high)});
    require(follows_test ? emit(Op::Either, {is_past, holds}) : holds);
    has_bounded_turns_ |= is_bound;
    return true;
  }

  // It exits to the top of the loop, as the poll would in the first turn.
  void guard_before_loop() {
    Node guard{.op = Op::Guard,
               .inputs = {all_hold_},
               .state = graph_.add(*poll_.state),
               .reason = {ExitReason::kGuess},
               .virtual_cells = poll_.virtual_cells};
    auto on_entry = [&](Node*& value) {
      if (value->op == Op::Phi && value->block == loop_.header) value = value->inputs[0];
    };
    guard.state->for_each_own_value(on_entry);
    for (VirtualCell& cell : guard.virtual_cells) std::ranges::for_each(cell.fields, on_entry);
    append(std::move(guard));
  }

  bool may_go_without_poll() const {
    if (graph_.fuel != nullptr || graph_.estimates_work || poll_.poll_kind().charges_turns) return false;
    for (size_t i = loop_.header->index; i <= loop_.latch->index; i++) {
      for (const Node* node : graph_.blocks[i]->nodes) {
        Effects effects = effects_of(*node);
        bool may_be_long = node->op == Op::CallHelper && !effects.is_pure();
        if (node != &poll_ && (effects.may_collect || effects.allocates || may_be_long)) return false;
      }
    }
    return true;
  }

  Graph& graph_;
  const CountedLoop& loop_;
  Node& poll_;
  Block& before_;
  Node* const first_;
  Node* all_hold_;
  bool has_bounded_turns_ = false;
};

}  // namespace

void hoist_checks(Graph& graph) {
  if (!graph.may_hoist_checks) return;
  for (Block* block : graph.blocks) block->find_dominator();
  for (Block* block : graph.blocks) {
    std::optional<CountedLoop> loop = CountedLoop::at(*block);
    if (loop && block->nodes[0]->op == Op::Poll) Hoister(graph, *loop, *block->nodes[0]).run();
  }
}

}  // namespace weft::jit
