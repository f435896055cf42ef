// The methods of Array.prototype that call back, as bytecode.
//
// The optimizer calls such a *twin* in place of the built-in where it knows the callback, and inlines both, which
// leaves a plain loop. If that code is deoptimized, the interpreter finishes the twin's frame as it would any other.
#pragma once

#include "vm/js/runtime/function.h"

namespace weft::js {

// Null if the built-in has none. The twin must be given an array that has_usual_species, and a function to call.
// For `reduce` a missing initial value is nil.
Function* twin_of(Thread& thread, Function& builtin);

}  // namespace weft::js
