// Finds the least types that hold around loops. A phi with one possible tag is then an unboxed number.
#include "jit/graph/simplify.h"
#include "jit/passes/passes.h"

namespace weft::jit {

void infer_types(Graph& graph) {
  std::vector<Node*> derived;
  for (Block* block : graph.blocks) {
    derived.insert(derived.end(), block->phis.begin(), block->phis.end());
    for (Node* node : block->nodes) {
      if (node->op == Op::CheckType || node->op == Op::Select) derived.push_back(node);
    }
  }
  for (Node* node : derived) node->type = 0;
  for (bool changed = true; changed;) {
    changed = false;
    for (Node* node : derived) {
      Type wider = node->type | infer_type(*node);
      changed |= wider != std::exchange(node->type, wider);
    }
  }
}

}  // namespace weft::jit
