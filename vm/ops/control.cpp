#include "vm/ops/control.h"

#include "vm/stack/call.h"
#include "vm/stack/crossing.h"
#include "vm/stack/instrumentation.h"

namespace weft::ops {
namespace {

// A cache keeps its targets alive, and code keeps its realm alive. One realm must not hold on to another in that way.
bool would_keep_realm(const Code& caller, const Executable& target) {
  const Realm* realm = target.is_script() ? static_cast<const Code&>(target).description.realm : nullptr;
  return realm != nullptr && realm != caller.description.realm && !realm->is_main();
}

}  // namespace

void record_call(Thread& thread, Code& code, CallCache& cache, const Executable* target) {
  cache.seen |= target->is_script() ? CallCache::kScript : CallCache::kBuiltin;
  cache.megamorphic = cache.megamorphic || would_keep_realm(code, *target);
  if (cache.megamorphic) return;
  if (target->is_script() && static_cast<const Code*>(target)->is_lazy) {
    const std::vector<Code*>& compiled = static_cast<const Code*>(target)->description.children;
    if (compiled.empty()) return;
    cache.seen |= CallCache::kLazy;
    target = compiled[0];
  }
  for (const Executable*& known : cache.targets) {
    if (known == target) return;
    if (known == nullptr) {
      thread.runtime->heap.will_change(*code.owner);
      known = target;
      return;
    }
  }
  cache.megamorphic = true;
}

Returned call_instance(Thread& thread, Code& code, CallCache& cache, Value* call_base, size_t count) {
  cache.calls++;
  record_call(thread, code, cache, Function::of(*call_base)->executable);
  return crossing::call_instance(thread, *code.description.language, call_base, static_cast<uint32_t>(count), cache);
}

Returned call_slowly(Operands& operands, Value* call_base, size_t count) {
  Thread& thread = operands.thread;
  auto& cache = operands.feedback<CallCache>();
  if (call_base->is_callable_instance()) return call_instance(thread, operands.code, cache, call_base, count);
  cache.calls++;
  if (!call_base->is_function()) {
    cache.seen |= CallCache::kCallable;
    count = TRY(resolve_callee(thread, call_base, static_cast<uint32_t>(count)));
  }
  record_call(thread, operands.code, cache, call_base->as_function()->executable);
  return call_from_top(thread, call_base, count, call_base->as_function());
}

Result<uint32_t> TailCall::resolve(Thread& thread, CallCache& cache, Value* call_base, size_t count) {
  cache.seen |= CallCache::kCallable;
  return resolve_callee(thread, call_base, static_cast<uint32_t>(count));
}

Returned TailCall::pass_on(Thread& thread, Value* base, uint64_t site, Value* results, Returned returned) {
  const Code& code = code_of(base);
  *results = returned.value();
  if (wants_events(thread)) {
    thread.stand_at(base, site);
    thread.pending_results = {results, returned.count()};
    Result<void> reported = fire_return(thread, {static_cast<uint32_t>(results - base), returned.count()});
    thread.pending_results = {};
    TRY(reported);
  }
  return return_values(arguments_of(base, code), results, returned.count());
}

}  // namespace weft::ops
