// Finds the least types that hold around loops. A phi with one possible tag is then an unboxed number.
#include "jit/graph/simplify.h"
#include "jit/passes/passes.h"

namespace weft::jit {

void infer_types(Graph& graph) {
  std::vector<Node*> derived;
  for (Block* block : graph.blocks) {
    derived.insert(derived.end(), block->phis.begin(), block->phis.end());
    for (Node* node : block->nodes) {
      if (has_type_of_inputs(node->op)) derived.push_back(node);
    }
  }
  find_least_types(derived);
}

}  // namespace weft::jit
