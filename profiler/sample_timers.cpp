#include "profiler/sample_timers.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <ctime>
#include <set>

#include "vm/stack/fork_observer.h"

namespace weft::profiler::sample_timers {
namespace {

constexpr long kIntervalNanoseconds = 1'000'000;

struct Timer;

struct Running {
  ForkSafeMutex mutex;
  std::set<Timer*> timers;
};

Running& running() {
  [[clang::no_destroy]] static Running all;
  return all;
}

struct Timer {
  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() {
    std::lock_guard lock(running().mutex);
    if (running().timers.erase(this) != 0) stop();
  }

  void stop() {
    if (exists) timer_delete(id);
    is_started = false;
  }

  timer_t id{};
  bool exists = false;
  std::atomic<bool> is_started = false;
};

}  // namespace

void start_for_this_thread(Handler handler) {
  thread_local Timer timer;
  if (timer.is_started) return;
  std::lock_guard lock(running().mutex);
  running().timers.insert(&timer);
  timer.is_started = true;
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = handler;
  sigaction(SIGPROF, &action, nullptr);
  sigevent event{.sigev_signo = SIGPROF, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  itimerspec period{{0, kIntervalNanoseconds}, {0, kIntervalNanoseconds}};
  timer.exists = timer_create(CLOCK_MONOTONIC, &event, &timer.id) == 0;
  if (!timer.exists || timer_settime(timer.id, 0, &period, nullptr) != 0)
    std::perror("weft: cannot start the sampler's timer");
}

void stop_all() {
  std::lock_guard lock(running().mutex);
  std::signal(SIGPROF, SIG_IGN);
  for (Timer* timer : running().timers) timer->stop();
  running().timers.clear();
}

}  // namespace weft::profiler::sample_timers
