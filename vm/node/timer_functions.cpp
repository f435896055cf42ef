// setTimeout and its kin, the objects that they give, and queueMicrotask.
#include "vm/js/builtins/builtins.h"
#include "vm/node/host.h"
#include "vm/node/proxies.h"

#include "vm/js/runtime/async_context.h"

namespace weft::js::node {
namespace {

using State = Timer::State;

constexpr double kMaxDelay = 0x7fffffff;

Timers& timers_of(Thread& thread) { return Host::of(thread).loop.timers; }

Result<Timer*> this_timer(Thread& thread, Arguments arguments) {
  if (Timer* self = as<Timer>(behind_proxies(arguments.receiver()))) return self;
  return receiver_as<Timer>(thread, arguments);  // For its error.
}

bool is_over(const Timer& timer) { return timer.state == State::Done || timer.state == State::Cleared; }

template <bool kIsReferenced>
Result<Value> set_reference(Thread& thread, Arguments arguments) {
  if (Timer* self = as<Timer>(behind_proxies(arguments.receiver())))
    timers_of(thread).set_referenced(*self, kIsReferenced);
  return arguments.receiver();
}

Result<Value> has_reference(Thread& thread, Arguments arguments) {
  Timer* self = TRY(this_timer(thread, arguments));
  return Value::boolean(!self->is_unreferenced && !(self->is_immediate && is_over(*self)));
}

Result<Value> refresh(Thread& thread, Arguments arguments) {
  Timer* self = TRY(this_timer(thread, arguments));
  if (self->state != State::Cleared && !self->is_immediate) timers_of(thread).schedule(*self, Timers::now());
  return self;
}

Result<Value> close(Thread& thread, Arguments arguments) {
  Timer* self = TRY(this_timer(thread, arguments));
  timers_of(thread).end(*self, State::Cleared);
  return self;
}

Result<Value> dispose(Thread& thread, Arguments arguments) {
  TRY(close(thread, arguments));
  return Value::undefined();
}

Result<Value> to_id(Thread& thread, Arguments arguments) {
  return index_value(timers_of(thread).id_of(*TRY(this_timer(thread, arguments))));
}

// Packages that wrap or fake timers use the fields that begin with an underscore.
Result<Value> get_destroyed(Thread& thread, Arguments arguments) {
  return Value::boolean(is_over(*TRY(this_timer(thread, arguments))));
}

Result<Value> get_callback(Thread& thread, Arguments arguments) {
  Timer* self = TRY(this_timer(thread, arguments));
  return self->state == State::Cleared ? Value::null() : self->fields[Timer::kCallback].get();
}

Result<Value> set_callback(Thread& thread, Arguments arguments) {
  Timer* timer = TRY(this_timer(thread, arguments));
  timer->fields[Timer::kCallback].set(heap_of(thread), *timer, arguments[0]);
  return Value::undefined();
}

Result<Value> get_delay(Thread& thread, Arguments arguments) {
  Timer* self = TRY(this_timer(thread, arguments));
  return number_value(self->state == State::Cleared ? -1 : self->delay);
}

// A negative delay lets an interval run no more.
Result<Value> set_delay(Thread& thread, Arguments arguments) {
  Timer* self = TRY(this_timer(thread, arguments));
  double delay = TRY(to_number(thread, arguments[0]));
  if (delay < 0) self->period = 0;
  if (delay >= 1) self->delay = std::min(delay, kMaxDelay);
  return Value::undefined();
}

Result<Value> get_start(Thread& thread, Arguments arguments) {
  return index_value(TRY(this_timer(thread, arguments))->start);
}

Result<Value> get_period(Thread& thread, Arguments arguments) {
  Timer* self = TRY(this_timer(thread, arguments));
  return self->period > 0 ? number_value(self->period) : Value::null();
}

Result<Value> set_period(Thread& thread, Arguments arguments) {
  Timer* self = TRY(this_timer(thread, arguments));
  double period = TRY(to_number(thread, arguments[0]));
  self->period = period > 0 && !self->is_immediate ? std::clamp(period, 1.0, kMaxDelay) : 0;
  return Value::undefined();
}

Result<Value> refuse_construction(Thread& thread, Arguments) { return throw_type_error(thread, "Illegal constructor"); }

constexpr Native kTimeout("Timeout", refuse_construction), kImmediate("Immediate", refuse_construction);
constexpr Native kDispose("dispose", dispose);
constexpr Native kTimeoutMethods[] = {{"Timeout.prototype.ref", set_reference<true>},
                                      {"Timeout.prototype.unref", set_reference<false>},
                                      {"Timeout.prototype.hasRef", has_reference},
                                      {"Timeout.prototype.refresh", refresh},
                                      {"Timeout.prototype.close", close},
                                      {"Timeout.prototype[Symbol.toPrimitive]", to_id},
                                      {"get Timeout.prototype._destroyed", get_destroyed},
                                      {"get Timeout.prototype._idleStart", get_start},
                                      {"get Timeout.prototype._idleTimeout", get_delay},
                                      {"set Timeout.prototype._idleTimeout", set_delay, 1},
                                      {"get Timeout.prototype._onTimeout", get_callback},
                                      {"set Timeout.prototype._onTimeout", set_callback, 1},
                                      {"get Timeout.prototype._repeat", get_period},
                                      {"set Timeout.prototype._repeat", set_period, 1}};
constexpr Native kImmediateMethods[] = {
    {"Immediate.prototype.ref", set_reference<true>},       {"Immediate.prototype.unref", set_reference<false>},
    {"Immediate.prototype.hasRef", has_reference},          {"get Immediate.prototype._destroyed", get_destroyed},
    {"get Immediate.prototype._onImmediate", get_callback}, {"set Immediate.prototype._onImmediate", set_callback, 1}};

Object* create_prototype(Thread& thread, const Native& native, std::span<const Native> methods) {
  Object* prototype = Object::create(thread);
  Function* constructor = Function::create(thread, native, {}, FunctionKind::Constructor);
  constructor->complete(thread);
  define_value(thread, *constructor, "prototype", prototype, kConstant);
  define_value(thread, *prototype, "constructor", constructor);
  define_natives(thread, *prototype, methods);
  prototype->put_own(thread, names(thread).symbol_dispose, Function::create(thread, kDispose), kHidden);
  return prototype;
}

Timer* create_timer(Thread& thread, Object* prototype, Value callback, std::span<const Value> arguments) {
  auto* timer = create<Timer>(thread, prototype);
  timer->fields[Timer::kCallback].initialize(heap_of(thread), callback);
  if (!arguments.empty())
    timer->fields[Timer::kArguments].initialize(heap_of(thread), Array::create(thread, arguments));
  timer->fields[Timer::kAsyncContext].initialize(heap_of(thread), async_context(thread));
  timer->state = State::Done;
  return timer;
}

Result<double> to_delay(Thread& thread, Value value) {
  double delay = TRY(to_number(thread, value));
  if (delay > kMaxDelay) {
    std::string number = TRY(to_utf8_string(thread, number_value(delay)));
    TRY(Host::of(thread).warn(thread,
                              number + " does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.",
                              "TimeoutOverflowWarning"));
  }
  return delay >= 1 && delay <= kMaxDelay ? delay : 1;
}

template <bool kRepeats>
Result<Value> set_timer(Thread& thread, Arguments arguments) {
  TRY(check_callback(thread, arguments[0]));
  double delay = TRY(to_delay(thread, arguments[1]));
  Timers& timers = timers_of(thread);
  if (!timers.timeout_prototype) timers.timeout_prototype = create_prototype(thread, kTimeout, kTimeoutMethods);
  Timer* timer = create_timer(thread, timers.timeout_prototype, arguments[0], arguments.from(2));
  timer->delay = delay;
  timer->period = kRepeats ? delay : 0;
  timers.schedule(*timer, Timers::now());
  return timer;
}

Result<Value> set_immediate(Thread& thread, Arguments arguments) {
  TRY(check_callback(thread, arguments[0]));
  Timers& timers = timers_of(thread);
  if (!timers.immediate_prototype) timers.immediate_prototype = create_prototype(thread, kImmediate, kImmediateMethods);
  Timer* timer = create_timer(thread, timers.immediate_prototype, arguments[0], arguments.from(1));
  timer->is_immediate = true;
  timers.add_immediate(*timer);
  return timer;
}

template <bool kIsImmediate>
Result<Value> clear(Thread& thread, Arguments arguments) {
  Timer* timer = as<Timer>(behind_proxies(arguments[0]));
  if (arguments[0].is_number() || arguments[0].is_string()) {
    int64_t id = 0;
    if (float_to_integer(TRY(to_number(thread, arguments[0])), id)) timer = timers_of(thread).find(id);
  }
  if (timer && timer->is_immediate == kIsImmediate) timers_of(thread).end(*timer, State::Cleared);
  return Value::undefined();
}

Result<Value> queue_microtask(Thread& thread, Arguments arguments) {
  TRY(check_callback(thread, arguments[0]));
  enqueue_job(thread, callback_job(thread, arguments[0], {}));
  return Value::undefined();
}

// The callee's state is the name of the function.
Result<Value> get_promise_form(Thread& thread, Arguments arguments) {
  std::string_view name = arguments.callee().state(0).as_string()->view();
  return Host::of(thread).loader.core.get_export(thread, "timers/promises", name);
}

constexpr Native kPromiseForm("", get_promise_form);
constexpr Native kPromisified[] = {{"setTimeout", set_timer<false>, 2}, {"setImmediate", set_immediate, 1}};
constexpr Native kFunctions[] = {{"setInterval", set_timer<true>, 2},
                                 {"clearTimeout", clear<false>, 1},
                                 {"clearInterval", clear<false>, 1},
                                 {"clearImmediate", clear<true>, 1},
                                 {"queueMicrotask", queue_microtask, 1}};

}  // namespace

void install_timers(Thread& thread) {
  Object& global = *Realm::of(thread).global;
  PropertyKey promisify = node_symbol(thread, "util.promisify.custom");
  for (const Native& native : kPromisified) {
    Function* function = define_native(thread, global, native, kPlain);
    Function* getter = Function::create(thread, kPromiseForm, {make_string(thread, native.key())});
    function->complete(thread);
    function->put_own(thread, promisify, Accessor::create(thread, getter, Value::undefined()), kPlain | kAccessor);
  }
  for (const Native& native : kFunctions) define_native(thread, global, native, kPlain);
}

}  // namespace weft::js::node
