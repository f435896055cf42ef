#include "jit/orc/fork_observer.h"

#include <pthread.h>

#include <vector>

namespace weft::jit {
namespace {

std::vector<ForkObserver*>& observers();

void announce_fork() {
  for (ForkObserver* observer : observers()) observer->before_fork();
}

template <bool kIsChild>
void report_fork() {
  for (ForkObserver* observer : observers()) observer->after_fork(kIsChild);
}

std::vector<ForkObserver*>& observers() {
  [[maybe_unused]] static int registered = pthread_atfork(announce_fork, report_fork<false>, report_fork<true>);
  [[clang::no_destroy]] static std::vector<ForkObserver*> all;
  return all;
}

}  // namespace

ForkObserver::ForkObserver() { observers().push_back(this); }
ForkObserver::~ForkObserver() { std::erase(observers(), this); }

}  // namespace weft::jit
