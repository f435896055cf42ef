#include "vm/js/execution/resource_stack.h"

#include "vm/js/builtins/lazy_property.h"
#include "vm/js/runtime/promise.h"

namespace weft::js {
namespace {

ResourceStack& stack_of(Arguments arguments) { return *as<ResourceStack>(arguments.receiver()); }

template <bool kIsAsync>
Result<Value> use_resource(Thread& thread, Arguments arguments) {
  TRY(stack_of(arguments).use(thread, arguments[0], kIsAsync));
  return Value::undefined();
}

}  // namespace

constinit const ObjectClass ResourceStack::kClass = define_class<ResourceStack>("Object");

constinit const Native ResourceStack::kCreate("", [](Thread& thread, Arguments) -> Result<Value> {
  return js::create<ResourceStack>(thread, nullptr);
});
constinit const Native ResourceStack::kUse("", use_resource<false>);
constinit const Native ResourceStack::kUseAsync("", use_resource<true>);
constinit const Native ResourceStack::kNoteError("", [](Thread& thread, Arguments arguments) -> Result<Value> {
  stack_of(arguments).note_error(thread, arguments[0]);
  return Value::undefined();
});
constinit const Native ResourceStack::kUnwind("", [](Thread& thread, Arguments arguments) -> Result<Value> {
  return Value::boolean(TRY(stack_of(arguments).unwind(thread)));
});
constinit const Native ResourceStack::kTakeAwaited("", [](Thread&, Arguments arguments) -> Result<Value> {
  return stack_of(arguments).awaited.get();
});

void ResourceStack::push(Thread& thread, Value receiver, Value method, Value argument, Manner manner) {
  if (entries.is_nil()) entries.set(heap_of(thread), *this, Array::create_bare(thread, kFieldCount));
  for (Value field : {receiver, method, argument, Value::integer(static_cast<int64_t>(manner))})
    as<Array>(entries.get())->append(thread, field);
}

// #sec-adddisposableresource
Result<void> ResourceStack::use(Thread& thread, Value value, bool is_async) {
  if (value.is_nullish()) {
    if (is_async) push(thread, Value::undefined(), Value::undefined(), {}, Manner::Async);
    return {};
  }
  if (!is_object(value)) return throw_is_not(thread, value, "an object, so it cannot be disposed of");
  Manner manner = is_async ? Manner::Async : Manner::Sync;
  Value method = is_async ? TRY(get_method(thread, value, names(thread).symbol_async_dispose)) : Value::undefined();
  if (method.is_undefined()) {
    method = TRY(get_method(thread, value, names(thread).symbol_dispose));
    if (is_async) manner = Manner::AsyncFromSync;
  }
  if (method.is_undefined())
    return throw_type_error(thread, is_async ? "Symbol(Symbol.asyncDispose) is not a function"
                                             : "Symbol(Symbol.dispose) is not a function");
  push(thread, value, method, {}, manner);
  return {};
}

void ResourceStack::defer(Thread& thread, Value method, Value argument, bool is_async) {
  push(thread, Value::undefined(), method, argument, is_async ? Manner::Async : Manner::Sync);
}

void ResourceStack::note_error(Thread& thread, Value thrown) {
  if (!error.is_nil()) {
    Object* prototype = lazy_intrinsic(thread, Realm::of(thread), Intrinsic::SuppressedErrorPrototype);
    Error* both = Error::create(thread, prototype, from_utf8(thread, "An error was suppressed during disposal"));
    define_value(thread, *both, "error", thrown);
    define_value(thread, *both, "suppressed", error.get());
    thrown = both;
  }
  error.set(heap_of(thread), *this, thrown);
}

bool ResourceStack::wait_for(Thread& thread, Value value) {
  awaited.set(heap_of(thread), *this, value);
  needs_await = false;
  return true;
}

// #sec-disposeresources
Result<bool> ResourceStack::unwind(Thread& thread) {
  for (Array* list = as<Array>(entries.get()); list && list->length > 0;) {
    uint32_t first = list->length - kFieldCount;
    Value receiver = list->get_integer(first + kReceiver), method = list->get_integer(first + kMethod),
          argument = list->get_integer(first + kArgument);
    auto manner = static_cast<Manner>(list->get_integer(first + kManner).as_integer());
    if (manner == Manner::Sync && needs_await && !has_awaited) return wait_for(thread, Value::undefined());
    list->truncate(thread, first);
    if (method.is_undefined()) {
      needs_await = true;
      continue;
    }
    Completion outcome =
        attempt(thread, [&] { return call(thread, method, receiver, std::span(&argument, !argument.is_nil())); });
    if (outcome.is_abrupt && thread.is_terminating()) return thread.terminate(outcome.value);
    if (manner == Manner::AsyncFromSync) {
      Promise* promise = Promise::create(thread);
      outcome.is_abrupt ? promise->reject(thread, outcome.value) : promise->fulfill(thread, Value::undefined());
      outcome = {promise};
    }
    if (outcome.is_abrupt) {
      note_error(thread, outcome.value);
    } else if (manner != Manner::Sync) {
      has_awaited = true;
      return wait_for(thread, outcome.value);
    }
  }
  if (needs_await && !has_awaited) return wait_for(thread, Value::undefined());
  return error.is_nil() ? Result<bool>(false) : throw_value(thread, error.get());
}

}  // namespace weft::js
