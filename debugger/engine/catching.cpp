#include "debugger/engine/catching.h"

#include <algorithm>

#include "debugger/engine/frames.h"
#include "vm/js/execution/function_info.h"
#include "vm/js/execution/generators.h"
#include "vm/stack/call.h"

namespace weft::debugger {
namespace {

constexpr std::string_view kCatchingBuiltins[] = {"pcall",           "xpcall", "load", "coroutine.resume",
                                                  "coroutine.close", "Promise"};
constexpr int kMaxPromises = 1000;

enum class Fate : uint8_t { Unknown, Caught, Uncaught };

bool has_handler(const Code& code, uint32_t index, Handler::Purpose purpose) {
  return std::ranges::any_of(code.description.handlers, [&](const Handler& handler) {
    return handler.purpose == purpose && handler.begin <= index && index < handler.end;
  });
}

// What an async generator throws is thrown again where it is awaited.
Fate fate_in(const Code& code, uint32_t index) {
  if (has_handler(code, index, Handler::kCatches)) return Fate::Caught;
  if (language_of(code) == LanguageId::Lua) return Fate::Unknown;
  const js::compiler::FunctionHeader& header = js::info_of(code).header;
  if (header.form == js::compiler::Form::Module) return Fate::Uncaught;
  return header.is_async && header.is_generator ? Fate::Caught : Fate::Unknown;
}

// Follows a rejection through the promises and the async functions that wait for it. Unknown if none does yet.
Fate fate_of_rejection(Value first) {
  std::vector<Value> pending{first};
  Fate fate = Fate::Unknown;
  for (int count = 0; !pending.empty() && count < kMaxPromises; count++) {
    Value next = pending.back();
    pending.pop_back();
    if (const auto* call = js::as<js::AsyncCall>(next); call != nullptr && !call->has_ended()) {
      const auto& code = *static_cast<const Code*>(call->function->body.executable);
      Fate own = fate_in(code, code.index_of(call->suspended_at));
      if (own == Fate::Caught) return own;
      if (own == Fate::Unknown) pending.emplace_back(call->promise);
    } else if (const auto* promise = js::as<js::Promise>(next)) {
      std::vector<js::Waiter> waiters = js::waiters_of(*promise);
      if (waiters.empty() ? promise->is_handled : std::ranges::any_of(waiters, &js::Waiter::has_handler))
        return Fate::Caught;
      for (const js::Waiter& waiter : waiters) pending.push_back(waiter.next);
      if (!waiters.empty()) fate = Fate::Uncaught;
    } else if (!next.is_nil()) {
      return Fate::Caught;
    }
  }
  return fate;
}

Fate fate_in(Frame& frame, bool is_thrower) {
  std::optional<uint32_t> index = frame.instruction();
  if (!index)
    return !is_thrower && std::ranges::count(kCatchingBuiltins, frame.name()) != 0 ? Fate::Caught : Fate::Unknown;
  Fate fate = frame.reason() == CallReason::Finalizer ? Fate::Caught : fate_in(*frame.code(), *index);
  if (fate != Fate::Unknown || !has_handler(*frame.code(), *index, Handler::kRejects)) return fate;
  for (uint32_t reg = 0; reg < frame.register_count(); reg++) {
    if (const auto* call = js::as<js::AsyncCall>(frame.read(reg))) return fate_of_rejection(call->promise);
  }
  return Fate::Unknown;
}

}  // namespace

bool will_be_caught(Thread& thread) {
  bool is_thrower = true;
  for (Thread* each = &thread; each != nullptr; each = each->resumer) {
    const Catcher* catcher = each->catcher;
    for (StackWalker walker(*each); !walker.done(); walker.advance()) {
      for (; catcher != nullptr && !walker.frame().is_above(catcher->frame); catcher = catcher->previous) {
        if (!catcher->receiver.is_nil()) return fate_of_rejection(catcher->receiver) == Fate::Caught;
      }
      Fate fate = fate_in(walker.frame(), std::exchange(is_thrower, false));
      if (fate != Fate::Unknown) return fate == Fate::Caught;
    }
  }
  return false;
}

Thrower find_thrower(Thread& thread) {
  StackWalker walker(thread);
  if (walker.done()) return Thrower::Runtime;
  const Frame& frame = walker.frame();
  std::optional<uint32_t> index = frame.instruction();
  if (!index) {
    if (frame.name() == "coroutine.wrap.resume") return Thrower::Coroutine;
    return frame.name() == "error" || frame.name() == "assert" ? Thrower::Program : Thrower::Runtime;
  }
  const Code& code = *frame.code();
  if (code.at(*index).opcode != Opcode::JsThrow) return Thrower::Runtime;
  std::string_view text = std::string_view(code.description.source->text).substr(js::info_of(code).positions[*index]);
  return text.starts_with("throw") ? Thrower::Program : Thrower::Runtime;
}

}  // namespace weft::debugger
