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
  // These two tell apart the sites of one place: where the function begins in the text, and a number within it. The
  // ways of a choice have the same number.
  uint32_t function = 0, number = 0;
  uint32_t way = 0;
};

// Sites that can only be reached together share a counter.
struct SiteCounter {
  CountedSite site;
  uint32_t counter;  // Among those of its Code.
};

// A text as the tool knows it. It is the same one each time that the text is loaded, by any runtime, and never dies.
class CountedText {
 public:
  // The Code is to keep the result. The tool takes the last counts as that is destroyed.
  virtual std::unique_ptr<CodeAttachment> watch(Code& code, std::vector<SiteCounter> sites) = 0;
  // True only once. A language that compiles lazily must then compile all, since what never runs has sites too.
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
