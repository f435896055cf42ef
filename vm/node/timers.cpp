// setTimeout and its kin, and queueMicrotask.
#include "vm/js/builtins/builtins.h"
#include "vm/node/host.h"

namespace weft::js::node {
namespace {

constexpr double kMaxDelay = 0x7fffffff;

struct Timeout : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) { visitor.slots(task, std::size(task)); }
  void start(Thread& thread) {
    EventLoop& loop = Host::of(thread).loop;
    Job job{run_callback, task[0].get(), task[1].get(), this};
    id = milliseconds > 0 ? loop.add_timer(job, milliseconds, repeats) : loop.add_immediate(job);
    if (is_unreferenced) loop.set_keeps_alive(id, false);
  }

  Slot task[2];  // The callback and its arguments.
  EventLoop::Id id;
  uint64_t milliseconds;  // 0 for an immediate.
  bool repeats;
  bool is_cleared;
  bool is_unreferenced;
};

constinit const ObjectClass Timeout::kClass = define_class<Timeout>("Timeout");

Result<Job> task_from(Thread& thread, Arguments arguments, size_t first_argument) {
  TRY(check_callback(thread, arguments[0]));
  return Job{run_callback, arguments[0], Array::create(thread, arguments.from(first_argument)), {}};
}

// The callee's state is the prototype.
Value create_timeout(Thread& thread, Arguments arguments, const Job& task, uint64_t milliseconds, bool repeats) {
  auto* timeout = create<Timeout>(thread, arguments.callee().state(0).as_js_object());
  timeout->task[0].set_unlogged(task.first);
  timeout->task[1].set_unlogged(task.second);
  timeout->milliseconds = milliseconds;
  timeout->repeats = repeats;
  timeout->start(thread);
  return timeout;
}

template <bool kRepeats>
Result<Value> set_timer(Thread& thread, Arguments arguments) {
  Job task = TRY(task_from(thread, arguments, 2));
  double delay = TRY(to_number(thread, arguments[1]));
  auto milliseconds = static_cast<uint64_t>(delay >= 1 && delay <= kMaxDelay ? delay : 1);
  return create_timeout(thread, arguments, task, milliseconds, kRepeats);
}

Result<Value> set_immediate(Thread& thread, Arguments arguments) {
  return create_timeout(thread, arguments, TRY(task_from(thread, arguments, 1)), 0, false);
}

Result<Value> clear(Thread& thread, Arguments arguments) {
  if (Timeout* timeout = as<Timeout>(arguments[0])) {
    timeout->is_cleared = true;
    Host::of(thread).loop.cancel(timeout->id);
  } else if (arguments[0].is_number()) {
    Host::of(thread).loop.cancel_timer(TRY(to_length(thread, arguments[0])));
  }
  return Value::undefined();
}

Result<Value> queue_microtask(Thread& thread, Arguments arguments) {
  enqueue_job(thread, TRY(task_from(thread, arguments, arguments.size())));
  return Value::undefined();
}

template <bool kKeepsAlive>
Result<Value> set_reference(Thread& thread, Arguments arguments) {
  Timeout* self = TRY(receiver_as<Timeout>(thread, arguments));
  self->is_unreferenced = !kKeepsAlive;
  Host::of(thread).loop.set_keeps_alive(self->id, kKeepsAlive);
  return self;
}

Result<Value> refresh(Thread& thread, Arguments arguments) {
  Timeout* self = TRY(receiver_as<Timeout>(thread, arguments));
  Host::of(thread).loop.cancel(self->id);
  if (!self->is_cleared) self->start(thread);
  return self;
}

Result<Value> has_reference(Thread& thread, Arguments arguments) {
  return Value::boolean(!TRY(receiver_as<Timeout>(thread, arguments))->is_unreferenced);
}

Result<Value> timeout_to_primitive(Thread& thread, Arguments arguments) {
  return index_value(TRY(receiver_as<Timeout>(thread, arguments))->id);
}

constexpr Native kSetters[] = {
    {"setTimeout", set_timer<false>, 2}, {"setInterval", set_timer<true>, 2}, {"setImmediate", set_immediate, 1}};
constexpr Native kFunctions[] = {{"clearTimeout", clear, 1},
                                 {"clearInterval", clear, 1},
                                 {"clearImmediate", clear, 1},
                                 {"queueMicrotask", queue_microtask, 1}};
constexpr Native kMethods[] = {{"Timeout.prototype.ref", set_reference<true>},
                               {"Timeout.prototype.unref", set_reference<false>},
                               {"Timeout.prototype.refresh", refresh},
                               {"Timeout.prototype.hasRef", has_reference},
                               {"Timeout.prototype[Symbol.toPrimitive]", timeout_to_primitive}};

}  // namespace

void install_timers(Thread& thread) {
  Object& global = *Realm::of(thread).global;
  Object* prototype = Object::create(thread);
  define_natives(thread, *prototype, kMethods);
  define_to_string_tag(thread, *prototype, "Timeout");
  for (const Native& setter : kSetters)
    define_value(thread, global, setter.key(), Function::create(thread, setter, {prototype}));
  define_natives(thread, global, kFunctions);
}

}  // namespace weft::js::node
