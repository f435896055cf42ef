// Calls and errors between the languages. A call converts its arguments where they lie and enters the callee directly,
// so the two frames are neighbours; the result, or the error, is converted on the way back.
#pragma once

#include "vm/js/runtime/array.h"
#include "vm/js/runtime/border.h"
#include "vm/js/runtime/errors.h"
#include "vm/polyglot/values.h"
#include "vm/stack/crossing.h"
#include "vm/stack/scanned_call.h"

namespace weft::polyglot {

class Border final : public js::Border, public Crossing {
 public:
  static Border& of(Thread& thread) { return static_cast<Border&>(*thread.runtime->crossing); }
  void install(Thread& thread);  // Both languages must be there.

  const js::InternalMethods& methods() const override;
  bool is_array(Value foreign) const override;
  Returned call(Thread& thread, Value* call_base, uint32_t count) override;
  void visit_roots(gc::RootVisitor& visitor) override;

  Returned call_javascript(Thread& thread, Value* call_base, uint32_t count, CallCache& cache) override;
  Returned finish_call(Thread& thread, const Value* callee_base, Returned returned) override;
  void note_error(Thread& thread, Value error) override;
  Result<Value> run_message_handler(Thread& thread, Value handler, Value error) override;
  std::optional<std::string> describe_error(Thread& thread, Value error) override;
  Returned next(Thread& thread, Arguments arguments) override;

  // In a method call the first argument becomes `this`.
  Returned enter_javascript(Thread& thread, Value* call_base, uint32_t count, bool is_method);
  // An error that goes straight back is the value that it was.
  Value error_to_lua(Thread& thread, Value error);
  Value error_to_javascript(Thread& thread, Value error);

  js::Object* coroutine_iterator_prototype = nullptr;

 private:
  Returned return_to_javascript(Thread& thread, Returned returned, size_t resource_count);
  Returned return_to_lua(Thread& thread, Returned returned);
  Thrown leave_lua_with_error(Thread& thread, size_t resource_count);

  // The error that crossed last. The first is nil if there is none.
  Value as_javascript_, as_lua_;
  std::vector<js::StackEntry> lua_trace_;  // Of the last error that Lua raised.

  // Where `next` last was, so that a traversal lists the keys only once.
  struct {
    uint64_t object = 0;  // Only compared.
    js::Array* keys = nullptr;
    uint32_t position = 0;
  } traversal_;
};

// For a function of Lua's whose body uses JavaScript's operations, and gives a JavaScript value.
template <class Body>
Result<Value> use_javascript(Thread& thread, Body body) {
  js::Completion outcome = js::attempt(thread, body);
  if (outcome.is_abrupt) return thread.raise(Border::of(thread).error_to_lua(thread, outcome.value));
  return to_lua(thread, outcome.value);
}

// The reverse.
template <class Body>
Result<Value> use_lua(Thread& thread, Body body) {
  js::Completion outcome = TRY(scanned(thread, [&] { return Result(js::attempt(thread, body)); }));
  if (outcome.is_abrupt) return js::throw_value(thread, Border::of(thread).error_to_javascript(thread, outcome.value));
  return to_javascript(thread, outcome.value);
}

// The value is Lua's. An integer becomes a BigInt where nothing else will do.
Result<void> store_in_javascript(Thread& thread, Value object, js::PropertyKey key, Value value);
Object* create_metatable_for_javascript(Thread& thread);
js::Object* create_coroutine_iterator_prototype(Thread& thread);
Value iterator_method_of_coroutines(Thread& thread);

}  // namespace weft::polyglot
