// --list-compiled and --compile-only, with which --compare narrows a difference down to a function. Both files have a
// line for each function: its place, then its name.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>

#include "vm/bytecode/code.h"
#include "vm/stack/fork_observer.h"
#include "vm/stack/options.h"
#include "vm/stack/routine.h"

namespace weft::jit {

class FunctionFilter {
 public:
  std::string open(const Options& options);  // Gives an error's text, or nothing. After this, any thread may use it.
  std::string error();                       // Empty unless the list could not be written.

  // Whether the function may be compiled. If so, it is added to the list. All routines of one kind share a line.
  bool admit(const Code& code);
  bool admit(const Routine& routine);

 private:
  bool admit_line(const std::string& line);

  std::optional<std::unordered_set<std::string>> allowed_;
  const char* list_path_ = nullptr;

  ForkSafeMutex mutex_;  // Guards the two members below.
  std::unordered_set<std::string> listed_;
  std::string error_;
};

}  // namespace weft::jit
