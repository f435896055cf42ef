#include "vm/js/execution/awaiters.h"

#include "vm/js/execution/generators.h"

namespace weft::js {
namespace {

constexpr int kMaxLinks = 1000;  // Promises can wait for each other in a ring.

}  // namespace

std::vector<const Coroutine*> find_awaiters(Thread& thread, size_t limit) {
  std::vector<const Coroutine*> awaiters;
  Value next = served_by_running_job(thread);
  for (int links = 0; links < kMaxLinks && awaiters.size() < limit; links++) {
    const Coroutine* coroutine = nullptr;
    if (const auto* promise = as<Promise>(next)) {
      next = only_waiter_of(*promise);
    } else if (const auto* call = as<AsyncCall>(next)) {
      coroutine = call;
      next = call->promise;
    } else if (const auto* generator = as<AsyncGenerator>(next); generator != nullptr && !generator->queue.empty()) {
      coroutine = generator;
      next = generator->queue.front().promise;
    } else {
      break;
    }
    // The first link is what the job resumes, which was on the stack.
    if (coroutine != nullptr && links > 0 && coroutine->suspension == Suspension::Await) awaiters.push_back(coroutine);
  }
  return awaiters;
}

}  // namespace weft::js
