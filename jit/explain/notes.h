// What --explain finds: where code deoptimized, stayed generic or was not compiled, and what slowed the whole program.
//
// While notes are kept, the graph builder counts and times each call of a slow path, and gives each instruction an exit
// of its own, so that a failed guard names its instruction and shows its operands. What is speculated on stays the
// same.
#pragma once

#include <map>
#include <tuple>

#include "jit/explain/reasons.h"
#include "jit/graph/helper.h"
#include "vm/stack/slowdown.h"

namespace weft::jit {

class Notes {
 public:
  static const Helper& before_generic();  // (site, first operand, second operand)
  static const Helper& after_generic();   // (site)

  GenericSite& generic_site(Code& code, uint32_t index);
  // In these two, `milliseconds` is how long it took to compile the code that is being dropped.
  void note_exit(Thread& thread, const ExitReason& reason, double milliseconds);  // The rebuilt frame is innermost.
  void note_invalidation(const Code& code, uint32_t entry, double milliseconds);  // A loop's head, or 0.
  // Turns are calls and loop iterations.
  void note_refusal(const Code& code, std::string_view why, std::string_view advice, uint64_t turns);
  void note_slowdown(Thread& thread, const Slowdown& slowdown, bool is_certain);

  Explanation report() const;

 private:
  using Spot = std::tuple<std::string, int, int>;  // A text's name, a line and a column.

  struct Site {
    std::optional<SourcePlace> place;  // Nothing in one of weft's own modules.
    GenericSite seen;
  };
  struct Suspect {
    std::optional<SourcePlace> place;
    bool is_certain = false;
  };

  Finding* finding_at(const Code& code, const SourcePlace& generated, Finding::Kind kind, Reason reason);

  std::map<std::pair<Spot, uint32_t>, Site> sites_;  // By function and instruction.
  std::map<std::tuple<std::string, int, Finding::Kind, Reason>, Finding> events_;
  std::map<const Slowdown*, Suspect> slowdowns_;
};

}  // namespace weft::jit
