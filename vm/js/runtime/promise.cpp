// #sec-promise-abstract-operations, #sec-promise-jobs
#include "vm/js/runtime/promise.h"

#include "vm/js/execution/support.h"
#include "vm/js/runtime/async_context.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/modules.h"
#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/peek.h"
#include "vm/js/runtime/pristine.h"
#include "vm/stack/profile_probe.h"
#include "vm/support/one_of.h"

namespace weft::js {
namespace {

// As `create`, but looks the shape up only once. It is for the objects that every `await` makes.
template <class T>
T* create_often(Thread& thread, Object* prototype, Shape*& shape) {
  static_assert(std::is_trivially_destructible_v<T>);
  if (shape == nullptr) shape = Object::empty_shape(thread, T::kClass, prototype);
  T* object = new (heap_of(thread).allocate_unfilled(sizeof(T))) T();
  weft::Object::initialize_header(object, shape, CellKind::SpecialObject);
  return object;
}

// What waits for a promise: a pair of handlers and the promise for their result, or an `await` and its context.
struct Reaction : Object {
  static const ObjectClass kClass;
  enum Field : uint8_t {
    kEarlier,
    kOnFulfilled,
    kOnRejected,
    kPromise,
    kResolve,
    kReject,
    kAsyncContext,
    kCount,
    kContext = kPromise
  };

  Value operator[](Field field) const { return fields[field].get(); }
  void visit_references(gc::Visitor& visitor) { visitor.slots(fields, kCount); }

