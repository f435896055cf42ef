#include <cstdio>

#include "jit/passes/passes.h"

namespace weft::jit {

void optimize(Graph& graph, const Options& options) {
  constexpr int kMaxAllocationRounds = 4;  // An object, its metatable, a closure in it, that closure's boxes.
  auto check = [&] {
    if (options.verify) verify(graph);
  };
  auto clean_up = [&] {
    for (auto* pass : {infer_types, eliminate_redundancy, remove_dead_code}) {
      pass(graph);
      check();
    }
  };
  // Loads that the first round forwards give the second better types.
  clean_up();
  clean_up();
  for (int round = 0; round < kMaxAllocationRounds && eliminate_allocations(graph); round++) {
    check();
    clean_up();
  }
  if (options.dump_graph) std::fputs(print(graph).c_str(), stderr);
}

}  // namespace weft::jit
