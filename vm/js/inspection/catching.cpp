// What will become of an exception or a rejection, as far as can be told where it is thrown.
#include <algorithm>

#include "vm/js/execution/function_info.h"
#include "vm/js/execution/generators.h"
#include "vm/js/inspection/inspector.h"

namespace weft::js {
namespace {

using Fate = Inspector::Fate;

constexpr int kMaxPromises = 1000;

// What an async generator throws is thrown again where it is awaited.
Fate fate_in(const Code& code, uint32_t index) {
  if (has_handler(code, index, Handler::kCatches)) return Fate::Caught;
  const compiler::FunctionHeader& header = info_of(code).header;
  if (header.form == compiler::Form::Module) return Fate::Uncaught;
  return header.is_async && header.is_generator ? Fate::Caught : Fate::Unknown;
}

}  // namespace

// Follows a rejection through the promises and the async functions that wait for it. Unknown if nothing waits yet.
Fate JsInspector::fate_in_receiver(Value promise) const {
  std::vector<Value> pending{promise};
  Fate fate = Fate::Unknown;
  for (int count = 0; !pending.empty() && count < kMaxPromises; count++) {
    Value next = pending.back();
    pending.pop_back();
    if (const auto* waiting = as<AsyncCall>(next); waiting != nullptr && !waiting->has_ended()) {
      const auto& code = *static_cast<const Code*>(waiting->function->body.executable);
      Fate own = fate_in(code, code.index_of(waiting->suspended_at));
      if (own == Fate::Caught) return own;
      if (own == Fate::Unknown) pending.emplace_back(waiting->promise);
    } else if (const auto* rejected = as<Promise>(next)) {
      std::vector<Waiter> waiters = waiters_of(*rejected);
      if (waiters.empty() ? rejected->is_handled : std::ranges::any_of(waiters, &Waiter::has_handler))
        return Fate::Caught;
      for (const Waiter& waiter : waiters) pending.push_back(waiter.next);
      if (!waiters.empty()) fate = Fate::Uncaught;
    } else if (!next.is_nil()) {
      return Fate::Caught;
    }
  }
  return fate;
}

Fate JsInspector::fate_in_script(Frame& frame, uint32_t instruction) const {
  Fate fate = fate_in(*frame.code(), instruction);
  if (fate != Fate::Unknown || !has_handler(*frame.code(), instruction, Handler::kRejects)) return fate;
  for (uint32_t reg = 0; reg < frame.register_count(); reg++) {
    if (const auto* running = as<AsyncCall>(frame.read(reg))) return fate_in_receiver(running->promise);
  }
  return Fate::Unknown;
}

Inspector::Thrower JsInspector::thrower_of(const Frame& frame) const {
  std::optional<uint32_t> index = frame.instruction();
  if (!index || frame.code()->at(*index).opcode != Opcode::JsThrow) return Thrower::Runtime;
  const Code& code = *frame.code();
  std::string_view text = std::string_view(code.description.source->text).substr(info_of(code).positions[*index]);
  return text.starts_with("throw") ? Thrower::Program : Thrower::Runtime;
}

}  // namespace weft::js
