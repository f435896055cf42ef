#include "jit/passes/pipeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "jit/graph/print.h"
#include "jit/graph/verify.h"
#include "jit/passes/passes.h"

namespace weft::jit {
namespace {

constexpr Pass kPasses[] = {
    {"infer-types", infer_types},
    {"eliminate-redundancy", eliminate_redundancy},
    {"remove-dead-code", remove_dead_code},
    {"eliminate-allocations", eliminate_allocations},
    {"use-ranges", use_ranges},
    {"hoist-checks", hoist_checks},
    {"form-switches", form_switches},
};
static_assert(std::size(kPasses) <= 8 * sizeof(Options::disabled_passes));

uint32_t bit_of(const Pass& pass) { return uint32_t{1} << (&pass - kPasses); }

size_t count_allocations(const Graph& graph) {
  size_t count = 0;
  for (const Block* block : graph.blocks) count += std::ranges::count_if(block->nodes, &Node::is_allocation);
  return count;
}

class Pipeline {
 public:
  Pipeline(Graph& graph, const Options& options) : graph_(graph), options_(options) {}

  void run_all() {
    finish_step("building");
    graph_.has_only_static_types ? run_for_static_types() : run_for_dynamic_types();
    if (options_.dump_graph) std::fputs(print(graph_).c_str(), stderr);
  }

 private:
  void run_for_static_types() {
    run(infer_types);
    run(remove_dead_code);
  }

  void run_for_dynamic_types() {
    constexpr int kMaxAllocationRounds = 4;  // An object, its metatable, a closure in it, that closure's boxes.
    // Loads that the first round forwards give the second better types.
    clean_up();
    clean_up();
    for (int round = 0; round < kMaxAllocationRounds; round++) {
      size_t before = count_allocations(graph_);
      run(eliminate_allocations);
      if (count_allocations(graph_) == before) break;
      clean_up();
    }
    run(use_ranges);
    run(hoist_checks);
    run(remove_dead_code);
    run(form_switches);
  }

  void clean_up() {
    run(infer_types);
    run(eliminate_redundancy);
    run(remove_dead_code);
  }

  void run(decltype(Pass::run) function) {
    const Pass* pass = std::ranges::find(kPasses, function, &Pass::run);
    WEFT_ASSERT(pass != std::end(kPasses));
    if ((options_.disabled_passes & bit_of(*pass)) != 0) return;
    pass->run(graph_);
    finish_step(pass->name);
  }

  void finish_step(std::string_view name) {
    if (options_.dump_passes) std::fputs(fmt::format("after {}: {}", name, print(graph_)).c_str(), stderr);
    if (!options_.verify) return;
    std::optional<std::string> fault = find_fault(graph_);
    if (fault) std::fputs(fmt::format("{}after {}: {}\n", print(graph_), name, *fault).c_str(), stderr);
    WEFT_CHECK(!fault);
  }

  Graph& graph_;
  const Options& options_;
};

}  // namespace

std::span<const Pass> all_passes() { return kPasses; }

const Pass* find_pass(std::string_view name) {
  const Pass* pass = std::ranges::find(kPasses, name, &Pass::name);
  return pass != std::end(kPasses) ? pass : nullptr;
}

void disable_pass(Options& options, const Pass& pass) { options.disabled_passes |= bit_of(pass); }

void optimize(Graph& graph, const Options& options) { Pipeline(graph, options).run_all(); }

}  // namespace weft::jit
