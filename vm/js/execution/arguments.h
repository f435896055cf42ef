// Rest parameters and arguments objects.
#pragma once

#include "vm/js/runtime/object.h"

namespace weft::js {

enum class VarargsAs : uint8_t { Array, SloppyArguments, StrictArguments };

// An arguments object is an ordinary one here. Only where a program could tell is it then replaced by a mapped one.
Object* collect_varargs(Thread& thread, VarargsAs form, std::span<const Value> values, Value callee);

// The slots of such an object, in order, and what optimized code needs to make one.
enum ArgumentsSlot : uint8_t { kLengthSlot, kCalleeSlot, kIteratorSlot, kArgumentsSlotCount };
Shape* arguments_shape(Thread& thread, bool is_strict);
Accessor* poisoned_callee(Thread& thread);

// The values in an array or an arguments object that has them all in its elements. Nothing for any other value.
std::optional<std::span<const Slot>> plain_arguments_in(Thread& thread, Value list);

}  // namespace weft::js
