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
  Code* code;
  bool is_embedded;  // In an object, as all the closures of one Code are or none.
  std::optional<uint32_t> loop_head;
  std::span<const Tag> tags;  // Of the registers that the loop is being entered with.
  const int64_t* fuel;        // Null unless the code is to say when it is hot.
  DependentRef dependent;     // Is invalidated when anything that the graph assumes stops being true.
  bool is_cautious;           // Every exit counts as a failed guess, since feedback has not been enough.
  bool mixes_numbers;         // Arithmetic that has met a float is to take any number.
  bool takes_wide_integers;
  bool is_quick = false;   // For the quick back end.
  Notes* notes = nullptr;  // For --explain.
};

// The last instruction of the outermost loop around `head` that is not too long. Nothing if its own loop is.
std::optional<uint32_t> end_of_compiled_loops(const Code& code, uint32_t head);

std::unique_ptr<Graph> build_graph(Runtime& runtime, const BuildRequest& request);

}  // namespace weft::jit
