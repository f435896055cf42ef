// The resources of a scope that has a `using`, or of a DisposableStack. #sec-disposecapability-records
//
// Disposal may have to wait, so it goes in steps: whoever drives it calls `unwind`, awaits what that leaves in
// `awaited`, tells `note_error` of a rejection, and goes on until `unwind` has nothing more to wait for.
#pragma once

#include "vm/js/runtime/array.h"
#include "vm/js/runtime/function.h"

namespace weft::js {

struct ResourceStack : Object {
  static const ObjectClass kClass;
  // For compiled code. All but the first take the stack for `this`.
  static const Native kCreate, kUse, kUseAsync, kNoteError, kUnwind, kTakeAwaited;

  Result<void> use(Thread& thread, Value value, bool is_async);
  // The method is called with the argument, unless that is nil.
  void defer(Thread& thread, Value method, Value argument, bool is_async);
  void note_error(Thread& thread, Value thrown);
  // Says whether there is something to await. At the end it throws what has gone wrong, if anything has.
  Result<bool> unwind(Thread& thread);

  void visit_references(gc::Visitor& visitor) { visitor.slots(&entries, 3); }

  Slot entries, error, awaited;  // `entries` is an Array, or nil until the first is added.
  bool needs_await, has_awaited;
  bool is_disposed;

 private:
  // How an entry is disposed of. AsyncFromSync is an `await using` that found only Symbol.dispose: it waits one turn,
  // but not for that method's result.
  enum class Manner : uint8_t { Sync, Async, AsyncFromSync };
  enum Field : uint8_t { kReceiver, kMethod, kArgument, kManner, kFieldCount };

  void push(Thread& thread, Value receiver, Value method, Value argument, Manner manner);
  bool wait_for(Thread& thread, Value value);
};

}  // namespace weft::js
