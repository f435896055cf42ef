// An object is weak in its keys, its values or both if its metatable's Mode field is a string with 'k' or 'v' in it.
// That is decided afresh at each full collection. Strings are values, not objects, so they are never cleared.
#pragma once

#include "gc/heap.h"

namespace weft {

class Object;
class Space;

gc::Weakness weakness_of(Space& space, const Object& object);
gc::Weakness weakness_of_object(gc::Heap& heap, gc::Cell& cell);
gc::Weakness trace_weak_object(gc::Cell& cell, gc::Tracer& tracer);
void clear_weak_object(gc::Cell& cell, gc::Verdict& verdict, gc::Weakness sides);

}  // namespace weft
