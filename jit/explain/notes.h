// What --explain reports: by source line, what deoptimized, stayed generic or was not compiled.
//
// While notes are kept, the graph builder counts each call of a slow path, and gives each instruction an exit of its
// own, so that a failed guard names its instruction and shows its operands. What is speculated on stays the same.
#pragma once

#include <map>

#include "jit/explain/reasons.h"
#include "jit/graph/helper.h"

namespace weft::jit {

class Notes {
 public:
  static const Helper& observer();  // (site, first operand, second operand)

  GenericSite& generic_site(Code& code, uint32_t index);
  void note_exit(Thread& thread, const ExitReason& reason);  // The frame that has been rebuilt is innermost.
  void note_invalidation(const Code& code, uint32_t entry);  // A loop's head, or 0.
  void note_refusal(const Code& code, std::string_view why, uint64_t turns);  // Turns are calls and loop iterations.

  std::string report() const;

 private:
  enum class Kind : uint8_t { Deoptimized, Generic, NotCompiled };

  struct Line {
    std::string text;
    std::map<std::pair<int, uint32_t>, GenericSite> sites;  // By the first line of the function, and instruction.
    std::map<std::pair<Kind, std::string>, uint64_t> events;
  };

  struct Paragraph {
    uint64_t cost = 0;
    std::string text;
  };

  static const char* label_of(Kind kind);
  Line& line_at(const Code& code, int number);
  static Paragraph describe(const Line& line);

  std::map<std::pair<std::string, int>, Line> lines_;
};

}  // namespace weft::jit
