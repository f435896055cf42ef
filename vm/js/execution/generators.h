// Generators and async generators, as their prototypes' methods drive them.
#pragma once

#include <list>

#include "vm/js/execution/coroutine.h"
#include "vm/js/runtime/promise.h"

namespace weft::js {

struct Generator : Coroutine {
  static const ObjectClass kClass;
};

extern const Native kGeneratorMethods[3];  // By ResumeMode.

inline bool is_generator_next(Value value) {
  Function* function = as<Function>(value);
  return function != nullptr && function->body.executable == &kGeneratorMethods[0];
}
// As `next` does, but gives the value, or nil at the end.
Result<Value> step_generator(Thread& thread, Value generator);

struct AsyncGenerator : Coroutine {
  static const ObjectClass kClass;

  struct Request {
    ResumeMode mode;
    Value value;
    Promise* promise;
  };

  void visit_references(gc::Visitor& visitor);

  std::list<Request> queue;  // The first is being served.
};

extern const Native kAsyncGeneratorMethods[3];

// The reaction to what an async generator awaits.
Result<void> continue_async_generator(Thread& thread, Value generator, Value outcome, bool is_rejected);

struct AsyncCall : Coroutine {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) {
    Coroutine::visit_references(visitor);
    visitor.pointer(promise);
  }

  Promise* promise;
};

extern const Native kAsyncFromSyncMethods[3];

}  // namespace weft::js
