// What a profile says of a function. It is copied, so a report never looks at the heap.
#pragma once

#include <array>
#include <map>
#include <string>

#include "vm/stack/options.h"

namespace weft {
struct Code;
struct Executable;
}  // namespace weft

namespace weft::profiler {

using Ticks = uint64_t;  // Of the processor's counter.

// A line of source, in the original file if there is a source map. So a function's lines need not all be in one file.
struct Line {
  auto operator<=>(const Line&) const = default;
  std::string text() const;  // "file:number", or empty if there is no file.

  std::string file;  // Printable.
  int number = 0;
};

struct ProfiledFunction {
  std::string place() const;  // "file:line", or empty for a built-in.
  std::string_view tier() const;
  Line hottest_line() const;

  std::string name, file;     // Both printable.
  int line = 0, column = 0;   // From 1.
  std::string_view language;  // The name of a language, or "c", "builtin" or "runtime".
  std::array<Ticks, 3> by_tier{};
  std::map<Line, Ticks> by_line;  // From a sampler.
  Ticks overhead = 0;             // What it cost to trace. That has been subtracted.
  Ticks off_processor = 0;        // A guess at the part of its self time for which the system ran something else.
};

// An anonymous function is named after the function that it is passed to: "table.sort callback".
std::string function_name(const Executable& executable);
ProfiledFunction describe_function(const Executable& executable);
Line line_of(const Code& code, uint32_t instruction);

}  // namespace weft::profiler
