// What --compare has found, and its two forms: text and JSON.
#pragma once

#include "cli/compare/reference.h"

namespace weft::cli {

struct Comparison {
  struct Row {
    Tier tier;
    std::vector<Run> runs;  // Without their output.
  };

  struct Fault {
    Tier tier;
    Difference difference;
    std::vector<std::string> functions;  // Whose compilation causes it, if that is known.
  };

  std::string as_text() const;
  std::string as_json() const;

  uint64_t seed = 0;
  std::array<Row, 3> rows{{{Tier::Interpreter, {}}, {Tier::Baseline, {}}, {Tier::Optimized, {}}}};
  std::vector<std::string> unsteady_places;
  std::vector<std::string> files;  // The names of those that were compared.
  std::optional<Fault> fault;
};

}  // namespace weft::cli
