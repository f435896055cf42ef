// From bytecode and feedback to a graph. This alone of the optimizer runs on the script's thread and reads the heap.
#pragma once

#include <memory>

#include "jit/graph/graph.h"
#include "vm/object/watchpoint.h"

namespace weft::jit {

class Notes;

// In place of a loop's head: the code is to take over a suspended frame, wherever that is resumed.
inline constexpr uint32_t kResumption = UINT32_MAX;

struct BuildRequest {
  Function* function;
  std::optional<uint32_t> loop_head;
  const Value* live_frame;  // The registers that the loop is being entered with.
  DependentRef dependent;   // Is invalidated when anything that the graph assumes stops being true.
  bool is_cautious;         // Every exit counts as a failed guess, since feedback has not been enough.
  bool takes_wide_integers;
  Notes* notes = nullptr;  // For --explain.
};

std::unique_ptr<Graph> build_graph(Runtime& runtime, const BuildRequest& request);

}  // namespace weft::jit
