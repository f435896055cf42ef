// #sec-disposablestack-objects and #sec-asyncdisposablestack-objects
#include "vm/js/builtins/lazy_property.h"
#include "vm/js/builtins/library.h"
#include "vm/js/execution/resource_stack.h"
#include "vm/js/runtime/promise.h"

namespace weft::js {
namespace {

enum Manner : bool { kSync, kAsync };

constinit const ObjectClass kClasses[] = {define_class<ResourceStack>("DisposableStack"),
                                          define_class<ResourceStack>("AsyncDisposableStack")};
constexpr Intrinsic kPrototypes[] = {Intrinsic::DisposableStackPrototype, Intrinsic::AsyncDisposableStackPrototype};

Result<ResourceStack*> stack_of(Thread& thread, Arguments arguments, Manner manner) {
  Value self = arguments.receiver();
  if (!self.is_instance() || &as_instance(self)->object_class() != &kClasses[manner])
    return throw_incompatible_receiver(thread, self);
  return static_cast<ResourceStack*>(as_instance(self));
}

Result<ResourceStack*> open_stack_of(Thread& thread, Arguments arguments, Manner manner) {
  ResourceStack* stack = TRY(stack_of(thread, arguments, manner));
  if (!stack->is_disposed) return stack;
  return throw_reference_error(thread, std::string("The ") + kClasses[manner].name + " has already been disposed");
}

template <Manner kManner>
Result<Value> construct_stack(Thread& thread, Arguments arguments) {
  return create<ResourceStack>(thread, TRY(prototype_for_new(thread, arguments, kPrototypes[kManner])),
                               kClasses[kManner]);
}

template <Manner kManner>
Result<Value> use(Thread& thread, Arguments arguments) {
  TRY(TRY(open_stack_of(thread, arguments, kManner))->use(thread, arguments[0], kManner));
  return arguments[0];
}

template <Manner kManner>
Result<Value> adopt(Thread& thread, Arguments arguments) {
  ResourceStack* stack = TRY(open_stack_of(thread, arguments, kManner));
  TRY(require_callable(thread, arguments[1]));
  stack->defer(thread, arguments[1], arguments[0], kManner);
  return arguments[0];
}

template <Manner kManner>
Result<Value> defer(Thread& thread, Arguments arguments) {
  ResourceStack* stack = TRY(open_stack_of(thread, arguments, kManner));
  TRY(require_callable(thread, arguments[0]));
  stack->defer(thread, arguments[0], {}, kManner);
  return Value::undefined();
}

template <Manner kManner>
Result<Value> move(Thread& thread, Arguments arguments) {
  ResourceStack* stack = TRY(open_stack_of(thread, arguments, kManner));
  auto* moved = create<ResourceStack>(thread, intrinsic(thread, kPrototypes[kManner]), kClasses[kManner]);
  moved->entries.initialize(heap_of(thread), stack->entries.get());
  stack->entries.set(heap_of(thread), *stack, Value::nil());
  stack->is_disposed = true;
  return moved;
}

template <Manner kManner>
Result<Value> get_disposed(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(stack_of(thread, arguments, kManner))->is_disposed);
}

Result<Value> dispose(Thread& thread, Arguments arguments) {
  ResourceStack* stack = TRY(stack_of(thread, arguments, kSync));
  if (!std::exchange(stack->is_disposed, true)) TRY(stack->unwind(thread));
  return Value::undefined();
}

// The context is a pair: the stack, and the promise for its end.
Result<void> go_on_disposing(Thread& thread, Value context, Value outcome, bool is_rejected) {
  auto& stack = *static_cast<ResourceStack*>(as_instance(as<Array>(context)->get_integer(0)));
  Promise& promise = *as<Promise>(as<Array>(context)->get_integer(1));
  while (true) {
    if (is_rejected) stack.note_error(thread, outcome);
    Completion step = attempt(thread, [&]() -> Result<Value> { return Value::boolean(TRY(stack.unwind(thread))); });
    if (step.is_abrupt) return promise.reject(thread, step.value), Result<void>();
    if (!to_boolean(step.value)) return promise.fulfill(thread, Value::undefined()), Result<void>();
    step = attempt(thread, [&]() -> Result<Value> {
      TRY(await_value(thread, stack.awaited.get(), go_on_disposing, context));
      return Value::undefined();
    });
    if (!step.is_abrupt) return {};
    outcome = step.value;
    is_rejected = true;
  }
}

Result<Value> dispose_async(Thread& thread, Arguments arguments) {
  Promise* promise = Promise::create(thread);
  Completion self = attempt(thread, [&]() -> Result<Value> { return TRY(stack_of(thread, arguments, kAsync)); });
  if (self.is_abrupt) {
    promise->reject(thread, self.value);
  } else if (std::exchange(static_cast<ResourceStack*>(as_instance(self.value))->is_disposed, true)) {
    promise->fulfill(thread, Value::undefined());
  } else {
    TRY(go_on_disposing(thread, create_pair(thread, self.value, promise), {}, false));
  }
  return promise;
}

constexpr Native kConstructors[] = {{"DisposableStack", construct_stack<kSync>},
                                    {"AsyncDisposableStack", construct_stack<kAsync>}};
constexpr Native kMethods[][6] = {
    {{"DisposableStack.prototype.dispose", dispose},
     {"DisposableStack.prototype.adopt", adopt<kSync>, 2},
     {"DisposableStack.prototype.defer", defer<kSync>, 1},
     {"get DisposableStack.prototype.disposed", get_disposed<kSync>},
     {"DisposableStack.prototype.move", move<kSync>},
     {"DisposableStack.prototype.use", use<kSync>, 1}},
    {{"AsyncDisposableStack.prototype.disposeAsync", dispose_async},
     {"AsyncDisposableStack.prototype.adopt", adopt<kAsync>, 2},
     {"AsyncDisposableStack.prototype.defer", defer<kAsync>, 1},
     {"get AsyncDisposableStack.prototype.disposed", get_disposed<kAsync>},
     {"AsyncDisposableStack.prototype.move", move<kAsync>},
     {"AsyncDisposableStack.prototype.use", use<kAsync>, 1}},
};

}  // namespace

void install_disposable_stacks(Thread& thread) {
  for (Manner manner : {kSync, kAsync}) {
    Intrinsic id = manner == kAsync ? Intrinsic::AsyncDisposableStack : Intrinsic::DisposableStack;
    Object& prototype = *define_constructor(thread, id, kConstructors[manner], {.is_global = false}).prototype;
    define_natives(thread, prototype, kMethods[manner]);
    define_alias(thread, prototype,
                 manner == kAsync ? names(thread).symbol_async_dispose : names(thread).symbol_dispose,
                 kMethods[manner][0].key());
    define_to_string_tag(thread, prototype, kClasses[manner].name);
  }
}

}  // namespace weft::js
