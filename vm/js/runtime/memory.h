// An object that grows or a rope that is flattened cannot fail, so the heap lets them pass its limit until the next
// poll. An operation that may ask for any amount, or go on without a poll, checks first.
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
