// The text of --explain: what matters of all that was found, by source line, with what it cost and what to change.
#pragma once

#include <string>
#include <vector>

#include "vm/bytecode/source_map.h"

namespace weft::jit {

struct Reason {
  auto operator<=>(const Reason&) const = default;

  std::string text, advice;
  std::string shared_cause = {};  // A field's name. Findings that share it are reported as one.
};

struct Finding {
  enum class Kind : uint8_t { Slowdown, Deoptimized, Generic, NotCompiled };

  SourcePlace place;
  Kind kind;
  Reason reason;
  uint64_t count = 0;
  double milliseconds = 0;
};

struct Explanation {
  std::string findings;
  std::string remainder;  // A line about those that were left out, if any were.
};

Explanation explain(std::vector<Finding> findings, double milliseconds_of_run);

}  // namespace weft::jit
