// JavaScript's side of the crossing protocol.
#pragma once

#include "vm/js/crossing/values.h"
#include "vm/js/runtime/errors.h"

namespace weft::js {

// JavaScript's values, for other languages. Its answers take any value for `self`, in the shared form.
class Answers final : public Protocol {
 public:
  // answers.cpp
  std::string_view title() const override { return "JavaScript"; }
  Value share(Thread& thread, Value own) const override { return to_shared(thread, own); }
  Result<Value> adopt(Thread& thread, Value shared) const override { return from_shared(thread, shared); }

  Result<Value> read(Asker asker, Value self, Key key) const override;
  Result<void> write(Asker asker, Value self, Key key, Value value) const override;
  Result<Value> length(Asker asker, Value self) const override;
  Result<Traversal> traverse(Asker asker, Value self, Key after, Traversal recent) const override;
  Result<KeyAndValue> next_entry(Asker asker, Value self, Traversal& traversal, Key::Counting counting) const override;

  Iterable iterability(Thread&, Value) const override { return Iterable::ByIterator; }
  Result<Iteration> begin_iteration(Asker asker, Value self) const override;
  Result<Value> step_iteration(Asker asker, Iteration iteration) const override;
  Result<void> end_iteration(Asker asker, Iteration iteration) const override;

  Result<Value> to_text(Asker asker, Value self) const override;
  Result<Value> construct(Asker asker, Value self, std::span<const Value> arguments) const override;

  Result<Value> to_json(Asker asker, Value self) const override;

  // operators.cpp
  Result<std::optional<Value>> operate(Asker asker, Operator operation, Value left, Value right) const override;

  // calls.cpp
  Returned call(Asker asker, Value* call_base, uint32_t count, bool is_method) const override;
  Returned share_outcome(Thread& thread, Returned returned) const override;
  Returned adopt_outcome(Thread& thread, const Value* callee_base, Returned returned) const override;

  Value share_error(Thread& thread, Value own) const override;
  Thrown raise_shared(Thread& thread, Value shared) const override;
  void note_foreign_error(Thread& thread, Value error) const override;
  Result<Value> call_message_handler(Thread& thread, Value handler, Value error) const override;
  std::optional<std::string> error_message(Thread& thread, Value self) const override;
  std::string departed_frames(Thread& thread, Value self) const override;
};

extern const Answers kAnswers;

struct CrossingState final : AgentPart {
  static constexpr Id kId = Id::Crossing;
  static CrossingState& of(Thread& thread) { return Agent::of(thread).part<CrossingState>(); }

  void visit_roots(gc::RootVisitor& visitor) override;

  // The error that last crossed between languages, in both forms, so that an error which crosses straight back keeps
  // its identity. Nil if there is none.
  Value own_error, shared_error;
  std::vector<StackEntry> foreign_trace;  // Of the last string that another language raised.

  Object* coroutine_iterator_prototype = nullptr;
  Object* foreign_iterator_prototype = nullptr;
};

inline Asker as_asker(Thread& thread) { return {thread, kLanguage}; }

// view.cpp: the objects of other languages, for JavaScript.
extern const InternalMethods kForeignMethods;

// operators.cpp: for when an operand is another language's object. Throws if that has no hook for the operator.
Result<Value> operate_on_foreign(Thread& thread, Operator operation, Value left, Value right);

// hints.cpp: a hint to add to an error in the top frame. Empty unless another language called that frame.
std::string hint_for_caller(Thread& thread, Slip slip);

// iterators.cpp: the Symbol.iterator of another language's object, or undefined.
Value iterator_method_of_foreign(Thread& thread, Value self);
Value iterator_over(Thread& thread, const Protocol& owner, Iteration iteration);
// Call this only from a built-in. Gives the first value that the coroutine yields or returns.
Result<Value> resume_coroutine(Thread& thread, Thread& coroutine, std::span<const Value> shared_arguments);

}  // namespace weft::js
