#include "profiler/sample_timers.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <ctime>
#include <set>

#include "vm/stack/fork_observer.h"

namespace weft::profiler::sample_timers {
namespace {

constexpr std::chrono::microseconds kPaused{0};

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

  bool set(std::chrono::microseconds wanted) {
    bool was_paused = interval.exchange(wanted) == kPaused;
    long nanoseconds = std::chrono::nanoseconds(wanted).count();
    itimerspec period{{0, nanoseconds}, {0, nanoseconds}};
    // A paused timer resumes at a random point of its period, or a short burst of work between two waits would never be
    // sampled.
    if (was_paused && wanted != kPaused)
      period.it_value.tv_nsec = 1 + std::chrono::steady_clock::now().time_since_epoch().count() % nanoseconds;
    return exists && timer_settime(id, 0, &period, nullptr) == 0;
  }

  timer_t id{};
  std::atomic<std::chrono::microseconds> interval{};
  bool exists = false;
  std::atomic<bool> is_started = false;
};

thread_local Timer timer;

}  // namespace

void start_for_this_thread(Handler handler, Counting counting) {
  if (timer.interval.load() == kPaused) set_interval_for_this_thread(kFirstInterval);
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
  clockid_t clock = counting == Counting::WallTime ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID;
  timer.exists = timer_create(clock, &event, &timer.id) == 0;
  if (!timer.set(kFirstInterval)) std::perror("weft: cannot start the sampler's timer");
}

void set_interval_for_this_thread(std::chrono::microseconds interval) {
  if (interval == timer.interval.load()) return;
  std::lock_guard lock(running().mutex);
  if (timer.is_started) timer.set(interval);
}

void pause_for_this_thread() {
  if (timer.is_started) timer.set(kPaused);
}

void stop_all() {
  std::lock_guard lock(running().mutex);
  if (running().timers.empty()) return;
  std::signal(SIGPROF, SIG_IGN);
  for (Timer* timer : running().timers) timer->stop();
  running().timers.clear();
}

}  // namespace weft::profiler::sample_timers
