#include "vm/stack/fork_observer.h"

#include <pthread.h>

#include <ranges>
#include <vector>

namespace weft {
namespace {

[[clang::no_destroy]] constinit std::mutex list_mutex;
[[clang::no_destroy]] constinit std::vector<ForkObserver*> observers;

void announce_fork() {
  list_mutex.lock();
  for (ForkObserver* observer : observers | std::views::reverse) observer->before_fork();
}

template <bool kIsChild>
void report_fork() {
  for (ForkObserver* observer : observers) observer->after_fork(kIsChild);
  list_mutex.unlock();
}

}  // namespace

ForkObserver::ForkObserver() {
  [[maybe_unused]] static int registered = pthread_atfork(announce_fork, report_fork<false>, report_fork<true>);
  std::lock_guard lock(list_mutex);
  observers.push_back(this);
}

ForkObserver::~ForkObserver() {
  std::lock_guard lock(list_mutex);
  std::erase(observers, this);
}

}  // namespace weft
