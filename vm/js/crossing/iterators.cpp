// JavaScript's iterators over coroutines, and over the values that other languages iterate.
#include <algorithm>

#include "vm/js/builtins/builtins.h"
#include "vm/js/crossing/crossing.h"
#include "vm/stack/coroutine.h"
#include "vm/stack/scanned_call.h"

namespace weft::js {
namespace {

// Makes the prototype on first use. All realms share it.
Object* prototype_with(Thread& thread, Object*& known, std::span<const Native> methods) {
  if (known) return known;
  Realm::Scope scope(thread, Realm::main(thread));
  known = Object::create(thread, intrinsic(thread, Intrinsic::IteratorPrototype));
  define_natives(thread, *known, methods);
  return known;
}

bool can_resume(const Thread& coroutine) {
  return coroutine.status == Thread::Status::Fresh || coroutine.status == Thread::Status::Suspended;
}

// In a built-in, runs `change` on a coroutine. Gives the first value that came from it.
template <class Change>
Result<Value> switch_to(Thread& thread, Change change) {
  Value* first = thread.stack_end();
  Resumed resumed = TRY(scanned(thread, [&] { return Result(change()); }));
  Value value = thread.stack_end() > first ? *first : Value::nil();
  thread.pop_to(first);
  if (resumed == Resumed::Ok) return from_shared(thread, value);
  if (resumed == Resumed::Failed) return kAnswers.raise_shared(thread, value);
  return throw_range_error(thread, "There is no room on the stack to resume a coroutine");
}

struct CoroutineIterator : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) { visitor.pointer(coroutine); }

  Thread* coroutine;
};

constinit const ObjectClass CoroutineIterator::kClass = define_class<CoroutineIterator>("Coroutine Iterator");

Result<Thread*> idle_coroutine(Thread& thread, Arguments arguments) {
  Thread* coroutine = TRY(receiver_as<CoroutineIterator>(thread, arguments))->coroutine;
  return coroutine->is_active() ? throw_type_error(thread, "The coroutine is already running") : Result(coroutine);
}

Result<Value> coroutine_next(Thread& thread, Arguments arguments) {
  Thread& coroutine = *TRY(idle_coroutine(thread, arguments));
  if (!can_resume(coroutine)) return create_iterator_result(thread, Value::undefined(), true);
  Value sent = to_shared(thread, arguments[0]);
  Value value = TRY(resume_coroutine(thread, coroutine, {&sent, std::min<size_t>(arguments.size(), 1)}));
  return create_iterator_result(thread, value, !can_resume(coroutine));
}

Result<Value> coroutine_return(Thread& thread, Arguments arguments) {
  Thread& coroutine = *TRY(idle_coroutine(thread, arguments));
  if (can_resume(coroutine)) TRY(switch_to(thread, [&] { return close_coroutine(thread, coroutine); }));
  return create_iterator_result(thread, arguments[0], true);
}

constexpr Native kCoroutineMethods[] = {{"Coroutine.next", coroutine_next}, {"Coroutine.return", coroutine_return}};

Result<Value> iterate_coroutine(Thread& thread, Arguments arguments) {
  if (!arguments.receiver().is_thread()) return throw_incompatible_receiver(thread, arguments.receiver());
  Object* prototype = prototype_with(thread, CrossingState::of(thread).coroutine_iterator_prototype, kCoroutineMethods);
  auto* iterator = create<CoroutineIterator>(thread, prototype);
  iterator->coroutine = arguments.receiver().as_thread();
  return iterator;
}

struct ForeignIterator : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) {
    for (Value value : {iteration.iterator, iteration.step})
      if (value.is_cell()) visitor.push(value.as_cell());
  }

  const Protocol* owner;  // Null once it has ended, and during a step.
  Iteration iteration;
};

constinit const ObjectClass ForeignIterator::kClass = define_class<ForeignIterator>("Foreign Iterator");

Result<Value> foreign_next(Thread& thread, Arguments arguments) {
  ForeignIterator& self = *TRY(receiver_as<ForeignIterator>(thread, arguments));
  const Protocol* owner = std::exchange(self.owner, nullptr);
  Value value = owner ? TRY(owner->step_iteration(as_asker(thread), self.iteration)) : Value::nil();
  if (!value.is_nil()) self.owner = owner;
  return create_iterator_result(thread, TRY(from_shared(thread, value)), value.is_nil());
}

Result<Value> foreign_return(Thread& thread, Arguments arguments) {
  ForeignIterator& self = *TRY(receiver_as<ForeignIterator>(thread, arguments));
  if (const Protocol* owner = std::exchange(self.owner, nullptr))
    TRY(owner->end_iteration(as_asker(thread), self.iteration));
  return create_iterator_result(thread, arguments[0], true);
}

constexpr Native kForeignIteratorMethods[] = {{"Iterator.next", foreign_next}, {"Iterator.return", foreign_return}};

Result<Value> iterate_foreign(Thread& thread, Arguments arguments) {
  Value self = arguments.receiver();
  if (!is_foreign(self)) return throw_incompatible_receiver(thread, self);
  const Protocol& owner = Protocol::of(thread, self);
  return iterator_over(thread, owner, TRY(owner.begin_iteration(as_asker(thread), self)));
}

constexpr Native kIterateCoroutine("Coroutine[Symbol.iterator]", iterate_coroutine);
constexpr Native kIterateForeign("[Symbol.iterator]", iterate_foreign);

}  // namespace

Value iterator_over(Thread& thread, const Protocol& owner, Iteration iteration) {
  auto* iterator = create<ForeignIterator>(
      thread, prototype_with(thread, CrossingState::of(thread).foreign_iterator_prototype, kForeignIteratorMethods));
  iterator->owner = &owner;
  iterator->iteration = iteration;
  return iterator;
}

Value iterator_method_of_foreign(Thread& thread, Value self) {
  if (self.is_thread()) return Function::create(thread, kIterateCoroutine);
  switch (Protocol::of(thread, self).iterability(thread, self)) {
    case Iterable::ByElements: return intrinsic(thread, Intrinsic::ArrayValues);
    case Iterable::ByIterator: return Function::create(thread, kIterateForeign);
    case Iterable::No: break;
  }
  return Value::undefined();
}

Result<Value> resume_coroutine(Thread& thread, Thread& coroutine, std::span<const Value> shared_arguments) {
  return switch_to(thread, [&] { return resume(thread, coroutine, shared_arguments); });
}

}  // namespace weft::js
