// Promises, and the queue of jobs.
#pragma once

#include "vm/js/runtime/realm.h"

namespace weft::js {

struct Promise : Object {
  static const ObjectClass kClass;
  enum class Status : uint8_t { Pending, Fulfilled, Rejected };

  static Promise* create(Thread& thread);
  // Null unless the value is a promise with the usual `then` and `constructor`, so that the caller need not read those.
  static Promise* if_pristine(Thread& thread, Value value);

  // The promise must not be resolved yet. `resolve` follows thenables.
  void resolve(Thread& thread, Value resolution);
  void fulfill(Thread& thread, Value value);
  void reject(Thread& thread, Value reason);

  void visit_references(gc::Visitor& visitor) { visitor.slot(result); }

  Slot result;  // While it is pending, nil or its latest reaction.
  Status status;
  bool is_handled;
};

// A promise with the functions that settle it. Where no script could see the functions they are undefined, and
// `promise` is either a Promise that is settled directly, or undefined.
struct PromiseCapability {
  static Result<PromiseCapability> create(Thread& thread, Value constructor);  // Always with its functions.

  Result<void> resolve(Thread& thread, Value value) const;
  Result<void> reject(Thread& thread, Value reason) const;

  Value promise = Value::undefined();
  Value resolve_function = Value::undefined(), reject_function = Value::undefined();
};

PromiseCapability create_resolving_functions(Thread& thread, Promise& promise);
Result<Value> promise_resolve(Thread& thread, Value constructor, Value value);
// A handler that is not callable passes the outcome on.
void perform_promise_then(Thread& thread, Promise& promise, Value on_fulfilled, Value on_rejected,
                          const PromiseCapability& result = {});

// #await: runs `resume` in a later job. It throws only if asking the value for its constructor does.
using Resume = Result<void> (*)(Thread& thread, Value context, Value outcome, bool is_rejected);
Result<void> await_value(Thread& thread, Value value, Resume resume, Value context);

// For a debugger, which must guess where a rejection will end up.
struct Waiter {
  bool has_handler;  // For a rejection.
  Value next;        // The promise for the handler's result, or the context of an `await`.
};
std::vector<Waiter> waiters_of(const Promise& promise);
// For async stack traces: what waits for a promise, and what the running job continues. Each gives a promise or the
// context of an `await`; any other value means that there is none.
Value only_waiter_of(const Promise& promise);
Value served_by_running_job(Thread& thread);

inline void enqueue_job(Thread& thread, const Job& job) { Agent::of(thread).jobs.push_back(job); }
Result<void> run_jobs(Thread& thread);  // Until none is left, or one throws.

}  // namespace weft::js
