// What is typed at a prompt: a global script, which may also `await`.
#pragma once

#include "vm/js/runtime/scripts.h"

namespace weft::js {

struct ReplEntry {
  Function* function = nullptr;  // Gives the completion value. Null if the text has a syntax error.
  bool awaits = false;           // If so, the function gives a promise of the completion value.
  bool is_unfinished = false;    // More text could mend the error.
};

// Compiles the entry and declares its globals.
Result<ReplEntry> compile_repl_entry(Thread& thread, const Source& source, bool throws_syntax_error);

}  // namespace weft::js
