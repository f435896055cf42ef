// What a profile says of a function. It is copied, so a report never looks at the heap.
#pragma once

#include <array>
#include <map>
#include <string>

#include "vm/stack/options.h"

namespace weft {
struct Executable;
}

namespace weft::profiler {

using Ticks = uint64_t;  // Of the processor's counter.

struct ProfiledFunction {
  std::string place() const;  // "file:line", or empty for a built-in.
  std::string_view tier() const;
  int hottest_line() const;

  std::string name, file;     // Both printable.
  int line = 0, column = 0;   // From 1.
  std::string_view language;  // The name of a language, or "c", "builtin" or "runtime".
  std::array<Ticks, 3> by_tier{};
  std::map<int, Ticks> by_line;  // From a sampler.
};

// One that has no name is called after what it is passed to: "table.sort callback".
std::string function_name(const Executable& executable);
ProfiledFunction describe_function(const Executable& executable);

}  // namespace weft::profiler
