// What the optimizer has learnt about one Code, beyond its feedback.
#pragma once

#include <set>

#include "vm/bytecode/code.h"

namespace weft::jit {

struct History : CodeAttachment {
  static const History* of(const Code& code) { return static_cast<const History*>(code.jit_data.get()); }

  std::multiset<uint32_t> failed_guesses;  // By instruction, once for each failure.
  bool failed_entry_guess = false;   // A guess failed about a loop's types on entry, or about its indices' bounds.
  Function* only_closure = nullptr;  // The Code's closure, while it is alive and no second one has been made.
};

}  // namespace weft::jit
