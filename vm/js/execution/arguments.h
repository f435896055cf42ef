// Rest parameters and arguments objects.
#pragma once

#include "vm/js/runtime/object.h"

namespace weft::js {

enum class VarargsAs : uint8_t { Array, SloppyArguments, StrictArguments };

// An arguments object is an ordinary one here. Only where a program could tell is it then replaced by a mapped one.
Object* collect_varargs(Thread& thread, VarargsAs form, std::span<const Value> values, Value callee);

}  // namespace weft::js
