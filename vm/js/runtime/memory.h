// An object that grows or a rope that is flattened cannot fail, so the heap lets them pass its limit until the next
// poll. An operation that may ask for any amount, or go on without a poll, checks first.
#pragma once

#include "vm/js/runtime/array.h"
#include "vm/js/runtime/realm.h"

namespace weft::js {

inline Result<void> require_memory(Thread& thread, size_t bytes = 0) {
  return heap_of(thread).could_fit(bytes) ? Result<void>() : kLanguage.exceed(thread, Limit::Memory);
}

inline Result<void> append_within_limit(Thread& thread, Array& array, Value value) {
  if (array.length == array.elements->capacity) TRY(require_memory(thread));
  array.append(thread, value);
  return {};
}

}  // namespace weft::js
