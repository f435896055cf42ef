// Why an instruction deoptimized or stayed generic, from its feedback and the operands that it met.
#pragma once

#include "jit/explain/report.h"
#include "jit/explain/shape_survey.h"
#include "jit/explain/spelling.h"
#include "jit/explain/step_timer.h"
#include "jit/graph/graph.h"

namespace weft::jit {

// An instruction for which optimized code calls the slow path, and what it has met there. It outlives its Code.
struct GenericSite {
  GenericSite(Code& code, uint32_t index);

  void observe(Value first, Value second);  // And starts the timer.
  Reason reason() const;

  std::string subject, field;
  Activity activity;
  Vocabulary words;
  bool is_megamorphic = false, has_override = false, has_failed_guess;
  uint64_t count = 0;
  TagSet firsts = 0, seconds = 0;
  ShapeSurvey shapes;
  StepTimer timer;
};

// Before the instruction runs again, so that its feedback is still what the code was compiled for.
Reason reason_for_exit(Code& code, uint32_t index, ExitReason::Kind kind, Value first, Value second);

}  // namespace weft::jit
