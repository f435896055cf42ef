// #sec-managing-memory: WeakRef and FinalizationRegistry.
#include "gc/tracer.h"
#include "gc/verdict.h"
#include "vm/js/builtins/collections.h"
#include "vm/js/runtime/promise.h"

namespace weft::js {
namespace {

bool clear_if_dead(gc::Verdict& verdict, Object& holder, Slot& slot) {
  Value target = slot.get();
  if (!target.is_cell() || verdict.is_live(*target.as_cell())) return false;
  slot.set(verdict.heap, holder, Value::undefined());
  return true;
}

struct WeakRef : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) { visitor.slot(target); }
  static constexpr gc::Weakness kWeakness = gc::kWeakValues;
  void trace_weakly(gc::Tracer&) {}
  void clear_weak(gc::Verdict& verdict) { clear_if_dead(verdict, *this, target); }

  // #sec-addtokeptobjects. The queue of jobs holds the target until the running script has ended.
  void keep_target(Thread& thread) {
    if (!target.holds_cell() || std::exchange(is_kept, true)) return;
    auto release = [](Thread&, const Job& job) {
      as<WeakRef>(job.first)->is_kept = false;
      return Result<void>();
    };
    enqueue_job(thread, {.run = release, .first = this, .second = target.get()});
  }

  Slot target;
  bool is_kept;
};

constinit const ObjectClass WeakRef::kClass = define_class<WeakRef>("WeakRef");

Result<Value> construct_weak_ref(Thread& thread, Arguments arguments) {
  if (!arguments.new_target()) return throw_needs_new(thread);
  TRY(require_weak_target(thread, arguments[0]));
  auto* reference = create<WeakRef>(thread, TRY(prototype_for_new(thread, arguments, Intrinsic::WeakRefPrototype)));
  reference->target.initialize(heap_of(thread), arguments[0]);
  reference->keep_target(thread);
  return reference;
}

Result<Value> deref(Thread& thread, Arguments arguments) {
  WeakRef* reference = TRY(receiver_as<WeakRef>(thread, arguments));
  reference->keep_target(thread);
  return reference->target.get();
}

struct FinalizationRegistry : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) {
    visitor.slot(cleanup);
    registrations.visit_references(visitor);
    by_token.visit_references(visitor);
  }
  static constexpr gc::Weakness kWeakness = gc::kWeakKeys;
  void trace_weakly(gc::Tracer& tracer) {
    tracer.reach(cleanup.cell());
    registrations.trace_strongly(tracer);
    by_token.trace_as_ephemerons(tracer);
  }
  void clear_weak(gc::Verdict& verdict) { by_token.remove_dead_keys(verdict); }

  Slot cleanup;
  OrderedTable registrations;  // From each Registration that is in force to its held value.
  OrderedTable by_token;       // From a token to an Array of Registrations.
};

// One call of `register`. No script sees this object.
struct Registration : Object {
  static const ObjectClass kClass;

  void visit_references(gc::Visitor& visitor) {
    visitor.slot(target);
    visitor.pointer(registry);
  }
  static constexpr gc::Weakness kWeakness = gc::kWeakValues;
  void trace_weakly(gc::Tracer& tracer) { tracer.reach(registry); }
  void clear_weak(gc::Verdict& verdict);

  Slot target;
  FinalizationRegistry* registry;
};

constinit const ObjectClass FinalizationRegistry::kClass = define_class<FinalizationRegistry>("FinalizationRegistry");
constinit const ObjectClass Registration::kClass = define_class<Registration>("Registration");

Result<void> clean_up(Thread& thread, const Job& job) {
  FinalizationRegistry& registry = *as<Registration>(job.first)->registry;
  OrderedTable::Entry* entry = registry.registrations.find(thread, job.first);
  if (!entry) return {};
  Value held = entry->value.get();
  registry.registrations.remove(thread, registry, job.first);
  TRY(call(thread, registry.cleanup.get(), Value::undefined(), {held}));
  return {};
}

void Registration::clear_weak(gc::Verdict& verdict) {
  if (!clear_if_dead(verdict, *this, target)) return;
  verdict.heap.add_late_root(*this);
  enqueue_job(*static_cast<Runtime&>(Space::of(verdict.heap)).main_thread, {.run = clean_up, .first = this});
}

Result<Value> construct_registry(Thread& thread, Arguments arguments) {
  if (!arguments.new_target()) return throw_needs_new(thread);
  TRY(require_callable(thread, arguments[0]));
  Object* prototype = TRY(prototype_for_new(thread, arguments, Intrinsic::FinalizationRegistryPrototype));
  auto* registry = create<FinalizationRegistry>(thread, prototype);
  registry->cleanup.initialize(heap_of(thread), arguments[0]);
  return registry;
}

Result<Value> register_target(Thread& thread, Arguments arguments) {
  FinalizationRegistry& registry = *TRY(receiver_as<FinalizationRegistry>(thread, arguments));
  Value target = arguments[0], held = arguments[1], token = arguments[2];
  TRY(require_weak_target(thread, target));
  if (target.is_identical(held)) return throw_type_error(thread, "The target and the held value must not be the same");
  if (!token.is_undefined()) TRY(require_weak_target(thread, token));

  auto* registration = create<Registration>(thread, nullptr);
  registration->target.initialize(heap_of(thread), target);
  registration->registry = &registry;
  TRY(registry.registrations.put(thread, registry, registration, held));
  if (token.is_undefined()) return Value::undefined();
  if (!registry.by_token.find(thread, token))
    TRY(registry.by_token.put(thread, registry, token, Array::create(thread)));
  as<Array>(registry.by_token.find(thread, token)->value.get())->append(thread, registration);
  return Value::undefined();
}

Result<Value> unregister(Thread& thread, Arguments arguments) {
  FinalizationRegistry& registry = *TRY(receiver_as<FinalizationRegistry>(thread, arguments));
  TRY(require_weak_target(thread, arguments[0]));
  OrderedTable::Entry* entry = registry.by_token.find(thread, arguments[0]);
  if (!entry) return Value::boolean(false);
  Array& list = *as<Array>(entry->value.get());
  bool removed = false;
  for (size_t index = 0; index < list.length; ++index) {
    removed |= registry.registrations.remove(thread, registry, (*list.elements)[index].get());
  }
  registry.by_token.remove(thread, registry, arguments[0]);
  return Value::boolean(removed);
}

constexpr Native kReferenceConstructor("WeakRef", construct_weak_ref, 1);
constexpr Native kReferenceMethods[] = {{"WeakRef.prototype.deref", deref}};
constexpr Native kRegistryConstructor("FinalizationRegistry", construct_registry, 1);
constexpr Native kRegistryMethods[] = {
    {"FinalizationRegistry.prototype.register", register_target, 2},
    {"FinalizationRegistry.prototype.unregister", unregister, 1},
};

}  // namespace

void install_weak_references(Thread& thread) {
  define_tagged_class(thread, Intrinsic::WeakRef, kReferenceConstructor, kReferenceMethods);
  define_tagged_class(thread, Intrinsic::FinalizationRegistry, kRegistryConstructor, kRegistryMethods);
}

}  // namespace weft::js
