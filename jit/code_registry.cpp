#include "jit/code_registry.h"

#include "gc/log.h"
#include "vm/stack/runtime.h"
#include "vm/stack/walker.h"

namespace weft::jit {

void OptimizedCode::invalidate() {
  if (!std::exchange(is_valid, false)) return;
  WEFT_LOG(Debug, "invalidated {}", name);
  std::shared_ptr<OptimizedCode> self = shared_from_this();
  if (job) job->is_cancelled = true;
  if (unhook) std::exchange(unhook, nullptr)();
  if (linked) registry_.retire(std::move(self));
}

void CodeRegistry::add(OptimizedCode& code) {
  for (CompiledSafepoint& safepoint : code.safepoints) {
    safepoint.owner = &code;
    safepoints_[code.linked.start() + safepoint.return_offset] = &safepoint;
  }
}

void CodeRegistry::retire(std::shared_ptr<OptimizedCode> code) {
  retired_.push_back(std::move(code));
  may_be_on_a_stack_ = true;
  if (!is_deferring_) rebuild_frames();
}

void CodeRegistry::rebuild_frames() {
  is_deferring_ = false;
  if (!std::exchange(may_be_on_a_stack_, false)) return;
  for (Thread* thread = runtime_.threads_with_fiber; thread != nullptr; thread = thread->next_with_fiber) {
    for (StackWalker walker(*thread); !walker.done(); walker.advance()) {
      const auto* safepoint = static_cast<const CompiledSafepoint*>(walker.frame().safepoint());
      if (safepoint != nullptr && !safepoint->owner->is_valid) walker.frame().deoptimize();
    }
  }
}

void CodeRegistry::free_retired() {
  for (const std::shared_ptr<OptimizedCode>& code : std::exchange(retired_, {})) {
    for (const CompiledSafepoint& safepoint : code->safepoints)
      safepoints_.erase(code->linked.start() + safepoint.return_offset);
  }
}

}  // namespace weft::jit
