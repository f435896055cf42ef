// What the REPL needs of a language.
#pragma once

#include <string>

#include "cli/command_line.h"
#include "cli/interrupt_scope.h"

namespace weft::cli {

// A REPL that another program drives behaves as lua5.4's does. A REPL for a person also shows what tables hold, names
// its language in the prompt, and does not let a script swallow Ctrl-C.
struct Manner {
  Insistence insistence() const { return is_for_person ? Insistence::UntilStopped : Insistence::Once; }

  bool is_for_person = false;
  bool has_colors = false;
};

inline constexpr std::string_view kLastValueName = "_";

class Evaluator {
 public:
  virtual ~Evaluator() = default;

  virtual std::string prompt(bool continues) = 0;
  // Runs the text, and prints its value or its error. False, with nothing done, if it is unfinished and may go on.
  virtual bool evaluate(const std::string& text, bool may_go_on) = 0;
  virtual void take_last_value_of_other_language() = 0;
};

}  // namespace weft::cli
