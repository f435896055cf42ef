// How C++ calls script. Any of these may collect garbage.
#pragma once

#include <functional>
#include <initializer_list>
#include <span>

#include "vm/stack/thread.h"

namespace weft {

// The first result, or nil.
Result<Value> call(Thread& thread, Value callee, std::initializer_list<Value> arguments,
                   CallReason reason = CallReason::Ordinary);

// Only in a built-in: the results are pushed on its frame.
Result<std::span<Value>> call_for_all(Thread& thread, Value callee, std::span<const Value> arguments);

// Only in a built-in: calls the value in this slot of its frame, with the values above it as arguments. The results
// replace them all.
Result<void> call_in_place(Thread& thread, Value* slot);

// Replaces a callee that is no function with its handler, and shifts the arguments. Returns their new count.
Result<uint32_t> resolve_callee(Thread& thread, Value* call_base, uint32_t count);

// A stretch of C++ frames that has called back into script.
struct NativeRange {
  NativeRange* previous;
  const void* begin;
  const void* end;
};

class NoYieldScope {
 public:
  explicit NoYieldScope(Thread& thread) : thread_(thread) { thread.non_yieldable++; }
  NoYieldScope(const NoYieldScope&) = delete;
  NoYieldScope& operator=(const NoYieldScope&) = delete;
  ~NoYieldScope() { thread_.non_yieldable--; }

 private:
  Thread& thread_;
};

// Runs `body` as a nameless opaque built-in, which gives C++ code a frame to push values on.
Result<void> call_native(Thread& thread, const std::function<void(Thread&)>& body);

// The C++ counterpart of `pcall`. While a Catcher exists, an error unwinds no further than the code that made it. That
// code must check its calls for errors, and call `recover` after one.
struct Catcher {
  // The handler must also be somewhere that the collector sees, such as an argument.
  explicit Catcher(Thread& thread, Value handler = {})
      : thread(thread), previous(thread.catcher), handler(handler), resource_count(thread.resources.size()) {
    thread.catcher = this;
  }
  Catcher(const Catcher&) = delete;
  Catcher& operator=(const Catcher&) = delete;
  ~Catcher() {
    WEFT_ASSERT(thread.catcher == this);
    thread.catcher = previous;
  }

  // Closes the resources that the error left open, and returns the error, which closing may have replaced.
  Value recover();
  // Closes the resources as if `error` had been raised; nil is none. False if closing failed, replacing `error`.
  bool close_resources(Value& error);

  Thread& thread;
  Catcher* previous;
  Value handler;
  size_t resource_count;
  Value receiver;                        // For a debugger: the promise that the error is to reject, if there is one.
  const Value* frame = thread.top.base;  // The frame that made this. Handlers in the frames above it come first.
};

}  // namespace weft
