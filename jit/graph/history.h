// What the optimizer has learnt about one Code, beyond its feedback.
#pragma once

#include <set>

#include "vm/bytecode/code.h"

namespace weft::jit {

struct History : CodeAttachment {
  static const History* of(const Code& code) { return static_cast<const History*>(code.jit_data.get()); }

  std::multiset<uint32_t> failed_guesses;  // By instruction, once for each failure.
  bool failed_entry_guess = false;   // On the types that a loop was entered with, or on the bounds of its indices.
  Function* only_closure = nullptr;  // While it lives, and no other has been made.
};

}  // namespace weft::jit
