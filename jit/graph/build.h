// Builds a graph from bytecode and feedback. This is the only part of the optimizer that reads the heap, so it runs on
// the script's thread.
#pragma once

#include <memory>

#include "jit/graph/graph.h"
#include "vm/object/watchpoint.h"

namespace weft::jit {

class Notes;

// A value for `loop_head` that asks for code which resumes a suspended frame, at whichever point it was suspended.
inline constexpr uint32_t kResumption = UINT32_MAX;

struct BuildRequest {
  Code* code;
  bool is_embedded;  // Whether the Code's closures are embedded in objects. Either all are or none is.
  std::optional<uint32_t> loop_head;
  std::span<const Tag> tags;  // Of the registers that the loop is being entered with.
  const int64_t* fuel;        // The counter that quick code burns, or null for none.
  DependentRef dependent;     // Is invalidated when anything that the graph assumes stops being true.
  bool is_cautious;           // Every exit counts as a failed guess, since feedback has not been enough.
  bool mixes_numbers;         // Arithmetic that has met a float is to take any number.
  bool takes_wide_integers;
  bool is_quick = false;   // For the quick back end.
  Notes* notes = nullptr;  // For --explain.
};

// The last instruction of the outermost loop around `head` that is short enough to compile. Nothing if even the loop at
// `head` is too long.
std::optional<uint32_t> end_of_compiled_loops(const Code& code, uint32_t head);

std::unique_ptr<Graph> build_graph(Runtime& runtime, const BuildRequest& request);

}  // namespace weft::jit
