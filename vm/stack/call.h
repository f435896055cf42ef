// How C++ calls script. Any of these may collect garbage.
#pragma once

#include <initializer_list>
#include <span>

#include "vm/stack/thread.h"

namespace weft {

// The first result, or nil.
Result<Value> call(Thread& thread, Value callee, std::initializer_list<Value> arguments,
                   CallReason reason = CallReason::Ordinary);

// Only in a built-in: the results are pushed on its frame.
Result<std::span<Value>> call_for_all(Thread& thread, Value callee, std::span<const Value> arguments);

// While one exists, errors stop at its owner, which must see that they happened and call `recover`.
struct Catcher {
  // The handler must also be somewhere that the collector sees, such as an argument.
  explicit Catcher(Thread& thread, Value handler = {})
      : thread(thread), previous(thread.catcher), handler(handler), resource_count(thread.resources.size()) {
    thread.catcher = this;
  }
  Catcher(const Catcher&) = delete;
  Catcher& operator=(const Catcher&) = delete;
  ~Catcher() { thread.catcher = previous; }

  // Closes the resources that the error left open, and returns the error, which closing may have replaced.
  Value recover();

  Thread& thread;
  Catcher* previous;
  Value handler;
  size_t resource_count;
};

}  // namespace weft
