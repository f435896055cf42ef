#include "vm/stack/call.h"

#include <algorithm>

#include "vm/stack/builtin.h"
#include "vm/stack/foreign.h"
#include "vm/stack/runtime.h"
#include "vm/stack/scanned_call.h"
#include "vm/stack/script_frame.h"
#include "vm/stack/x86_64/machine.h"

namespace weft {
namespace {

constexpr uint32_t kDepthForHandlers = 20;

bool is_in_opaque_builtin(const Thread& thread) {
  if (thread.top.kind != FrameKind::Builtin) return false;
  return static_cast<Builtin*>(FrameHeader::of(thread.top.base).function->executable)->opacity == Builtin::kOpaque;
}

WEFT_COLD Result<void> check_native_depth(Thread& thread) {
  const Language& language = thread.language();
  if (thread.native_depth == Thread::kMaxNativeDepth) return language.exceed(thread, Limit::NativeDepth);
  if (thread.native_depth >= Thread::kMaxNativeDepth + kDepthForHandlers) {
    return language.exceed(thread, Limit::ErrorHandling);
  }
  return {};
}

WEFT_INLINE Returned enter(Thread& thread, Value* call_base, uint32_t count, CallReason reason) {
  WEFT_ASSERT(thread.may_run_script());
  if (thread.native_depth >= Thread::kMaxNativeDepth) [[unlikely]]
    TRY(check_native_depth(thread));
  if (!call_base->is_function()) [[unlikely]]
    count = TRY(resolve_callee(thread, call_base, count));

  // The convention has no callee-saved register, so every pointer in the C++ frames is on the machine stack.
  const void* builtin_frame = thread.builtin_frame;
  NativeRange range{thread.native_ranges, std::bit_cast<void*>(machine::stack_pointer()), builtin_frame};
  bool is_opaque = is_in_opaque_builtin(thread);
  if (is_opaque) {
    thread.native_ranges = &range;
    thread.non_yieldable++;
  } else if (thread.top.kind == FrameKind::Builtin) {
    machine_frame_of(thread.top.base) = builtin_frame;
  }

  Function* function = call_base->as_function();
  FrameHeader& header = FrameHeader::of(call_base + kHeaderSlots);
  header.caller.set(thread.top.base, Link::site(thread.top.kind, thread.top.position));
  header.caller.reason = reason;
  header.function = function;
  Returned returned = function->executable->entry(&thread, call_base + kHeaderSlots, count, function->executable);

  // From the header, since our caller may have been deoptimized meanwhile.
  thread.top.set(header.caller.base, Link::site(header.caller.kind, header.caller.position));
  thread.builtin_frame = builtin_frame;
  thread.native_ranges = range.previous;
  if (is_opaque) thread.non_yieldable--;
  return returned;
}

[[gnu::noinline]] Returned invoke(Thread& thread, Value* call_base, Value callee, std::span<const Value> arguments,
                                  CallReason reason) {
  *call_base = callee;
  copy_values(call_base + kHeaderSlots, arguments.data(), arguments.size());
  thread.native_depth++;
  Returned returned = enter(thread, call_base, static_cast<uint32_t>(arguments.size()), reason);
  thread.native_depth--;
  return returned;
}

// Embedded functions make calls in their own way, so a plain call from such a frame is on another language's behalf.
const Language& language_of_plain_calls(const Thread& thread) {
  const Runtime& runtime = *thread.runtime;
  if (!runtime.has_several_languages()) return runtime.default_language();
  const Function* caller = top_function(thread);
  return caller != nullptr && !caller->is_embedded() ? thread.language() : runtime.default_language();
}

Returned run_native_body(Thread& thread, Arguments arguments) {
  const auto* body = static_cast<const std::function<void(Thread&)>*>(arguments[0].as_pointer());
  thread.pop_to(thread.top.base);
  (*body)(thread);
  return Returned::none();
}

constexpr Builtin kNativeBody("", run_native_body);

}  // namespace

Result<uint32_t> resolve_callee(Thread& thread, Value* call_base, uint32_t count) {
  constexpr uint32_t kMaxChain = 2000;
  Value* arguments = call_base + kHeaderSlots;
  for (uint32_t links = 0; !call_base->is_function(); links++) {
    if (links == kMaxChain) return thread.language().exceed(thread, Limit::Stack);
    Value handler = TRY(language_of_plain_calls(thread).call_handler(thread, *call_base));
    std::copy_backward(arguments, arguments + count, arguments + count + 1);
    arguments[0] = std::exchange(*call_base, handler);
    count++;
  }
  return count;
}

Result<Value> call(Thread& thread, Value callee, std::initializer_list<Value> arguments, CallReason reason) {
  return TRY(invoke(thread, thread.first_free_slot(), callee, arguments, reason));
}

Result<std::span<Value>> call_for_all(Thread& thread, Value callee, std::span<const Value> arguments) {
  WEFT_ASSERT(!thread.is_in_script());
  Value* call_base = thread.stack_end();
  if (arguments.size() > Thread::kSpareSlots) TRY(thread.check_stack(call_base + arguments.size()));
  Returned returned = invoke(thread, call_base, callee, arguments, CallReason::Ordinary);
  *call_base = TRY(returned);
  thread.pop_to(call_base + returned.count());
  return std::span(call_base, returned.count());
}

Result<void> call_in_place(Thread& thread, Value* slot) {
  static_assert(kHeaderSlots == 2);
  WEFT_ASSERT(thread.top.base <= slot && slot < thread.stack_end());
  auto count = static_cast<uint32_t>(thread.stack_end() - slot - 1);
#pragma clang loop unroll(disable)
  for (uint32_t i = count; i > 0; i--) slot[i + 1] = slot[i];
  thread.pop_to(slot);
  thread.native_depth++;
  Returned returned = enter(thread, slot, count, CallReason::Ordinary);
  thread.native_depth--;
  *slot = TRY(returned);
  thread.pop_to(slot + returned.count());
  return {};
}

Result<void> call_native(Thread& thread, const std::function<void(Thread&)>& body) {
  TRY(call(thread, Function::create(*thread.runtime, &kNativeBody, 0), {Value::pointer(&body)}));
  return {};
}

Value Catcher::recover() {
  Value error = std::exchange(thread.error, Value::nil());
  if (thread.resources.size() > resource_count) close_resources(error);
  return error;
}

bool Catcher::close_resources(Value& error) {
  bool succeeded = true;
  while (thread.resources.size() > resource_count) {
    // For the collector, the error takes the resource's place in the list while that is closed.
    Value resource = std::exchange(thread.resources.back().value, error);
    size_t index = thread.resources.size() - 1;
    thread.resources[index].variable = nullptr;
    if (thread.resources[index].language->close(thread, resource, error).threw()) {
      error = std::exchange(thread.error, Value::nil());
      succeeded = false;
    }
    thread.resources.erase(thread.resources.begin() + static_cast<ptrdiff_t>(index));
  }
  return succeeded;
}

}  // namespace weft
