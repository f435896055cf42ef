#include "vm/node/rejections.h"

#include "vm/node/host.h"

namespace weft::js::node {

constexpr std::string_view kScript = "internal/process/rejections";

void Rejections::track(Promise& promise) {
  if (!promise.is_handled) {
    unhandled_.push_back(&promise);
    unreported_.insert(&promise);
  } else if (!unreported_.contains(&promise)) {
    handled_late_.push_back(&promise);
  }
}

// One that a listener rejects waits for the next time, so that the queues have their chance to handle it.
Result<void> Rejections::report(Thread& thread) {
  while (!handled_late_.empty()) {
    Promise* promise = handled_late_.front();
    handled_late_.pop_front();
    TRY(call_script(thread, kScript, "reportHandled", {promise}));
  }
  for (size_t count = unhandled_.size(); count > 0 && !unhandled_.empty(); count--) {
    Promise* promise = unhandled_.front();
    unhandled_.pop_front();
    unreported_.erase(promise);
    if (!promise->is_handled) TRY(call_script(thread, kScript, "reportUnhandled", {promise, promise->result.get()}));
  }
  return {};
}

void Rejections::visit_roots(gc::RootVisitor& visitor) const {
  for (Promise* promise : unhandled_) visitor.root(promise);
  for (Promise* promise : handled_late_) visitor.root(promise);
}

}  // namespace weft::js::node
