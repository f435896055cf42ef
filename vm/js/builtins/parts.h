// What the built-ins of one object share between their files.
#pragma once

#include "vm/js/builtins/builtins.h"

namespace weft::js {

void install_array_mutators(Thread& thread, Object& prototype);
void install_array_callbacks(Thread& thread, Object& prototype);
void install_array_sorting(Thread& thread, Object& prototype);
void install_iterator_helpers(Thread& thread, Object& prototype);
void install_promise_combinators(Thread& thread, Object& constructor);
Result<Value> array_from_async(Thread& thread, Arguments arguments);
Result<Value> sum_precisely(Thread& thread, Arguments arguments);

// #sec-getiteratorflattenable
Result<IteratorRecord> get_iterator_flattenable(Thread& thread, Value value, bool accepts_strings);
// The iterator that a method of Iterator.prototype works on, which is closed if the first argument is no function.
Result<IteratorRecord> iterator_with_callback(Thread& thread, Arguments arguments);

}  // namespace weft::js
