// Checks against the heap's limit. Growing an object or flattening a rope cannot fail, so the heap lets those exceed
// the limit until the next poll. An operation that may allocate without bound, or run long without a poll, calls these.
#pragma once

#include "vm/js/runtime/array.h"
#include "vm/js/runtime/function.h"
#include "vm/js/runtime/realm.h"
#include "vm/js/runtime/value_list.h"

namespace weft::js {

inline Result<void> require_memory(Thread& thread, size_t bytes = 0) {
  return heap_of(thread).could_fit(bytes) ? Result<void>() : kLanguage.exceed(thread, Limit::Memory);
}

inline Result<void> append_within_limit(Thread& thread, Array& array, Value value) {
  if (array.length == array.elements->capacity) TRY(require_memory(thread));
  array.append(thread, value);
  return {};
}

// This also polls now and then, so that the arrays which the list has outgrown are collected.
inline Result<void> append_within_limit(Thread& thread, ValueList& list, Value value) {
  constexpr size_t kCheckInterval = 1024;
  if (list.size() % kCheckInterval == kCheckInterval - 1) {
    TRY(poll(thread));
    TRY(require_memory(thread));
  }
  list.append(thread, value);
  return {};
}

}  // namespace weft::js
