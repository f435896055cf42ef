#include "vm/polyglot/waiting.h"

#include "vm/js/builtins/builtins.h"
#include "vm/lua/library/support.h"
#include "vm/node/host.h"
#include "vm/polyglot/border.h"
#include "vm/stack/coroutine.h"

namespace weft::polyglot {
namespace {

bool can_resume(const Thread& coroutine) {
  return coroutine.status == Thread::Status::Fresh || coroutine.status == Thread::Status::Suspended;
}

// In a built-in, runs `change` on a coroutine. Gives the first value that came from it, as JavaScript's.
template <class Change>
Result<Value> switch_to(Thread& thread, Change change) {
  Value* first = thread.stack_end();
  Resumed resumed = TRY(scanned(thread, [&] { return Result(change()); }));
  Value value = thread.stack_end() > first ? *first : Value::nil();
  thread.pop_to(first);
  if (resumed == Resumed::Ok) return to_javascript(thread, value);
  if (resumed == Resumed::Failed) return js::throw_value(thread, Border::of(thread).error_to_javascript(thread, value));
  return js::throw_range_error(thread, "There is no room on the stack to resume a coroutine");
}

struct CoroutineIterator : js::Object {
  static const js::ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) { visitor.pointer(coroutine); }

  Thread* coroutine;
};

constinit const js::ObjectClass CoroutineIterator::kClass = js::define_class<CoroutineIterator>("Coroutine Iterator");

Result<Thread*> idle_coroutine(Thread& thread, js::Arguments arguments) {
  Thread* coroutine = TRY(js::receiver_as<CoroutineIterator>(thread, arguments))->coroutine;
  bool is_active = coroutine->status == Thread::Status::Running || coroutine->status == Thread::Status::Resuming;
  return is_active ? js::throw_type_error(thread, "The coroutine is already running") : Result(coroutine);
}

Result<Value> coroutine_next(Thread& thread, js::Arguments arguments) {
  Thread& coroutine = *TRY(idle_coroutine(thread, arguments));
  if (!can_resume(coroutine)) return js::create_iterator_result(thread, Value::undefined(), true);
  Value sent = to_lua(thread, arguments[0]);
  Value value =
      TRY(switch_to(thread, [&] { return resume(thread, coroutine, {&sent, std::min<size_t>(arguments.size(), 1)}); }));
  return js::create_iterator_result(thread, value, !can_resume(coroutine));
}

Result<Value> coroutine_return(Thread& thread, js::Arguments arguments) {
  Thread& coroutine = *TRY(idle_coroutine(thread, arguments));
  if (can_resume(coroutine)) TRY(switch_to(thread, [&] { return close_coroutine(thread, coroutine); }));
  return js::create_iterator_result(thread, arguments[0], true);
}

Result<Value> iterate_coroutine(Thread& thread, js::Arguments arguments) {
  if (!arguments.receiver().is_thread()) return js::throw_incompatible_receiver(thread, arguments.receiver());
  auto* iterator = js::create<CoroutineIterator>(thread, Border::of(thread).coroutine_iterator_prototype);
  iterator->coroutine = arguments.receiver().as_thread();
  return iterator;
}

constexpr js::Native kIteratorMethods[] = {{"Coroutine.next", coroutine_next}, {"Coroutine.return", coroutine_return}};
constexpr js::Native kIterateCoroutine("Coroutine[Symbol.iterator]", iterate_coroutine);

// Its state is the coroutine, for as long as that waits.
Result<Value> wake(Thread& thread, js::Arguments arguments) {
  Value waiter = arguments.callee().state(0);
  if (!waiter.is_thread() || waiter.as_thread()->status != Thread::Status::Suspended) return Value::undefined();
  return switch_to(thread, [&] { return resume(thread, *waiter.as_thread(), {}); });
}

constexpr js::Native kWake("", wake);

// Whoever resumes it early finds that it yields again. An error after the wait becomes an unhandled rejection.
Result<void> suspend_until_settled(Thread& thread, js::Promise& promise) {
  js::Function* waker = js::Function::create(thread, kWake, {&thread});
  thread.push(waker);
  js::perform_promise_then(thread, promise, waker, waker, {js::Promise::create(thread)});
  Value* end = thread.stack_end();
  for (Value passed = &promise; promise.status == js::Promise::Status::Pending; thread.pop_to(end))
    TRY(yield(thread, {&passed, 1}));
  waker->set_state(thread, 0, Value::undefined());
  return {};
}

// The upvalues of these two are the iterator, or nil once it has ended, and its `next`.
Returned step_iterator(Thread& thread, Arguments arguments) {
  Box& iterator = lua::upvalue(arguments, 0);
  Value self = iterator.get();
  if (self.is_nil()) return self;
  iterator.set(*thread.runtime, Value::nil());
  return use_javascript(thread, [&]() -> Result<Value> {
    Value value = TRY(js::iterator_step_value(thread, {self, lua::upvalue(arguments, 1).get()}));
    if (value.is_nil()) return Value::undefined();
    iterator.set(*thread.runtime, self);
    return value.is_nullish() ? kNull : value;  // Nil would end the loop.
  });
}

Returned close_iterator(Thread& thread, Arguments arguments) {
  return use_javascript(thread, [&]() -> Result<Value> {
    if (Value iterator = lua::upvalue(arguments, 0).get(); !iterator.is_nil())
      TRY(js::iterator_close(thread, iterator));
    return Value::undefined();
  });
}

constexpr Builtin kStepIterator("", step_iterator), kCloseIterator("", close_iterator);

}  // namespace

js::Object* create_coroutine_iterator_prototype(Thread& thread) {
  js::Object* prototype = js::Object::create(thread, js::intrinsic(thread, js::Intrinsic::IteratorPrototype));
  js::define_natives(thread, *prototype, kIteratorMethods);
  return prototype;
}

Value iterator_method_of_coroutines(Thread& thread) { return js::Function::create(thread, kIterateCoroutine); }

Returned await_promise(Thread& thread, Arguments arguments) {
  Value awaited = TRY(use_javascript(thread, [&]() -> Result<Value> {
    return js::promise_resolve(thread, js::intrinsic(thread, js::Intrinsic::Promise),
                               TRY(to_javascript(thread, arguments[0])));
  }));
  thread.push(awaited);
  js::Promise& promise = *js::as<js::Promise>(awaited);
  if (thread.is_yieldable()) TRY(suspend_until_settled(thread, promise));
  return use_javascript(thread, [&] { return js::node::Host::of(thread).wait_for(thread, promise); });
}

Returned iterate_javascript(Thread& thread, Arguments arguments) {
  Value step = TRY(use_javascript(thread, [&]() -> Result<Value> {
    js::IteratorRecord record = TRY(js::get_iterator(thread, TRY(to_javascript(thread, arguments[0]))));
    return lua::new_builtin(thread, kStepIterator, {record.iterator, record.next});
  }));
  Function* close = Function::create(*thread.runtime, &kCloseIterator, 1);
  close->captures()[0] = step.as_function()->captures()[0];
  Object* closer = lua::new_table(thread);
  lua::set_field(thread, *closer, "__close", close);
  closer->set_metatable(*thread.runtime, closer);
  return arguments.results(step, Value::nil(), Value::nil(), closer);
}

}  // namespace weft::polyglot
