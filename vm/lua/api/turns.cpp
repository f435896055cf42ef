#include "vm/lua/api/turns.h"

#include <algorithm>

#include "vm/stack/foreign.h"
#include "vm/stack/switching.h"

namespace weft::lua::api {

void Turns::exchange_with(Chain& chain) {
  std::swap(runtime_.root_thread, chain.root);
  chain.current = std::atomic_ref(runtime_.current_thread).exchange(chain.current);
  runtime_.arm_poll(*runtime_.current_thread);
}

bool Turns::give_to_caller() {
  auto own = std::ranges::find_if(parked_, [](Chain chain) { return is_on_stack_of(*chain.current); });
  if (own != parked_.end()) exchange_with(*own);
  Thread& current = *runtime_.current_thread;
  if (!is_on_stack_of(current)) return false;
  set_running_thread(&current);
  switching::make_current(current);
  return true;
}

Turns::Call::Call(Turns& turns, const Thread& named) : turns_(turns) {
  Runtime& runtime = turns.runtime_;
  if (!turns.has_parked() && (!runtime.current_thread->has_frames() || is_on_fiber_of(*runtime.current_thread))) return;
  if (turns.give_to_caller()) return;
  if (auto own = std::ranges::find(turns.parked_, &named, &Chain::current); own != turns.parked_.end())
    turns.exchange_with(*own);
  if (runtime.current_thread == &named || !runtime.current_thread->has_frames()) return;
  own_root_ = Thread::create(runtime, Value::nil());
  own_root_->status = Thread::Status::Running;
  turns.exchange_with(turns.parked_.emplace_back(own_root_, own_root_));
  if (!own_root_->acquire_fiber()) give_up_for_lack_of_memory();
  runtime.arm_poll(*own_root_);
}

Turns::Call::~Call() {
  if (own_root_ == nullptr) return;
  turns_.exchange_with(turns_.parked_.back());
  turns_.parked_.pop_back();
  own_root_->will_change();
  own_root_->status = Thread::Status::Finished;
  own_root_->release_fiber();
}

void Turns::visit_roots(gc::RootVisitor& visitor) const {
  for (Chain chain : parked_) {
    for (Thread* thread = chain.current; thread != nullptr; thread = thread->resumer) {
      visitor.root(thread);
      thread->visit_stack(visitor);
    }
  }
}

}  // namespace weft::lua::api
