#include "vm/js/instructions/control.h"

#include "vm/js/execution/generators.h"
#include "vm/js/execution/operations.h"
#include "vm/js/runtime/errors.h"

namespace weft::ops {
namespace {

constexpr js::OperationBody kOperations[] = {
#define WEFT_OPERATION(name, function) js::operations::function,
    WEFT_JS_OPERATIONS(WEFT_OPERATION)
#undef WEFT_OPERATION
};

js::Iteration& record(Operands& operands, Value& first) {
  auto& iteration = reinterpret_cast<js::Iteration&>(first);
  auto& profile = operands.feedback<Profile>();
  if (iteration.is_over_array()) {
    profile.common = true;
  } else if (!iteration.is_done()) {
    profile.events |= iteration.needs_calls() ? Profile::kOverride : Profile::kUnusual;
  }
  return iteration;
}

// Nil at the end.
Result<Value> step(Operands& operands) {
  js::Iteration iteration = record(operands, operands.b());
  Value value = TRY(iteration.step(operands.thread));
  if (iteration.is_over_array()) operands.feedback<Profile>().events |= Profile::kNilSlot;
  reinterpret_cast<js::Iteration&>(operands.b()).cursor = iteration.cursor;
  return value;
}

}  // namespace

Outcome JsOpenIterator::slow(Operands& operands) {
  reinterpret_cast<js::Iteration&>(operands.a()) =
      TRY(js::Iteration::open(operands.thread, operands.a(), operands.code, operands.instruction));
  record(operands, operands.a());
  return Outcome::kNext;
}

Outcome JsNextElement::slow(Operands& operands) {
  if (auto& iteration = reinterpret_cast<js::Iteration&>(operands.b()); iteration.is_over_generator()) {
    operands.feedback<Profile>().events |= Profile::kUnusual;
    Value value = TRY(js::step_generator(operands.thread, iteration.iterator));
    if (!value.is_nil()) return finish_with(operands.a(), value);
    iteration.cursor = js::Iteration::kDone;
    return Outcome::kJump;
  }
  if (Step fast = run(operands); fast != Step::Slow) return Outcome::jump_if(fast == Step::Jump);
  if (record(operands, operands.b()).needs_calls()) return finish_with(operands.a(), Value::nil());
  Value value = TRY(step(operands));
  return value.is_nil() ? Outcome::kJump : finish_with(operands.a(), value);
}

Outcome JsTakeElement::slow(Operands& operands) {
  if (run(operands) == Step::Next) return Outcome::kNext;
  Value value = TRY(step(operands));
  if (value.is_nil()) operands.feedback<Profile>().events |= Profile::kMiss;
  return finish_with(operands.a(), value.is_nil() ? Value::undefined() : value);
}

Outcome JsCloseIterator::slow(Operands& operands) {
  js::Iteration& iteration = record(operands, operands.a());
  return iteration.needs_closing() ? js::iterator_close(operands.thread, iteration.iterator) : Result<void>();
}

Outcome JsSuspend::slow(Operands& operands) {
  auto& coroutine = *static_cast<js::Coroutine*>(js::as_instance(operands.b()));
  coroutine.suspend(operands.thread, operands.code, *operands.instruction, operands.base);
  pad_with(Tag::Undefined, &operands.a(), 0, 2);
  return Outcome::kNext;
}

Outcome JsThrow::slow(Operands& operands) { return js::throw_value(operands.thread, operands.a()); }

Outcome JsOperation::slow(Operands& operands) {
  auto& profile = operands.feedback<Profile>();
  js::Inputs inputs{{&operands.a(), operands.number_b()}, profile, operands.code, operands.instruction};
  profile.common = true;
  if (!inputs.values.empty()) profile.record(inputs[0], inputs[inputs.values.size() > 1]);
  return finish_with(operands.a(), kOperations[operands.number_x()](operands.thread, inputs));
}

}  // namespace weft::ops
