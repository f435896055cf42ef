// Rest parameters and arguments objects.
#pragma once

#include "vm/js/runtime/object.h"

namespace weft::js {

enum class VarargsAs : uint8_t { Array, SloppyArguments, StrictArguments };

// Makes the rest Array or the arguments object. The latter starts as an ordinary object, and the prologue replaces it
// with a mapped one only if the program could tell the difference.
Object* collect_varargs(Thread& thread, VarargsAs form, std::span<const Value> values, Value callee);

// The slots of an arguments object, in order, and what optimized code needs to make one.
enum ArgumentsSlot : uint8_t { kLengthSlot, kCalleeSlot, kIteratorSlot, kArgumentsSlotCount };
Shape* arguments_shape(Thread& thread, bool is_strict);
Accessor* poisoned_callee(Thread& thread);

// The values in an array or an arguments object that has them all in its elements. Nothing for any other value.
std::optional<std::span<const Slot>> plain_arguments_in(Thread& thread, Value list);

}  // namespace weft::js
