// The specification lets a script replace the steps of many built-ins, and hardly any does. These say whether some have
// been left as they were made. Watchpoints keep the answer current, so a fast path may skip those steps.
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
void watch_all_that_is_pristine(Thread& thread);  // From now on, so that --explain knows where it was first changed.

inline bool has_plain_array_shape(Thread& thread, Value value) {
  return value.is_instance() && as_instance(value)->shape == Realm::of(thread).array_shape;
}
inline bool has_usual_species(Thread& thread, Value array) {
  return has_plain_array_shape(thread, array) && is_pristine(thread, Pristine::ArraySpecies);
}

}  // namespace weft::js
