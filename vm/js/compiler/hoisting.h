// The declarations that a script or a sloppy eval makes outside itself.
#pragma once

#include "vm/js/compiler/syntax.h"
#include "vm/stack/result.h"

namespace weft::js::compiler {

// Checks them against what is declared already, and decides where each goes. Those that are global are made at once,
// with no value yet. It comes between parsing and generating, which for these programs is just before they run.
Result<void> hoist_declarations(Thread& thread, Function& program);

}  // namespace weft::js::compiler
