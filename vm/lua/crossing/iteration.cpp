// Lua's generic `for`, run a step at a time by another language.
//
// An Iteration's iterator is a table of the loop's four values. Until the first step it may instead hold a function
// that gives those, as `pairs` and `lfs.dir` do, and the arguments for it.
#include "vm/lua/crossing/crossing.h"
#include "vm/lua/crossing/lists.h"
#include "vm/lua/library/support.h"
#include "vm/lua/semantics.h"

namespace weft::lua {
namespace {

enum Part : uint8_t { kFunction = 1, kState, kControl, kClosing };
constexpr std::string_view kArgumentCount = "n";

Result<void> fill(Thread& thread, Object& table, std::span<const Value> values) {
  for (int64_t index = 1; Value value : values) TRY(set_element(thread, table, index++, value));
  return {};
}

Returned next_index(Thread& thread, Arguments arguments) {
  Value index = Value::integer(upvalue(arguments, 0).get().as_integer() + 1);
  upvalue(arguments, 0).set(*thread.runtime, index);
  return get(thread, arguments[0], index);
}

constexpr Builtin kNextIndex("", next_index);

Result<void> close(Thread& thread, Object& loop) {
  Value closing = loop.get_integer(kClosing);
  TRY(set_element(thread, loop, kClosing, Value::nil()));
  if (Value handler = metamethod(thread, closing, Metamethod::Close); !handler.is_nil())
    TRY(call(thread, handler, {closing, Value::nil()}));
  return {};
}

// The first call is given every argument. If it gives a function, its results are the loop's values.
Result<std::span<Value>> call_iterator(Thread& thread, Object& loop) {
  Value count = get_field(thread, loop, kArgumentCount);
  if (!count.is_nil()) {
    std::vector<Value> arguments;
    for (int64_t i = 0; i < count.as_integer(); i++) arguments.push_back(loop.get_integer(kState + i));
    set_field(thread, loop, kArgumentCount, Value::nil());
    std::span<Value> first = TRY(call_for_all(thread, loop.get_integer(kFunction), arguments));
    if (first.empty() || !first[0].is_function()) return first;
    for (size_t i = 0; i < kClosing; i++)
      TRY(set_element(thread, loop, static_cast<int64_t>(i) + 1, i < first.size() ? first[i] : Value::nil()));
  }
  return call_for_all(thread, loop.get_integer(kFunction),
                      std::array{loop.get_integer(kState), loop.get_integer(kControl)});
}

Result<Value> step(Thread& thread, Object& loop) {
  std::span<Value> results = TRY(call_iterator(thread, loop));
  if (results.empty() || results[0].is_nil()) {
    TRY(close(thread, loop));
    return Value::nil();
  }
  TRY(set_element(thread, loop, kControl, results[0]));
  if (results.size() == 1) return results[0];
  Object* list = new_table(thread);
  TRY(fill(thread, *list, results));
  settle(thread, *list, true);
  return Value(list);
}

}  // namespace

Result<Iteration> iteration_by(Thread& thread, std::span<const Value> function_and_arguments) {
  Object* loop = new_table(thread, 1);
  TRY(fill(thread, *loop, function_and_arguments));
  if (function_and_arguments.size() > 1)
    set_field(thread, *loop, kArgumentCount, Value::integer(std::ssize(function_and_arguments) - 1));
  return Iteration{.iterator = loop};
}

// A table that is no list is iterated as by `ipairs`, if that can be what is meant.
Iterable Answers::iterability(Thread& thread, Value self) const {
  if (check_list(thread, self)) return Iterable::ByElements;
  bool has_elements = !metamethod(thread, self, Metamethod::Length).is_nil() ||
                      (self.is_object() && (!self.as_object()->get_integer(1).is_nil() || may_become_list(self)));
  return has_elements ? Iterable::ByIterator : Iterable::No;
}

Result<Iteration> Answers::begin_iteration(Asker asker, Value self) const {
  return run_script(asker, [&]() -> Result<Iteration> {
    Object* loop = new_table(asker.thread);
    TRY(fill(asker.thread, *loop, std::array{Value(new_builtin(asker.thread, kNextIndex, {Value::integer(0)})), self}));
    return Iteration{.iterator = loop};
  });
}

Result<Value> Answers::step_iteration(Asker asker, Iteration iteration) const {
  return run_script(asker, [&] { return step(asker.thread, *iteration.iterator.as_object()); });
}

Result<void> Answers::end_iteration(Asker asker, Iteration iteration) const {
  return run_script(asker, [&] { return close(asker.thread, *iteration.iterator.as_object()); });
}

}  // namespace weft::lua
