// --list-compiled and --compile-only, with which --compare narrows a difference down to a function. Both files have a
// line for each function: its place, then its name.
#pragma once

#include <string>
#include <unordered_set>

#include "vm/bytecode/code.h"
#include "vm/stack/options.h"

namespace weft::jit {

class FunctionFilter {
 public:
  explicit FunctionFilter(const Options& options);

  bool admit(const Code& code);  // Whether it may be compiled. If so, it is listed.
  bool admit_patterns() { return admit_line("(regular expressions)"); }

 private:
  bool admit_line(const std::string& line);

  const Options& options_;
  std::unordered_set<std::string> allowed_, listed_;
};

}  // namespace weft::jit
