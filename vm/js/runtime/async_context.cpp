#include "vm/js/runtime/async_context.h"

#include "vm/js/builtins/builtins.h"

namespace weft::js {
namespace {

struct AsyncContext : Object {
  static const ObjectClass kClass;
  // kCoroutine and kOfResumer are nil unless a coroutine has entered the context, and has neither left it nor waited
  // since.
  enum Field : uint8_t { kStores, kCoroutine, kOfResumer, kCount };

  Value operator[](Field field) const { return fields[field].get(); }
  void visit_references(gc::Visitor& visitor) { visitor.slots(fields, kCount); }

  Slot fields[kCount];
};

constinit const ObjectClass AsyncContext::kClass = define_class<AsyncContext>("AsyncContext");

// The current context, if this coroutine entered it. Otherwise null.
AsyncContext* entered_by(Thread& thread) {
  auto* context = as<AsyncContext>(async_context(thread));
  return context && (*context)[AsyncContext::kCoroutine].is_identical(&thread) ? context : nullptr;
}

// Callbacks may keep a context for long, and it must not keep a chain of others.
void forget_resumer(Thread& thread, AsyncContext& context) {
  for (auto field : {AsyncContext::kCoroutine, AsyncContext::kOfResumer})
    context.fields[field].set(heap_of(thread), context, Value::nil());
}

// The job holds an Array of the inner job's values, the context, and the inner job's function.
Result<void> run_wrapped(Thread& thread, const Job& job) {
  Array& values = *as<Array>(job.first);
  Job inner{reinterpret_cast<decltype(Job::run)>(job.third.as_pointer()), values.get_integer(0), values.get_integer(1),
            values.get_integer(2)};
  return run_in_async_context(thread, job.second, [&] { return inner.run(thread, inner); });
}

}  // namespace

Job wrap_in_async_context(Thread& thread, const Job& job) {
  Array* values = Array::create(thread, std::array{job.first, job.second});
  if (!job.third.is_nil()) values->append(thread, job.third);
  return {run_wrapped, values, async_context(thread), Value::pointer(reinterpret_cast<const void*>(job.run))};
}

Value async_stores(Thread& thread) {
  auto* context = as<AsyncContext>(async_context(thread));
  return context ? (*context)[AsyncContext::kStores] : Value::undefined();
}

Value enter_async_context(Thread& thread, Value stores) {
  Value outer = async_context(thread);
  auto* context = create<AsyncContext>(thread, nullptr);
  context->fields[AsyncContext::kStores].initialize(heap_of(thread), stores);
  if (&thread != thread.runtime->main_thread) {
    AsyncContext* own = entered_by(thread);
    context->fields[AsyncContext::kCoroutine].initialize(heap_of(thread), &thread);
    context->fields[AsyncContext::kOfResumer].initialize(heap_of(thread),
                                                         own ? (*own)[AsyncContext::kOfResumer] : outer);
  }
  Agent::of(thread).async_context = context;
  return outer.is_nil() ? Value::undefined() : outer;
}

void leave_async_context(Thread& thread, Value outer) {
  if (AsyncContext* own = entered_by(thread)) forget_resumer(thread, *own);
  Agent::of(thread).async_context = as<AsyncContext>(outer) ? outer : Value::nil();
}

void step_out_of_async_context(Thread& coroutine) {
  AsyncContext* own = entered_by(coroutine);
  if (!own) return;
  Agent::of(coroutine).async_context = (*own)[AsyncContext::kOfResumer];
  forget_resumer(coroutine, *own);
}

}  // namespace weft::js
