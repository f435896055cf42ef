// Calls and errors between JavaScript and the languages with plain functions, in both directions.
#include "vm/bytecode/code.h"
#include "vm/js/crossing/crossing.h"
#include "vm/js/runtime/stack_trace.h"
#include "vm/stack/scanned_call.h"

namespace weft::js {
namespace {

constexpr size_t kTraceLength = 10;

// A string becomes an Error, with the stack from which it was raised.
Value adopt_error(Thread& thread, Value shared) {
  CrossingState& state = CrossingState::of(thread);
  if (!state.own_error.is_nil() && shared.is_identical(state.shared_error)) return state.own_error;
  state.shared_error = shared;
  if (!shared.is_string()) return state.own_error = from_shared(thread, shared).value();
  Error* error = Error::create(thread, Intrinsic::Error, shared.as_string()->view());
  replace_stack(thread, *error, state.foreign_trace);
  return state.own_error = error;
}

// Resources that the callee has left open are closed here, before any `finally` further out runs.
Thrown enter_with_error(Thread& thread, size_t resource_count) {
  if (thread.resources.size() == resource_count) {
    thread.error = adopt_error(thread, thread.error);
    return {};
  }
  Value error;
  {
    Catcher catcher(thread);
    catcher.resource_count = resource_count;
    error = catcher.recover();
  }
  return thread.raise_unhandled(adopt_error(thread, error));
}

Returned enter_with(Thread& thread, Returned returned, size_t resource_count) {
  return returned.threw() ? enter_with_error(thread, resource_count) : from_shared(thread, returned.value());
}

// Whether `receiver.f(...)` gives a plain function the receiver for its first argument.
bool takes_receiver(const weft::Function& function, Value receiver) {
  if (receiver.is_userdata()) return true;
  if (receiver.is_nullish() || !function.executable->is_script()) return false;
  const auto& code = *static_cast<const Code*>(function.executable);
  return code.description.language->protocol().has_receiver_parameter(code);
}

}  // namespace

void CrossingState::visit_roots(gc::RootVisitor& visitor) {
  visit_root(visitor, own_error);
  visit_root(visitor, shared_error);
  visitor.root(coroutine_iterator_prototype);
  visitor.root(foreign_iterator_prototype);
}

bool has_call_handler(Thread& thread, Value value) {
  return is_foreign(value) && !Protocol::of(thread, value).call_handler(thread, value).is_nil();
}

Returned call_foreign(Thread& thread, Value* call_base, uint32_t count) {
  Value* arguments = call_base + kHeaderSlots;
  bool has_handler = !call_base->is_function();
  if (has_handler)
    arguments[0] = std::exchange(*call_base, Protocol::of(thread, *call_base).call_handler(thread, *call_base));
  weft::Function& callee = *call_base->as_function();
  uint32_t dropped = has_handler || takes_receiver(callee, arguments[0]) ? 0 : 1;
  for (uint32_t i = dropped; i < count; i++) arguments[i - dropped] = to_shared(thread, arguments[i]);
  size_t resource_count = thread.resources.size();
  return enter_with(thread, call_from_top(thread, callee, call_base, count - dropped), resource_count);
}

// In a method call the first argument becomes `this`.
Returned Answers::call(Asker asker, Value* call_base, uint32_t count, bool is_method) const {
  Thread& thread = asker.thread;
  weft::Function& callee = *weft::Function::of(*call_base);
  Value* arguments = call_base + kHeaderSlots;
  uint32_t added = is_method ? 0 : 1;
  for (uint32_t i = count; i-- > 0;) arguments[i + added] = TRY(from_shared(thread, arguments[i]));
  if (!is_method) arguments[0] = Value::undefined();
  return share_outcome(thread, call_from_top(thread, callee, call_base, count + added));
}

Returned Answers::share_outcome(Thread& thread, Returned returned) const {
  if (!returned.threw()) return to_shared(thread, returned.value());
  thread.error = share_error(thread, thread.error);
  return Thrown{};
}

Returned Answers::adopt_outcome(Thread& thread, const Value* callee_base, Returned returned) const {
  size_t resource_count = thread.resources.size();
  while (resource_count > 0 && thread.resources[resource_count - 1].variable >= callee_base) resource_count--;
  return enter_with(thread, returned, resource_count);
}

Value Answers::share_error(Thread& thread, Value own) const {
  CrossingState& state = CrossingState::of(thread);
  if (own.is_identical(state.own_error)) return state.shared_error;
  state.own_error = own;
  return state.shared_error = to_shared(thread, own);
}

Thrown Answers::raise_shared(Thread& thread, Value shared) const {
  return throw_value(thread, adopt_error(thread, shared));
}

void Answers::note_foreign_error(Thread& thread, Value error) const {
  if (error.is_instance()) return;
  CrossingState& state = CrossingState::of(thread);
  state.own_error = state.shared_error = Value::nil();
  if (error.is_string()) state.foreign_trace = capture_stack(thread, kTraceLength);
}

Result<Value> Answers::call_message_handler(Thread& thread, Value handler, Value error) const {
  Result<Value> handled = scanned(thread, [&] { return weft::call(thread, handler, {share_error(thread, error)}); });
  if (!handled.threw()) return adopt_error(thread, handled.value());
  thread.error = adopt_error(thread, thread.error);
  return Thrown{};
}

std::optional<std::string> Answers::error_message(Thread& thread, Value self) const {
  Error* error = as<Error>(self);
  return error ? std::optional(describe_error(thread, *error)) : std::nullopt;
}

// The leading lines of the error's `stack`, for the frames that are no longer on the thread's stack.
std::string Answers::departed_frames(Thread& thread, Value self) const {
  constexpr std::string_view kLineStart = "\n    at ";
  Error& error = *as<Error>(self);
  std::string stack = peek_stack(thread, error);
  std::string present = format_stack(capture_stack(thread, 2 * kTraceLength));
  // A syntax error's place is in no frame.
  std::string origin = error.origin.source ? format_stack({&error.origin, 1}) : "";
  std::string departed = stack.find(origin) == std::string::npos ? origin : "";
  for (size_t begin = stack.find(kLineStart); begin != std::string::npos; begin = stack.find(kLineStart, begin + 1)) {
    std::string line = stack.substr(begin, stack.find('\n', begin + 1) - begin);
    if (line.ends_with("(<anonymous>)")) continue;
    // Without the column, which differs between `new` and `throw`.
    if (present.find(line.substr(0, line.rfind(':') + 1)) != std::string::npos) break;
    departed += line;
  }
  return departed;
}

}  // namespace weft::js
