// The table of passes, and the order in which they run.
#pragma once

#include <span>
#include <string_view>

#include "vm/stack/options.h"

namespace weft::jit {

class Graph;

struct Pass {
  std::string_view name;
  void (*run)(Graph& graph);
};

std::span<const Pass> all_passes();
const Pass* find_pass(std::string_view name);  // Null if there is none.
void disable_pass(Options& options, const Pass& pass);

void optimize(Graph& graph, const Options& options);

}  // namespace weft::jit
