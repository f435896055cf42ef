// #sec-asyncgenerator-abstract-operations. A function here returns true if the generator is then free to serve the next
// request.
#include "vm/js/execution/generators.h"
#include "vm/js/execution/operations.h"
#include "vm/js/runtime/iteration.h"

namespace weft::js {
namespace {

// Answers the first request. It stays in the queue meanwhile, so that a request made from a `then` getter only waits.
void complete_step(Thread& thread, AsyncGenerator& generator, Completion completion, bool is_done) {
  Promise& promise = *generator.queue.front().promise;
  if (completion.is_abrupt) {
    promise.reject(thread, completion.value);
  } else {
    promise.resolve(thread, create_iterator_result(thread, completion.value, is_done));
  }
  heap_of(thread).will_change(generator);
  generator.queue.pop_front();
}

bool run(Thread& thread, AsyncGenerator& generator, Value value, ResumeMode mode) {
  Completion completion = attempt(thread, [&] { return generator.resume(thread, value, mode); });
  if (generator.suspension == Suspension::Await && !completion.is_abrupt) return false;
  complete_step(thread, generator, completion, generator.has_ended());
  return true;
}

void serve_queue(Thread& thread, AsyncGenerator& generator);

Result<void> finish_return(Thread& thread, Value self, Value outcome, bool is_rejected) {
  AsyncGenerator& generator = *as<AsyncGenerator>(self);
  complete_step(thread, generator, {outcome, is_rejected}, true);
  serve_queue(thread, generator);
  return {};
}

bool serve_first(Thread& thread, AsyncGenerator& generator) {
  auto [mode, value, promise] = generator.queue.front();
  if (generator.suspension == Suspension::Start && mode != ResumeMode::Next) generator.end(thread);
  if (!generator.has_ended()) return run(thread, generator, value, mode);
  Completion completion{mode == ResumeMode::Next ? Value::undefined() : value, mode == ResumeMode::Throw};
  if (mode == ResumeMode::Return) {
    completion = attempt(thread, [&]() -> Result<Value> {
      TRY(await_value(thread, value, finish_return, &generator));
      return value;
    });
    if (!completion.is_abrupt) return false;
  }
  complete_step(thread, generator, completion, true);
  return true;
}

void serve_queue(Thread& thread, AsyncGenerator& generator) {
  while (!generator.queue.empty() && serve_first(thread, generator)) continue;
}

template <ResumeMode kMode>
Result<Value> enqueue(Thread& thread, Arguments arguments) {
  Promise* promise = Promise::create(thread);
  AsyncGenerator* generator = as<AsyncGenerator>(arguments.receiver());
  if (generator == nullptr) {
    auto fail = [&]() -> Result<Value> { return throw_incompatible_receiver(thread, arguments.receiver()); };
    promise->reject(thread, attempt(thread, fail).value);
    return promise;
  }
  heap_of(thread).will_change(*generator);
  generator->queue.push_back({kMode, arguments[0], promise});
  if (generator->queue.size() == 1) serve_queue(thread, *generator);
  return promise;
}

}  // namespace

constinit const ObjectClass AsyncGenerator::kClass = define_class<AsyncGenerator>("AsyncGenerator");

constinit const Native kAsyncGeneratorMethods[] = {
    {"AsyncGenerator.prototype.next", enqueue<ResumeMode::Next>, 1},
    {"AsyncGenerator.prototype.throw", enqueue<ResumeMode::Throw>, 1},
    {"AsyncGenerator.prototype.return", enqueue<ResumeMode::Return>, 1},
};

void AsyncGenerator::visit_references(gc::Visitor& visitor) {
  Coroutine::visit_references(visitor);
  for (const Request& request : queue) {
    if (request.value.is_cell()) visitor.pointer(request.value.as_cell());
    visitor.pointer(request.promise);
  }
}

Result<void> continue_async_generator(Thread& thread, Value self, Value outcome, bool is_rejected) {
  AsyncGenerator& generator = *as<AsyncGenerator>(self);
  if (run(thread, generator, outcome, is_rejected ? ResumeMode::Throw : ResumeMode::Next))
    serve_queue(thread, generator);
  return {};
}

}  // namespace weft::js
