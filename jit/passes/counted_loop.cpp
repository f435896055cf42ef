#include "jit/passes/counted_loop.h"

#include "jit/graph/effects.h"

namespace weft::jit {
namespace {

// Fills in the rest of the loop, if the condition for staying in it is a test of a counter.
bool read_test(CountedLoop& loop, const Node* condition, bool stays_if) {
  for (; condition->op == Op::Not; condition = condition->inputs[0]) stays_if = !stays_if;
  if (condition->op != Op::IntLess && condition->op != Op::IntLessEqual) return false;
  Node *lesser = condition->inputs[!stays_if], *greater = condition->inputs[stays_if];
  bool is_strict = (condition->op == Op::IntLess) == stays_if;
  for (Node* phi : loop.header->phis) {
    int64_t step = phi->type == type::kInteger ? distance_from(*phi, phi->inputs[1]).value_or(0) : 0;
    if (step != 1 && step != -1) continue;
    std::optional<int64_t> lead = distance_from(*phi, step > 0 ? lesser : greater);
    loop.limit = step > 0 ? greater : lesser;
    if (!lead || !loop.is_invariant(loop.limit)) continue;
    loop.counter = phi;
    loop.step = step;
    loop.last_passing = (is_strict ? -step : 0) - *lead;
    loop.stops_at_limit = is_strict && *lead == 0;
    return true;
  }
  return false;
}

}  // namespace

std::optional<int64_t> distance_from(const Node& origin, Node* value) {
  constexpr int64_t kFarthest = 1 << 20;
  int64_t distance = 0;
  for (value = unchecked(value); value != &origin; value = unchecked(value->inputs[0])) {
    if ((value->op != Op::IntAdd && value->op != Op::IntSubtract) || !value->inputs[1]->is_constant()) return {};
    int64_t addend = value->inputs[1]->integer();
    if (addend < -kFarthest || addend > kFarthest) return {};
    distance += value->op == Op::IntAdd ? addend : -addend;
  }
  return distance;
}

std::optional<CountedLoop> CountedLoop::at(Block& header) {
  if (!header.is_loop_header() || header.predecessors.size() != 2) return std::nullopt;
  CountedLoop loop{.header = &header, .latch = header.predecessors[1]};
  for (Block* block = loop.latch; block != &header; block = block->dominator) {
    const Block& before = *block->predecessors[0];
    const Node& end = *before.nodes.back();
    loop.after_test = block;
    if (end.op == Op::Branch && read_test(loop, end.inputs[0], before.successors[0] == block)) return loop;
  }
  return std::nullopt;
}

bool has_clean_loop(const Graph& graph) {
  return std::ranges::any_of(graph.blocks, [&](const Block* header) {
    if (!header->is_loop_header()) return false;
    bool uses_memory = false;
    for (size_t i = header->index; i <= header->predecessors.back()->index; i++) {
      for (const Node* node : graph.blocks[i]->nodes) {
        bool is_raw = node->op == Op::LoadRaw || node->op == Op::StoreRaw;
        bool is_plain = node->op == Op::Goto || node->op == Op::Branch || effects_of(*node).is_pure();
        if (!is_raw && !is_plain) return false;
        uses_memory |= is_raw;
      }
    }
    return uses_memory;
  });
}

}  // namespace weft::jit
