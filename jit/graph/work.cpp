#include "jit/graph/work.h"

#include <algorithm>
#include <cmath>

namespace weft::jit {

int64_t likely_work_from(const Graph& graph, const Block& first) {
  size_t last = first.is_loop_header() ? first.predecessors.back()->index : graph.blocks.size() - 1;
  auto is_ahead = [&](const Block* from, const Block* to) {
    return to->index > from->index && to->index <= last && to->nodes.back()->op != Op::Exit;
  };
  std::vector<double> chances(last - first.index + 1);
  chances[0] = 1;
  double work = 0;
  for (size_t i = 0; i < chances.size(); i++) {
    const Block* block = graph.blocks[first.index + i];
    work += chances[i] * static_cast<double>(block->nodes.size());
    auto ways = std::ranges::count_if(block->successors, [&](const Block* next) { return is_ahead(block, next); });
    for (const Block* next : block->successors)
      if (is_ahead(block, next)) chances[next->index - first.index] += chances[i] / static_cast<double>(ways);
  }
  return std::lround(work);
}

int64_t live_node_count(const Graph& graph) {
  int64_t count = 0;
  for (const Block* block : graph.blocks) count += std::ssize(block->nodes);
  return count;
}

}  // namespace weft::jit
