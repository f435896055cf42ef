// `await` and `yield`.
#include "vm/js/compiler/generator.h"

namespace weft::js::compiler {
namespace {

Value value_for(ResumeMode mode) { return Value::integer(static_cast<int64_t>(mode)); }

}  // namespace

// Suspends with `value` for the resumer. Allocates two registers, for the value and the ResumeMode that come back.
Generator::Reg Generator::suspend(Reg value, Suspension reason) {
  Reg received = allocate(2);
  Label resumed;
  jump(Opcode::JsSuspend, resumed, received, coroutine_, static_cast<uint32_t>(reason));
  emit(Opcode::Return, value);
  bind(resumed);
  return received;
}

// Replaces the value in the register with the result of awaiting it.
void Generator::await(Reg value) {
  Temporaries temporaries(*this);
  operate(Operation::Await, value, {value, coroutine_});
  Reg received = suspend(value, Suspension::Await);
  Label is_fulfilled;
  jump_on_equal(true, received + 1, value_for(ResumeMode::Next), is_fulfilled);
  emit(Opcode::JsThrow, received);
  bind(is_fulfilled);
  move(value, received);
}

void Generator::yield(Unary& node, Reg to) {
  bool is_async = function_.header.is_async;
  node.operand ? evaluate(*node.operand, to) : load_value(to, Value::undefined());
  position_ = node.position;
  if (is_async) await(to);
  Reg received = suspend(to, Suspension::Yield);
  Label goes_on, returns;
  jump_on_equal(true, received + 1, value_for(ResumeMode::Next), goes_on);
  jump_on_equal(true, received + 1, value_for(ResumeMode::Return), returns);
  emit(Opcode::JsThrow, received);
  bind(returns);
  if (is_async) await(received);
  leave(Leaving::Return, 0, received);
  bind(goes_on);
  move(to, received);
}

// #sec-generator-function-definitions-runtime-semantics-evaluation
void Generator::yield_all(Unary& node, Reg to) {
  bool is_async = function_.header.is_async;
  Reg iterator = push(*node.operand);
  position_ = node.position;
  operate(is_async ? Operation::GetAsyncIterator : Operation::GetIterator, iterator, {iterator});
  Reg next = allocate();
  get_field(next, iterator, names(thread_).next);
  Reg result = allocate();
  Reg received = allocate(2);
  Reg mode = received + 1;
  load_value(received, Value::undefined());
  load_value(mode, value_for(ResumeMode::Next));

  Label is_done, goes_on, finished;
  uint32_t head = here();
  choose_delegate_method(result, iterator, next, received);
  call_method(result, result, iterator, received);
  if (is_async) await(result);
  check_result(result);
  get_field(received, result, names(thread_).done);
  jump(Opcode::JsIfTrue, is_done, received);
  if (is_async) get_field(result, result, names(thread_).value);
  top_ = received;
  suspend(result, is_async ? Suspension::Yield : Suspension::YieldResult);
  if (is_async) {
    jump_on_equal(false, mode, value_for(ResumeMode::Return), goes_on);
    uint32_t begin = here();
    await(received);
    Range guarded{begin, here()};
    jump(Opcode::Jump, goes_on);
    catch_here(guarded, received);
    load_value(mode, value_for(ResumeMode::Throw));
  }
  bind(goes_on);
  loop_to(head);

  bind(is_done);
  get_field(to, result, names(thread_).value);
  jump_on_equal(false, mode, value_for(ResumeMode::Return), finished);
  leave(Leaving::Return, 0, to);
  bind(finished);
}

// For `yield*`: loads the iterator's `next`, `throw` or `return`, by how the generator was resumed. If the iterator
// lacks that method, the emitted code throws or returns.
void Generator::choose_delegate_method(Reg method, Reg iterator, Reg next, Reg received) {
  bool is_async = function_.header.is_async;
  Label chosen, returns;
  move(method, next);
  jump_on_equal(true, received + 1, value_for(ResumeMode::Next), chosen);
  jump_on_equal(true, received + 1, value_for(ResumeMode::Return), returns);
  operate(Operation::GetMethod, method, {iterator, Value(names(thread_).throw_.name())});
  jump_on_type(false, method, kUndefinedType, chosen);
  call_return_method(iterator, is_async);
  throw_error(Intrinsic::TypeError, "The iterator does not provide a 'throw' method");

  bind(returns);
  operate(Operation::GetMethod, method, {iterator, Value(names(thread_).return_.name())});
  jump_on_type(false, method, kUndefinedType, chosen);
  if (is_async) await(received);
  leave(Leaving::Return, 0, received);
  bind(chosen);
}

}  // namespace weft::js::compiler
