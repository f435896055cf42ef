// Turns a chain of branches that compare one integer with constants into a Switch. A `switch` statement makes such a
// chain, and so does a run of `elseif`.
#include <algorithm>

#include "jit/passes/passes.h"

namespace weft::jit {
namespace {

constexpr size_t kMinCases = 3;

// The comparison of an integer with a constant that ends this block, or null.
Node* comparison_ending(const Block& block) {
  const Node& end = *block.nodes.back();
  if (end.op != Op::Branch || end.inputs[0]->op != Op::Identical) return nullptr;
  Node* test = end.inputs[0];
  bool fits = test->inputs[0]->type == type::kInteger && test->inputs[1]->type == type::kInteger;
  return fits && test->inputs[1]->is_constant() ? test : nullptr;
}

class SwitchFormer {
 public:
  explicit SwitchFormer(Graph& graph) : graph_(graph), is_merged_(graph.blocks.size()) {}

  void run() {
    for (Block* block : graph_.blocks) {
      if (!is_merged_[block->index] && comparison_ending(*block) != nullptr) merge_chain_from(*block);
    }
    std::erase_if(graph_.blocks, [&](const Block* block) { return is_merged_[block->index]; });
    graph_.number_blocks();
  }

 private:
  bool has_one_use(const Node& node) {
    if (uses_.empty()) {
      uses_.resize(graph_.node_count());
      for (Block* block : graph_.blocks) {
        for (const std::vector<Node*>* nodes : {&block->phis, &block->nodes}) {
          for (Node* user : *nodes) user->for_each_use([&](const Node* used) { uses_[used->id]++; });
        }
      }
    }
    return uses_[node.id] == 1;
  }

  static bool has_one_way_in(const Block& block) { return block.predecessors.size() == 1 && block.phis.empty(); }

  // The next link of a chain does nothing but compare the same integer with a new constant.
  bool continues_chain(const Block& block, Node* subject, const Cases& cases) {
    const Node* test = comparison_ending(block);
    return test != nullptr && has_one_way_in(block) && block.nodes.size() == 2 && block.nodes[0] == test &&
           unchecked(test->inputs[0]) == unchecked(subject) &&
           std::ranges::count(cases, test->inputs[1]->integer()) == 0 && has_one_use(*test);
  }

  void merge_chain_from(Block& first) {
    Node* subject = comparison_ending(first)->inputs[0];
    Cases cases;
    std::vector<Block*> successors, merged;
    for (Block* link = &first;;) {
      cases.push_back(comparison_ending(*link)->inputs[1]->integer());
      successors.push_back(link->successors[0]);
      std::vector<Block*> path{link->successors[1]};
      while (has_one_way_in(*path.back()) && path.back()->nodes[0]->op == Op::Goto)
        path.push_back(path.back()->successors[0]);
      if (!continues_chain(*path.back(), subject, cases)) {
        successors.push_back(path.front());
        break;
      }
      merged.insert(merged.end(), path.begin(), path.end());
      link = path.back();
    }
    if (cases.size() < kMinCases) return;

    Node& end = *first.nodes.back();
    Node* first_test = end.inputs[0];
    if (has_one_use(*first_test)) std::erase(first_test->block->nodes, first_test);
    end.op = Op::Switch;
    end.inputs = {subject};
    end.payload = graph_.add(std::move(cases));
    for (Block* successor : successors) successor->predecessors = {&first};
    first.successors = std::move(successors);
    for (const Block* block : merged) is_merged_[block->index] = true;
  }

  Graph& graph_;
  std::vector<bool> is_merged_;
  std::vector<uint32_t> uses_;  // By node. Counted when they are first needed.
};

}  // namespace

void form_switches(Graph& graph) { SwitchFormer(graph).run(); }

}  // namespace weft::jit
