#include "jit/code_registry.h"

#include "gc/log.h"
#include "vm/stack/runtime.h"
#include "vm/stack/walker.h"

namespace weft::jit {
namespace {

size_t bytes_of(const CompiledSafepoint& safepoint) {
  size_t bytes = sizeof safepoint;
  for (const FrameRecord& frame : safepoint.frames)
    bytes += sizeof frame + (frame.registers.capacity() + frame.varargs.capacity()) * sizeof(ValueSource);
  for (const EliminatedCell& cell : safepoint.cells)
    bytes += sizeof cell + cell.fields.capacity() * sizeof(ValueSource);
  return bytes;
}

}  // namespace

void OptimizedCode::invalidate() {
  if (!std::exchange(is_valid, false)) return;
  WEFT_LOG(Debug, "invalidated {}", name);
  std::shared_ptr<OptimizedCode> self = shared_from_this();
  if (job) job->is_cancelled = true;
  if (on_invalid) std::exchange(on_invalid, nullptr)();
  if (successor) std::exchange(successor, nullptr)->invalidate();
  if (linked) registry_.retire(std::move(self));
}

void CodeRegistry::add(OptimizedCode& code) {
  code.charge.add(runtime_.heap, code.linked.footprint(), gc::Account::Code);
  for (CompiledSafepoint& safepoint : code.safepoints) {
    code.charge.add(runtime_.heap, bytes_of(safepoint), gc::Account::Code);
    safepoint.owner = &code;
    safepoints_[code.linked.start() + safepoint.return_offset] = &safepoint;
  }
}

void CodeRegistry::retire(std::shared_ptr<OptimizedCode> code) {
  code->charge.clear();  // No collection could free it any sooner.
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
