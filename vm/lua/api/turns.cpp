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
  if (is_on_fiber_of(*runtime_.current_thread)) return true;
  auto own = std::ranges::find_if(parked_, [](Chain chain) { return is_on_stack_of(*chain.current); });
  if (own != parked_.end()) exchange_with(*own);
  Thread& current = *runtime_.current_thread;
  if (!is_on_stack_of(current)) return false;
  set_running_thread(&current);
  switching::make_current(current);
  return true;
}

Thread* Turns::begin_chain() {
  Thread* root = spare_root_ != nullptr ? std::exchange(spare_root_, nullptr) : Thread::create(runtime_, Value::nil());
  root->will_change();
  root->status = Thread::Status::Running;
  exchange_with(parked_.emplace_back(root, root));
  if (!root->fiber && !root->acquire_fiber()) give_up_for_lack_of_memory();
  return root;
}

void Turns::end_chain(Thread& root) {
  exchange_with(parked_.back());
  parked_.pop_back();
  root.will_change();
  root.status = Thread::Status::Finished;
  if (Thread* surplus = std::exchange(spare_root_, &root)) surplus->release_fiber();
}

Turns::Call::Call(Turns& turns, const Thread& named) : turns_(turns) {
  if (turns.give_to_caller()) return;
  if (auto own = std::ranges::find(turns.parked_, &named, &Chain::current); own != turns.parked_.end())
    turns.exchange_with(*own);
  // The main thread is left free, since the host may have a use for it meanwhile.
  const Thread& current = *turns.runtime_.current_thread;
  if (&current != &named && (current.has_frames() || current.is_main())) own_root_ = turns.begin_chain();
}

Turns::Call::~Call() {
  if (own_root_ != nullptr) turns_.end_chain(*own_root_);
}

void Turns::visit_roots(gc::RootVisitor& visitor) const {
  visitor.root(spare_root_);
  for (Chain chain : parked_) {
    for (Thread* thread = chain.current; thread != nullptr; thread = thread->resumer) {
      visitor.root(thread);
      thread->visit_stack(visitor);
    }
  }
}

}  // namespace weft::lua::api
