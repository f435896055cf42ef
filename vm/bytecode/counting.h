// Counting what runs, for coverage.
//
// A front end names *sites* as it emits code: the function's entry, each statement, and each way out of a choice. A
// Count instruction adds one to the counter of its site, in every tier. Text that is not covered gets neither.
#pragma once

#include <memory>
#include <vector>

#include "vm/bytecode/code.h"

namespace weft {

struct CountedSite {
  enum Kind : uint8_t { kFunction, kStatement, kWay };

  auto operator<=>(const CountedSite&) const = default;

  int line, column;  // As in a SourcePlace.
  Kind kind;
  // These tell apart sites at the same line and column: the offset of the function in the text, and a number within the
  // function. All the ways out of one choice have the same `number`, and differ in `way`.
  uint32_t function = 0, number = 0;
  uint32_t way = 0;
};

// Sites that can only be reached together share a counter.
struct SiteCounter {
  CountedSite site;
  uint32_t counter;  // Among those of its Code.
};

// The coverage tool's record of one source text. Every load of that text, in any runtime, shares it. It never dies.
class CountedText {
 public:
  // The Code must keep the result. The tool reads the final counts when that attachment is destroyed.
  virtual std::unique_ptr<CodeAttachment> watch(Code& code, std::vector<SiteCounter> sites) = 0;
  // True only for the first caller. A language that compiles lazily must then compile every function, since code that
  // never runs has sites too.
  virtual bool take_first_turn() = 0;

 protected:
  ~CountedText() = default;
};

class CoverageProbe {
 public:
  // Null for a text that is not covered. A language that can read one text in several ways gives each a `form`.
  virtual CountedText* text_for(const Source& source, int form) = 0;

 protected:
  ~CoverageProbe() = default;
};

}  // namespace weft
