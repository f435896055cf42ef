#include "vm/node/rejections.h"

#include "vm/js/runtime/async_context.h"
#include "vm/node/host.h"

namespace weft::js::node {

constexpr std::string_view kScript = "internal/process/rejections";

void Rejections::track(Thread& thread, Promise& promise) {
  if (!promise.is_handled) {
    unhandled_.push_back({&promise, async_context(thread)});
    unreported_.insert(&promise);
  } else if (!unreported_.contains(&promise)) {
    handled_late_.push_back(&promise);
  }
}

// A promise that a listener rejects is left for the next call, so that the queues have a chance to handle it.
Result<void> Rejections::report(Thread& thread) {
  while (!handled_late_.empty()) {
    Promise* promise = handled_late_.front();
    handled_late_.pop_front();
    TRY(call_script(thread, kScript, "reportHandled", {promise}));
  }
  for (size_t count = unhandled_.size(); count > 0 && !unhandled_.empty(); count--) {
    auto [promise, context] = unhandled_.front();
    unhandled_.pop_front();
    unreported_.erase(promise);
    if (promise->is_handled) continue;
    TRY(run_in_async_context(thread, context, [&]() -> Result<void> {
      TRY(call_script(thread, kScript, "reportUnhandled", {promise, promise->result.get()}));
      return {};
    }));
  }
  return {};
}

void Rejections::visit_roots(gc::RootVisitor& visitor) const {
  for (const auto& [promise, context] : unhandled_) {
    visitor.root(promise);
    visit_root(visitor, context);
  }
  for (Promise* promise : handled_late_) visitor.root(promise);
}

}  // namespace weft::js::node
