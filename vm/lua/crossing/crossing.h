// Lua's side of the crossing protocol. Its values are in the shared form as they are.
#pragma once

#include "vm/lua/state.h"
#include "vm/stack/builtin.h"
#include "vm/stack/protocol.h"
#include "vm/stack/scanned_call.h"

namespace weft::lua {

// answers.cpp: Lua's values, for other languages.
class Answers final : public Protocol {
 public:
  std::string_view title() const override { return "Lua"; }

  Result<Value> read(Asker asker, Value self, Key key) const override;
  Result<void> write(Asker asker, Value self, Key key, Value value) const override;
  Result<Value> length(Asker asker, Value self) const override;
  Result<Traversal> traverse(Asker asker, Value self, Key after, Traversal recent) const override;
  Result<KeyAndValue> next_entry(Asker asker, Value self, Traversal& traversal, Key::Counting counting) const override;

  bool has_storage(Value self) const override { return self.is_object(); }
  bool inherits(Thread& thread, Value self) const override;
  Value read_stored(Thread& thread, Value self, Key key) const override;
  Result<void> write_stored(Asker asker, Value self, Key key, Value value) const override;
  bool is_list(Thread& thread, Value self) const override;
  bool check_list(Thread& thread, Value self) const override;
  bool truncate(Thread& thread, Value self, int64_t length) const override;

  // iteration.cpp
  Iterable iterability(Thread& thread, Value self) const override;
  Result<Iteration> begin_iteration(Asker asker, Value self) const override;
  Result<Value> step_iteration(Asker asker, Iteration iteration) const override;
  Result<void> end_iteration(Asker asker, Iteration iteration) const override;

  bool has_own_text(Thread& thread, Value self) const override;
  Result<Value> to_text(Asker asker, Value self) const override;

  Result<std::optional<Value>> operate(Asker asker, Operator operation, Value left, Value right) const override;
  Value call_handler(Thread& thread, Value self) const override;
  std::string hint(Frame& caller, Slip slip) const override;

  bool has_receiver_parameter(const Code& code) const override;
  bool is_calling_method(Thread& thread) const override;

 private:
  template <class Body>
  auto run_script(Asker asker, Body body) const {
    return scanned(asker.thread, [&] { return asker.relay(*this, body); });
  }
  static bool may_become_list(Value self);  // It is an empty table, and is not settled.
};

extern const Answers kAnswers;

// A loop for kAnswers to step: of an iterator with its state, or of a function such as `pairs` with its arguments.
Result<Iteration> iteration_by(Thread& thread, std::span<const Value> function_and_arguments);

// view.cpp: the values of other languages, for Lua.
inline Asker as_asker(Thread& thread) { return {thread, kLanguage}; }
// An object that Lua reaches through the protocol.
inline bool is_foreign_object(Thread& thread, Value value) {
  return value.is_instance() || (value.is_userdata() && &thread.runtime->language_of(value) != &kLanguage);
}
Object* create_metatable_for_foreign_values(Thread& thread);
Returned next_of_foreign_object(Thread& thread, Arguments arguments);
// The results of a call that start a generic `for` over a value that its owner iterates by an iterator.
Returned iterate_foreign_value(Thread& thread, Arguments arguments, const Protocol& owner);

}  // namespace weft::lua