  Slot fields[kCount];
  Resume resume;
};

constinit const ObjectClass Reaction::kClass = define_class<Reaction>("PromiseReaction");

Result<void> run_reaction(Thread& thread, const Job& job) {
  const Reaction& reaction = *as<Reaction>(job.first);
  Completion outcome{job.second, job.third.tag() == Tag::True};
  if (Value context = reaction[Reaction::kAsyncContext]; !context.is_nil()) [[unlikely]]
    Agent::of(thread).async_context = context;
  if (reaction.resume) return reaction.resume(thread, reaction[Reaction::kContext], outcome.value, outcome.is_abrupt);
  Value handler = reaction[outcome.is_abrupt ? Reaction::kOnRejected : Reaction::kOnFulfilled];
  if (is_callable(handler)) {
    outcome = attempt(thread, [&] {
      thread.catcher->receiver = reaction[Reaction::kPromise];
      return call(thread, handler, Value::undefined(), {job.second});
    });
  }
  PromiseCapability result{reaction[Reaction::kPromise], reaction[Reaction::kResolve], reaction[Reaction::kReject]};
  return outcome.is_abrupt ? result.reject(thread, outcome.value) : result.resolve(thread, outcome.value);
}

Job job_for(Value reaction, const Promise& settled) {
  return {run_reaction, reaction, settled.result.get(), Value::boolean(settled.status == Promise::Status::Rejected)};
}

// An `await` of what is settled already needs no Reaction, outside any async context.
// The job has the context, the outcome and the Resume.
template <bool kIsRejected>
Result<void> resume_directly(Thread& thread, const Job& job) {
  return reinterpret_cast<Resume>(job.third.as_pointer())(thread, job.first, job.second, kIsRejected);
}

void note_handler(Thread& thread, Promise& promise) {
  if (!std::exchange(promise.is_handled, true) && promise.status == Promise::Status::Rejected)
    Agent::of(thread).host.track_rejection(thread, promise);
}

void add_reaction(Thread& thread, Promise& promise, Reaction& reaction) {
  note_handler(thread, promise);
  if (Value context = async_context(thread); !context.is_nil()) [[unlikely]]
    reaction.fields[Reaction::kAsyncContext].initialize(heap_of(thread), context);
  if (promise.status != Promise::Status::Pending) return enqueue_job(thread, job_for(&reaction, promise));
  reaction.fields[Reaction::kEarlier].initialize(heap_of(thread), promise.result.get());
  promise.result.set(heap_of(thread), promise, &reaction);
}

void settle(Thread& thread, Promise& promise, Promise::Status status, Value value) {
  Value latest = promise.result.get();
  promise.result.set(heap_of(thread), promise, value);
  promise.status = status;
  if (latest.is_nil()) return;
  std::deque<Job>& jobs = Agent::of(thread).jobs;
  if ((*as<Reaction>(latest))[Reaction::kEarlier].is_nil()) return jobs.push_back(job_for(latest, promise));
  auto earlier_jobs = static_cast<ptrdiff_t>(jobs.size());
  for (; !latest.is_nil(); latest = (*as<Reaction>(latest))[Reaction::kEarlier])
    jobs.push_back(job_for(latest, promise));
  std::reverse(jobs.begin() + earlier_jobs, jobs.end());
}

Result<void> follow_thenable(Thread& thread, const Job& job) {
  // No script would see the resolving functions, nor the promise that `then` makes.
  Promise* followed = Promise::if_pristine(thread, job.second);
  if (followed && job.third.is_identical(intrinsic(thread, Intrinsic::PromiseThen))) {
    perform_promise_then(thread, *followed, Value::undefined(), Value::undefined(), {job.first});
    return {};
  }
  PromiseCapability functions = create_resolving_functions(thread, *as<Promise>(job.first));
  Completion outcome = attempt(thread, [&] {
    return call(thread, job.third, job.second, {functions.resolve_function, functions.reject_function});
  });
  return outcome.is_abrupt ? functions.reject(thread, outcome.value) : Result<void>();
}

// The two resolving functions share one box, which the first call of either empties.
template <void (Promise::*kSettle)(Thread&, Value)>
Result<Value> settle_once(Thread& thread, Arguments arguments) {
  if (Promise* promise = as<Promise>(arguments.callee().state(0))) {
    arguments.callee().set_state(thread, 0, Value::undefined());
    (promise->*kSettle)(thread, arguments[0]);
  }
  return Value::undefined();
}

Result<Value> record_functions(Thread& thread, Arguments arguments) {
  Function& self = arguments.callee();
  if (!self.state(0).is_undefined() || !self.state(1).is_undefined())
    return throw_type_error(thread, "Promise executor has already been invoked with non-undefined arguments");
  self.set_state(thread, 0, arguments[0]);
  self.set_state(thread, 1, arguments[1]);
  return Value::undefined();
}

constexpr Native kResolve("", settle_once<&Promise::resolve>, 1);
constexpr Native kReject("", settle_once<&Promise::reject>, 1);
constexpr Native kExecutor("", record_functions, 2);

// A handler that is a resolving function, as those of Promise.all are, passes the outcome on to its own promise.
Value served_by(const Reaction& reaction) {
  for (Reaction::Field field : {Reaction::kOnFulfilled, Reaction::kOnRejected}) {
    Function* handler = as<Function>(reaction[field]);
    if (handler != nullptr && is_one_of(handler->native(), &kResolve, &kReject)) return handler->state(0);
  }
  return reaction[Reaction::kPromise];
}

Result<void> settle_through(Thread& thread, Value promise, Value function, void (Promise::*directly)(Thread&, Value),
                            Value value) {
  if (!function.is_undefined())
    TRY(call(thread, function, Value::undefined(), {value}));
  else if (Promise* own = as<Promise>(promise))
    (own->*directly)(thread, value);
  return {};
}

}  // namespace

constinit const ObjectClass Promise::kClass = define_class<Promise>("Promise");

Promise* Promise::create(Thread& thread) {
  return create_often<Promise>(thread, intrinsic(thread, Intrinsic::PromisePrototype),
                               Support::of(thread).promise_shape);
}

Promise* Promise::if_pristine(Thread& thread, Value value) {
  bool is_plain = value.is_instance() && as_instance(value)->shape == Support::of(thread).promise_shape;
  return is_plain && is_pristine(thread, Pristine::PromiseThen) ? static_cast<Promise*>(as_instance(value)) : nullptr;
}

void Promise::resolve(Thread& thread, Value resolution) {
  if (!is_object(resolution)) return fulfill(thread, resolution);
  if (resolution.is_identical(this))
    return reject(thread,
                  Error::create(thread, Intrinsic::TypeError, "Chaining cycle detected for promise #<Promise>"));
  Completion then{if_pristine(thread, resolution) ? intrinsic(thread, Intrinsic::PromiseThen)
                                                  : peek_value(thread, resolution, names(thread).then.raw())};
  if (then.value.is_nil()) then = attempt(thread, [&] { return js::get(thread, resolution, names(thread).then); });
  if (then.is_abrupt) return reject(thread, then.value);
  if (!is_callable(then.value)) return fulfill(thread, resolution);
  enqueue_job(thread, in_async_context(thread, {follow_thenable, this, resolution, then.value}));
}

void Promise::fulfill(Thread& thread, Value value) { settle(thread, *this, Status::Fulfilled, value); }

void Promise::reject(Thread& thread, Value reason) {
  if (thread.is_terminating()) return;  // A script that is being stopped runs no handler, as it runs no `catch`.
  settle(thread, *this, Status::Rejected, reason);
  if (!is_handled) Agent::of(thread).host.track_rejection(thread, *this);
}

PromiseCapability create_resolving_functions(Thread& thread, Promise& promise) {
  Function* resolve = Function::create(thread, kResolve, {&promise});
  Function* reject = Function::create(thread, &kReject, FunctionKind::Method, 1);
  reject->body.captures()[0] = resolve->body.captures()[0];
  return {&promise, resolve, reject};
}

Result<PromiseCapability> PromiseCapability::create(Thread& thread, Value constructor) {
  if (constructor.is_identical(intrinsic(thread, Intrinsic::Promise)))
    return create_resolving_functions(thread, *Promise::create(thread));
  Function* executor = Function::create(thread, kExecutor, {Value::undefined(), Value::undefined()});
  Value promise = TRY(construct(thread, constructor, {executor}));
  if (!is_callable(executor->state(0)) || !is_callable(executor->state(1)))
    return throw_type_error(thread, "Promise resolve or reject function is not callable");
  return PromiseCapability{promise, executor->state(0), executor->state(1)};
}

Result<void> PromiseCapability::resolve(Thread& thread, Value value) const {
  return settle_through(thread, promise, resolve_function, &Promise::resolve, value);
}

Result<void> PromiseCapability::reject(Thread& thread, Value reason) const {
  return settle_through(thread, promise, reject_function, &Promise::reject, reason);
}

Result<Value> promise_resolve(Thread& thread, Value constructor, Value value) {
  if (constructor.is_identical(intrinsic(thread, Intrinsic::Promise)) && Promise::if_pristine(thread, value))
    return value;
  if (as<Promise>(value) && TRY(get(thread, value, names(thread).constructor)).is_identical(constructor)) return value;
  PromiseCapability capability = constructor.is_identical(intrinsic(thread, Intrinsic::Promise))
                                     ? PromiseCapability{Promise::create(thread)}
                                     : TRY(PromiseCapability::create(thread, constructor));
  TRY(capability.resolve(thread, value));
  return capability.promise;
}

void perform_promise_then(Thread& thread, Promise& promise, Value on_fulfilled, Value on_rejected,
                          const PromiseCapability& result) {
  auto* reaction = create_often<Reaction>(thread, nullptr, Support::of(thread).reaction_shape);
  Slot* field = &reaction->fields[Reaction::kOnFulfilled];
  for (Value value : {on_fulfilled, on_rejected, result.promise, result.resolve_function, result.reject_function})
    field++->initialize(heap_of(thread), value);
  add_reaction(thread, promise, *reaction);
}

Result<void> await_value(Thread& thread, Value value, Resume resume, Value context) {
  Value pointer = Value::pointer(reinterpret_cast<const void*>(resume));
  bool is_plain = async_context(thread).is_nil();
  if (is_plain && !is_object(value)) {
    enqueue_job(thread, {resume_directly<false>, context, value, pointer});
    return {};
  }
  Promise* promise = as<Promise>(TRY(promise_resolve(thread, intrinsic(thread, Intrinsic::Promise), value)));
  if (is_plain && promise->status != Promise::Status::Pending) {
    note_handler(thread, *promise);
    bool is_rejected = promise->status == Promise::Status::Rejected;
    enqueue_job(thread, {is_rejected ? resume_directly<true> : resume_directly<false>, context, promise->result.get(),
                         pointer});
    return {};
  }
  auto* reaction = create_often<Reaction>(thread, nullptr, Support::of(thread).reaction_shape);
  reaction->fields[Reaction::kContext].initialize(heap_of(thread), context);
  reaction->resume = resume;
  add_reaction(thread, *promise, *reaction);
  return {};
}

std::vector<Waiter> waiters_of(const Promise& promise) {
  std::vector<Waiter> waiters;
  if (promise.status != Promise::Status::Pending) return waiters;
  for (const Reaction* each = as<Reaction>(promise.result.get()); each != nullptr;
       each = as<Reaction>((*each)[Reaction::kEarlier])) {
    Value handler = (*each)[Reaction::kOnRejected];
    // A promise that was resolved with this one only follows it.
    Function* function = as<Function>(handler);
    bool follows = function != nullptr && function->native() == &kReject;
    waiters.push_back({!follows && is_callable(handler), follows ? function->state(0) : (*each)[Reaction::kPromise]});
  }
  return waiters;
}

Value only_waiter_of(const Promise& promise) {
  const Reaction* reaction = promise.status == Promise::Status::Pending ? as<Reaction>(promise.result.get()) : nullptr;
  return reaction != nullptr && (*reaction)[Reaction::kEarlier].is_nil() ? served_by(*reaction) : Value::nil();
}

Value served_by_running_job(Thread& thread) {
  Value first = Agent::of(thread).running_job;
  const Reaction* reaction = as<Reaction>(first);
  return reaction != nullptr ? served_by(*reaction) : first;
}

Result<void> run_jobs(Thread& thread) {
  Agent& agent = Agent::of(thread);
  Value outer_job = agent.running_job, outer_context = agent.async_context;
  for (std::deque<Job>& jobs = agent.jobs; !jobs.empty();) {
    Job job = jobs.front();
    jobs.pop_front();
    // In a long queue, what a job needs has left the processor's cache by the time that its turn comes.
    constexpr size_t kAhead = 6;
    if (jobs.size() > kAhead) __builtin_prefetch(std::bit_cast<const void*>(jobs[kAhead].first.payload()));
    agent.running_job = job.first;
    agent.async_context = Value::nil();
    Result<void> result = job.run(thread, job);
    if (thread.is_poll_due()) [[unlikely]]
      sample_if_due(thread);
    agent.running_job = outer_job;
    TRY(result);
    TRY(poll(thread));  // Optimized code that only resumes and awaits again has no loop, and so no poll of its own.
  }
  agent.async_context = outer_context;
  return {};
}

}  // namespace weft::js
