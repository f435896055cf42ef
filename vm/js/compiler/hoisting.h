// The declarations that a script or a sloppy eval makes outside itself.
#pragma once

#include "vm/js/compiler/syntax.h"
#include "vm/stack/result.h"

namespace weft::js::compiler {

// Checks a program's declarations against those that exist already, and decides where each goes. Globals are created at
// once, with no value yet. Call this between parsing and generating, which for these programs is just before they run.
Result<void> hoist_declarations(Thread& thread, Function& program);

}  // namespace weft::js::compiler
