// An iteration in progress, as three registers hold it. Where no script could tell, it makes no iterator and no calls.
#pragma once

#include "vm/bytecode/code.h"
#include "vm/js/execution/generators.h"
#include "vm/js/runtime/array.h"
#include "vm/js/runtime/iteration.h"

namespace weft::js {

// The cursor is an index into a plain Array, or one of the constants.
struct Iteration {
  static constexpr Value kNeedsCalls = Value::nil();
  static constexpr Value kIsBuiltin = Value::boolean(true);  // `next` is a NativeNext, or a generator's own.
  static constexpr Value kDone = Value::boolean(false);

  // The instruction tells what to call the iterable in an error.
  static Result<Iteration> open(Thread& thread, Value iterable, const Code& code, const Instruction* instruction);

  bool is_over_array() const { return cursor.is_integer(); }
  bool is_done() const { return cursor.tag() == kDone.tag(); }
  bool needs_calls() const { return cursor.is_nil(); }
  bool needs_closing() const { return !is_over_array() && !is_done(); }

  Result<Value> step(Thread& thread);  // Nil at the end.
  Result<void> drain_into(Thread& thread, Array& array);
  bool is_over_generator() const { return cursor.tag() == kIsBuiltin.tag() && is_generator_next(next); }

  Value iterator, next, cursor;  // Over an Array, that and nil.
};

}  // namespace weft::js
