// An iteration in progress, held in three registers. Where no script could tell, it makes no iterator object and no
// calls. `cursor` is an index into a plain Array, or one of the three constants below.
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

  // The instruction's source text names the iterable in an error message.
  static Result<Iteration> open(Thread& thread, Value iterable, const Code& code, const Instruction* instruction);

  bool is_over_array() const { return cursor.is_integer(); }
  bool is_done() const { return cursor.tag() == kDone.tag(); }
  bool needs_calls() const { return cursor.is_nil(); }
  bool needs_closing() const { return !is_over_array() && !is_done(); }

  Result<Value> step(Thread& thread);  // Nil at the end.
  Result<void> drain_into(Thread& thread, Array& array);
  bool is_over_generator() const { return cursor.tag() == kIsBuiltin.tag() && is_generator_next(next); }

  Value iterator, next, cursor;  // Over a plain Array, `iterator` is that Array and `next` is nil.
};

}  // namespace weft::js
