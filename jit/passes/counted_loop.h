// A loop whose counter moves by one each turn towards a limit that does not change.
#pragma once

#include "jit/graph/graph.h"

namespace weft::jit {

struct CountedLoop {
  static std::optional<CountedLoop> at(Block& header);  // The blocks must know their dominators.

  bool is_invariant(const Node* value) const { return value->is_constant() || value->block->index < header->index; }

  Block* header;
  Block* latch;       // It has the only back-edge.
  Block* after_test;  // Each whole turn comes through here.
  Node* counter;      // A phi of the header.
  Node* limit;
  int64_t step;          // 1 or -1.
  int64_t last_passing;  // The last value of the counter that passes the test, minus the limit.
  bool stops_at_limit;   // The counter itself is tested, so it can neither pass the limit nor wrap around.
};

// The small constant that was added to `origin` to make the value, if that is how it was made.
std::optional<int64_t> distance_from(const Node& origin, Node* value);

// Whether some loop works on untagged memory and has no way out but its test, so that LLVM may vectorise it.
bool has_clean_loop(const Graph& graph);

}  // namespace weft::jit
