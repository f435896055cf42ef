// Why an instruction deoptimized or stayed generic, from its feedback and the operands that it met.
#pragma once

#include <unordered_set>

#include "jit/explain/spelling.h"
#include "jit/graph/graph.h"

namespace weft::jit {

// An instruction for which optimized code calls the slow path, and what it has met there. It outlives its Code.
struct GenericSite {
  static constexpr size_t kMaxShapes = 100;

  GenericSite(Code& code, uint32_t index);

  void observe(Value first, Value second);
  std::string reason() const;

  std::string subject;
  Activity activity;
  Vocabulary words;
  bool is_megamorphic = false, has_override = false, has_failed_guess;
  uint64_t count = 0;
  TagSet firsts = 0, seconds = 0;
  std::unordered_set<const Shape*> shapes;  // Only their addresses.
};

// Before the instruction runs again, so that its feedback is still what the code was compiled for.
std::string reason_for_exit(Code& code, uint32_t index, ExitReason::Kind kind, Value first, Value second);

}  // namespace weft::jit
