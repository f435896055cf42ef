// Error objects, throwing and catching. Messages are UTF-8.
#pragma once

#include <string>
#include <vector>

#include "vm/js/runtime/realm.h"
#include "vm/stack/call.h"

namespace weft {
struct Source;
}

namespace weft::js {

// One line of a stack trace, in either language.
struct StackEntry {
  std::string function;
  std::shared_ptr<const Source> source;      // Null for a built-in.
  int line = 0, column = 0;                  // From 1, in the source's own text; 0 if unknown.
  uint32_t offset = 0, function_offset = 0;  // Offsets in that text, valid if the column is known.
  uint32_t name_begin = 0;                   // Where the function's own name begins in "Class.method".
  bool is_constructor = false;
  bool is_async = false;  // The function is not on the stack, but awaits one that is.

  // The line and column with the Source's own offsets added.
  int64_t shown_line() const;
  int64_t shown_column() const;
};

// The frames, innermost first, continuing through a coroutine's resumers. If `above` is a function, the list starts
// below that function's frame, and is empty if it has no frame. The frames of the host's own modules are left out.
std::vector<StackEntry> capture_stack(Thread& thread, size_t limit, Value above = {});
std::string format_stack(std::span<const StackEntry> entries);  // A line "\n    at ..." for each.
// The place, then its line with a caret below, then an empty line. Nothing for a built-in.
std::string format_excerpt(const StackEntry& place);

struct Error : Object {
  static const ObjectClass kClass;

  // `type` is a constructor, such as Intrinsic::TypeError.
  static Error* create(Thread& thread, Intrinsic type, std::string_view message);
  // The message may be null.
  static Error* create(Thread& thread, Object* prototype, String* message, Value above = {});

  StackEntry origin;          // Where it was made, for the report of an uncaught error.
  bool shows_origin = false;  // Its `stack` begins with the source line at `origin`.
  bool is_trap = false;       // WebAssembly has raised it, and cannot catch it.
};

// These give an object its `stack`, and an Error its origin.
void attach_stack(Thread& thread, Object& object, Value above);
void replace_stack(Thread& thread, Object& object, std::span<const StackEntry> entries);

Thrown throw_value(Thread& thread, Value value);
Thrown throw_error(Thread& thread, Intrinsic type, std::string_view message);
Thrown throw_type_error(Thread& thread, std::string_view message);
Thrown throw_range_error(Thread& thread, std::string_view message);
Thrown throw_reference_error(Thread& thread, std::string_view message);
Thrown throw_syntax_error(Thread& thread, std::string_view message);
Thrown throw_syntax_error_at(Thread& thread, std::shared_ptr<const Source> source, int line, int column,
                             std::string_view message);
// "<value> is not <expected>", as in throw_is_not(thread, callback, "a function").
Thrown throw_is_not(Thread& thread, Value value, std::string_view expected);
// These two name the running built-in.
Thrown throw_incompatible_receiver(Thread& thread, Value receiver);
Thrown throw_needs_new(Thread& thread);
Thrown throw_refused_store(Thread& thread, Value base, PropertyKey key);  // Says why try_set gave false.

// These run no script.
std::string constructor_name(Thread& thread, const Object& object);  // Empty if it has none.
std::string describe_error(Thread& thread, const Object& error);     // "Name: message"
std::string describe(Thread& thread, Value value);                   // Briefly, for a message.

inline Result<void> require_callable(Thread& thread, Value value) {
  return is_callable(value) || has_call_handler(thread, value) ? Result<void>()
                                                               : throw_is_not(thread, value, "a function");
}
inline Result<void> require_object(Thread& thread, Value value) {
  return is_object(value) ? Result<void>() : throw_is_not(thread, value, "an object");
}
// RequireInternalSlot, for a built-in's receiver.
template <class T>
Result<T*> receiver_as(Thread& thread, Arguments arguments) {
  if (T* object = as<T>(arguments.receiver())) return object;
  return throw_incompatible_receiver(thread, arguments.receiver());
}

struct Completion {
  Value value;  // The result, or what was thrown.
  bool is_abrupt = false;
};

// Runs a body that returns Result<Value>, and catches what it throws. The Catcher must exist before the error is
// raised, which is why this takes a body and not a Result.
template <class Body>
Completion attempt(Thread& thread, Body body) {
  Catcher catcher(thread);
  Result<Value> result = body();
  return result.threw() ? Completion{catcher.recover(), true} : Completion{result.value()};
}

}  // namespace weft::js
