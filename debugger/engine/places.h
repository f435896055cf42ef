// From lines of text to the instructions at which to stop.
#pragma once

#include "vm/bytecode/code.h"
#include "vm/stack/thread.h"

namespace weft::debugger {

struct Place {
  Code* code;
  uint32_t instruction;
  int line;
};

// The statements that control comes to from another line, or by going round a loop. Their lines are those of the
// original files, and statements that have no origin are left out.
std::vector<StatementStart> line_starts(const Code& code);
const StatementStart* statement_at(const Code& code, uint32_t instruction);  // Null if none starts there.

// `codes` are those of one source. A line with no statement of its own gives the one that it is part of, or the next.
// Functions that have not run yet are compiled as needed, so the caller must have a Catcher.
std::vector<Place> places_for_line(Thread& thread, std::vector<Code*> codes, int line);
// The same for a line of a file that they were generated from.
std::vector<Place> places_for_original_line(Thread& thread, std::vector<Code*> codes, const Source& original, int line);

}  // namespace weft::debugger
