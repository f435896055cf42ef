// The specification lets a script replace the steps of many built-ins, but hardly any script does. A group of steps is
// *pristine* while it is as the realm made it, and a fast path may then skip it. Watchpoints keep the answer current.
#pragma once

#include "vm/js/runtime/array.h"
#include "vm/js/runtime/realm.h"

namespace weft::js {

enum class Pristine : uint8_t {
  ArrayIteration,  // Iterating over an array only reads its elements.
  ArraySpecies,    // The methods that make a new array make a plain one.
  PromiseThen,     // `then` and `constructor` are the usual ones, and `then` makes a plain promise.
  kCount
};

// For the current realm. If the answer is yes, it holds until the dependent is invalidated.
bool is_pristine(Thread& thread, Pristine what, const DependentRef& dependent);
bool is_pristine(Thread& thread, Pristine what);
// Starts watching early, so that --explain can say where each group was first changed.
void watch_all_that_is_pristine(Thread& thread);

inline bool has_plain_array_shape(Thread& thread, Value value) {
  return value.is_instance() && as_instance(value)->shape == Realm::of(thread).array_shape;
}
inline bool has_usual_species(Thread& thread, Value array) {
  return has_plain_array_shape(thread, array) && is_pristine(thread, Pristine::ArraySpecies);
}

}  // namespace weft::js
