#include "vm/js/instructions/functions.h"

#include "vm/js/execution/arguments.h"
#include "vm/js/execution/function_info.h"
#include "vm/js/execution/globals.h"
#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/stack_trace.h"

namespace weft::ops {
namespace {

Code& current_child(Operands& operands) {
  Code*& child = operands.code.description.children[operands.number_x()];
  if (child->is_lazy && !child->description.children.empty()) {
    operands.heap().will_change(*operands.code.owner);
    child = child->description.children[0];
  }
  return *child;
}

}  // namespace

Outcome JsCheckInitialized::slow(Operands& operands) {
  if (!operands.a().is_nil()) return Outcome::kNext;
  return js::throw_uninitialized(operands.thread, js::to_utf8(operands.thread, operands.constant_x().as_string()));
}

Outcome JsGetCapture::slow(Operands& operands) {
  if (run(operands) == Step::Next) return Outcome::kNext;
  return js::throw_uninitialized(operands.thread, operands.code.description.captures[operands.number_b()].name);
}

Outcome JsNewClosure::slow(Operands& operands) {
  Code& child = current_child(operands);
  if (child.closures_made < 2 && ++child.closures_made == 2) child.single_closure.fire();
  const std::vector<Capture>& captures = child.description.captures;
  js::Function* closure = js::Function::create(operands.thread, &child, js::info_of(child).kind, captures.size());
  Box** box = closure->body.captures();
  for (const Capture& capture : captures) {
    *box++ =
        capture.from_register ? operands.base[capture.index].as_box() : operands.function().captures()[capture.index];
  }
  return finish_with(operands.a(), closure);
}

Outcome JsCollectVarargs::slow(Operands& operands) {
  std::span values(varargs_of(operands.base), operands.vararg_count());
  operands.feedback<Profile>().record_count(values.size());
  values = values.subspan(std::min<size_t>(values.size(), operands.number_x()));
  auto form = static_cast<js::VarargsAs>(operands.number_b());
  return finish_with(operands.a(), js::collect_varargs(operands.thread, form, values, operands.function().value()));
}

Outcome JsCoerceThis::slow(Operands& operands) {
  Value receiver = operands.a();
  if (!receiver.is_instance()) operands.feedback<Profile>().left |= tag_bit(receiver.tag());
  if (receiver.is_nullish()) return finish_with(operands.a(), realm_of(operands).global);
  return finish_with(operands.a(), js::to_object(operands.thread, receiver));
}

Outcome JsPrepareNew::slow(Operands& operands) {
  if (run(operands) == Step::Next) return Outcome::kNext;
  // Another language's callable class makes its own instances.
  if (js::has_call_handler(operands.thread, operands.a()))
    return finish_with((&operands.a())[kHeaderSlots], Value::undefined());
  return js::throw_bad_callee(operands.thread, operands.code, operands.instruction, operands.a(), "a constructor");
}

Outcome JsPickResult::slow(Operands& operands) {
  Value value = operands.b();
  if (operands.c().is_undefined() || js::is_object(value)) return finish_with(operands.a(), value);
  if (operands.number_x() != 0 && !value.is_undefined()) {
    return js::throw_in_realm_of_caller(operands.thread, js::Intrinsic::TypeError,
                                        "Derived constructors may only return object or undefined");
  }
  if (operands.c().is_nil())
    return js::throw_in_realm_of_caller(operands.thread, js::Intrinsic::ReferenceError, js::kSuperWasNotCalled);
  return finish_with(operands.a(), operands.c());
}

Outcome JsCallSpread::slow(Operands& operands) {
  Thread& thread = operands.thread;
  Value callee = operands.a();
  Value* receiver = &operands.a() + kHeaderSlots;
  std::span<const Slot> spread = as_js_array(receiver[1])->slots();
  auto& cache = operands.feedback<CallCache>();
  cache.result_counts |= 1U << std::min<size_t>(spread.size(), 7);
  if (callee.is_function() || js::has_call_handler(thread, callee)) {
    cache.calls++;
    cache.seen |= CallCache::kCallable;
    return finish_with(operands.a(), js::forward_call(thread, callee, *receiver, spread));
  }
  if (js::is_callable(callee)) {
    if (spread.size() > Thread::kSpareSlots) TRY(thread.check_stack(receiver + spread.size()));
    std::ranges::transform(spread, receiver + 1, &Slot::get);
  }
  return finish_call_slowly<JsCallSpread>(operands, js_call_slowly(operands, 1 + spread.size()));
}

Returned js_call_slowly(Operands& operands, size_t count) {
  Thread& thread = operands.thread;
  Value* call_base = &operands.a();
  if (js::Function* callee = js::as<js::Function>(*call_base)) {
    profile_call(operands, callee->body);
    return call_from_top(thread, call_base, count, &callee->body);
  }
  auto& cache = operands.feedback<CallCache>();
  cache.calls++;
  cache.seen |= CallCache::kCallable;
  if (!call_base->is_function() && !js::has_call_handler(thread, *call_base)) {
    return js::throw_bad_callee(thread, operands.code, operands.instruction, *call_base, "a function");
  }
  if (call_base->is_function()) record_call(thread, operands.code, cache, call_base->as_function()->executable);
  return js::call_foreign(thread, call_base, static_cast<uint32_t>(count));
}

}  // namespace weft::ops
