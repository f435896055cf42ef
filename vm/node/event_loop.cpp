#include "vm/node/event_loop.h"

#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <cstdio>

#include "vm/js/runtime/async_context.h"
#include "vm/node/loop_clock.h"
#include "vm/node/resources.h"
#include "vm/node/system/broken_pipes.h"
#include "vm/node/system/standard_streams.h"
#include "vm/support/grants.h"

namespace weft::js::node {
namespace {

unsigned fork_count = 0;  // Only the child of a fork sees this change.

class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous, nullptr); }

  sigset_t previous{};
};

// Ctrl-C, --max-time, the debugger and the profiler all ask for the script's attention in this way.
bool is_poll_wanted() { return running_thread->is_poll_due(); }

void take_events(uv_loop_t* loop) {
  std::optional<BrokenPipesIgnored> ignored;
  if (loop->active_reqs.count > 0) ignored.emplace();  // One of them may be a write.
  uv_run(loop, UV_RUN_NOWAIT);
}

}  // namespace

struct EventLoop::Core {
  uv_loop_t loop{};
  uv_timer_t anchor{};  // Runs during a poll: libuv would not look for events if only our timers kept the loop alive.
  unsigned known_fork_count = fork_count;
  bool has_thread_pool = false;
};

EventLoop::EventLoop() = default;

EventLoop::~EventLoop() { shut_down(); }

int EventLoop::start() {
  [[maybe_unused]] static int registered = pthread_atfork(nullptr, nullptr, [] { fork_count++; });
  StandardNumbersHeld held;
  auto core = std::make_unique<Core>();
  if (int failure = uv_loop_init(&core->loop)) return failure;
  uv_timer_init(&core->loop, &core->anchor);
  core_ = std::move(core);
  return 0;
}

int EventLoop::prepare() { return core_ || (!is_guest() && gettid() == getpid()) ? 0 : start(); }

uv_loop_t* EventLoop::uv() {
  if (int failure = core_ ? 0 : start()) {
    std::fprintf(stderr, "weft: cannot start the event loop: %s\n", uv_strerror(failure));
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
  }
  if (std::exchange(core_->known_fork_count, fork_count) != fork_count) {
    StandardNumbersHeld held;
    uv_loop_fork(&core_->loop);
    core_->has_thread_pool = false;
    for (const auto& [id, resource] : resources_) {
      auto* request = resource->uses_thread_pool() ? static_cast<Request*>(resource.get()) : nullptr;
      if (request && !request->is_finished_ && !std::exchange(request->is_orphan_, true)) orphan_count_++;
    }
  }
  return &core_->loop;
}

void EventLoop::adopt(std::shared_ptr<Resource> resource) {
  uv();
  if (resource->uses_thread_pool()) start_thread_pool();
  resource->loop_ = this;
  if (running_thread) resource->async_context = async_context(*running_thread);
  resource->id_ = ++last_id_;
  resources_.emplace_hint(resources_.end(), last_id_, std::move(resource));
}

// libuv starts its threads for the first job. They inherit this mask, and so leave every signal to the script's thread.
void EventLoop::start_thread_pool() {
  if (std::exchange(core_->has_thread_pool, true)) return;
  SignalsBlocked blocked;
  StandardNumbersHeld held;
  uv_loop_t scratch;
  if (uv_loop_init(&scratch) != 0) return;
  uv_work_t nothing;
  uv_queue_work(&scratch, &nothing, [](uv_work_t*) {}, nullptr);
  uv_run(&scratch, UV_RUN_DEFAULT);
  uv_loop_close(&scratch);
}

Resource* EventLoop::find(Id id) const {
  auto entry = resources_.find(id);
  return entry == resources_.end() ? nullptr : entry->second.get();
}

void EventLoop::cancel(Id id) {
  if (Resource* resource = find(id)) resource->cancel();
}

std::vector<std::string_view> EventLoop::active_names() const {
  std::vector<std::string_view> names;
  for (const auto& [id, resource] : resources_)
    if (resource->keeps_alive()) names.push_back(resource->name());
  timers.list_active(names);
  return names;
}

bool EventLoop::is_alive() const {
  if (timers.keep_alive() || !events_.empty() || !closings_.empty()) return true;
  if (!core_) return false;
  const uv_loop_t& loop = core_->loop;
  return loop.active_handles > 0 || loop.active_reqs.count > orphan_count_ || loop.closing_handles != nullptr;
}

bool EventLoop::has_work() const { return timers.has_immediates() || !events_.empty() || !closings_.empty(); }

int EventLoop::milliseconds_to_wait() {
  if (has_work()) return 0;
  auto milliseconds = static_cast<int>(timers.milliseconds_to_next().value_or(INT_MAX));
  if (core_) {
    uv_loop_t* loop = uv();
    uv_timer_start(&core_->anchor, [](uv_timer_t*) {}, INT_MAX, INT_MAX);
    milliseconds = std::min(milliseconds, uv_backend_timeout(loop));
    uv_timer_stop(&core_->anchor);
  }
  return milliseconds == INT_MAX ? -1 : milliseconds;
}

std::optional<Task> EventLoop::find_task(std::span<const int> prompt, bool waits) {
  if (core_) uv();
  while (true) {
    if (std::optional<Task> task = take_from_phase()) return task;
    switch (phase_) {
      case Phase::Stopped:
        if (prompt.empty() && !is_alive()) return std::nullopt;
        LoopClock::of_this_thread().start();
        timers.begin_first_timers();
        phase_ = Phase::FirstTimers;
        break;
      case Phase::Timers:
        if (prompt.empty() && !is_alive()) {
          phase_ = Phase::Stopped;
          return std::nullopt;
        }
        [[fallthrough]];
      case Phase::FirstTimers:
        phase_ = Phase::Poll;
        if (!poll(prompt, waits) || !waits) return std::nullopt;
        if (is_poll_wanted()) return js::poll;
        break;
      case Phase::Poll:
        timers.begin_immediates();
        phase_ = Phase::Immediates;
        break;
      case Phase::Immediates: phase_ = Phase::Closing; break;
      case Phase::Closing:
        timers.begin_timers();
        phase_ = Phase::Timers;
        break;
    }
  }
}

std::optional<Task> EventLoop::take_from_phase() {
  auto task_of = [](Timer* timer) -> std::optional<Task> {
    if (!timer) return std::nullopt;
    return [timer](Thread& thread) { return run_timer(thread, *timer); };
  };
  switch (phase_) {
    case Phase::Stopped: return std::nullopt;
    case Phase::FirstTimers:
    case Phase::Timers: return task_of(timers.take_timer());
    case Phase::Poll: return take_event(events_);
    case Phase::Immediates: return task_of(timers.take_immediate());
    case Phase::Closing: return take_event(closings_);
  }
}

// The task keeps the resource alive, since it may close the resource and then drive the loop until that is freed.
std::optional<Task> EventLoop::take_event(std::deque<Event>& events) {
  while (!events.empty()) {
    Event event = std::move(events.front());
    events.pop_front();
    if (auto source = resources_.find(event.source); source != resources_.end())
      return [resource = source->second, task = std::move(event.task)](Thread& thread) { return task(thread); };
  }
  return std::nullopt;
}

// Queues the events that have come, and waits for one if there is nothing else to do. False if the prompt has input.
bool EventLoop::poll(std::span<const int> prompt, bool waits) {
  if (!core_ && has_work()) return prompt.empty() || sleep(prompt, 0);
  bool may_wait = waits && (!prompt.empty() || is_alive());
  // A host may have many runtimes, and timers alone are not worth libuv's descriptors.
  if (!core_ && is_guest())
    return !may_wait || sleep(prompt, static_cast<int>(timers.milliseconds_to_next().value_or(INT_MAX)));
  uv_loop_t* loop = uv();
  uv_timer_start(&core_->anchor, [](uv_timer_t*) {}, INT_MAX, INT_MAX);
  take_events(loop);
  bool goes_on = true;
  auto milliseconds = static_cast<int>(timers.milliseconds_to_next().value_or(INT_MAX));
  if (may_wait && !has_work() && milliseconds > 0) {
    std::fflush(stdout);
    goes_on = sleep(prompt, std::min(milliseconds, uv_backend_timeout(loop)));
    take_events(loop);
  } else if (!prompt.empty()) {
    goes_on = sleep(prompt, 0);
  }
  uv_timer_stop(&core_->anchor);
  return goes_on;
}

// libuv's own wait would sleep on through a signal. So this waits on libuv's descriptor, as an embedder may, and
// unblocks signals only during the wait: then none can arrive between the check for a poll and the sleep.
bool EventLoop::sleep(std::span<const int> prompt, int milliseconds) {
  std::vector<pollfd> polled;
  for (int descriptor : prompt) polled.push_back({descriptor, POLLIN, 0});
  if (core_) polled.push_back({uv_backend_fd(&core_->loop), POLLIN, 0});
  if (alarm_descriptor) {
    constexpr int kMillisecondsWithoutAlarm = 10;
    polled.push_back({alarm_descriptor(), POLLIN, 0});
    if (polled.back().fd < 0) milliseconds = std::min(milliseconds, kMillisecondsWithoutAlarm);
  }
  SignalsBlocked blocked;
  if (is_poll_wanted()) milliseconds = std::min(milliseconds, 1);  // A debugger may want every poll, for ever.
  timespec limit{milliseconds / 1000, milliseconds % 1000 * 1'000'000L};
  LoopClock::of_this_thread().begin_wait();
  ppoll(polled.data(), polled.size(), &limit, &blocked.previous);
  LoopClock::of_this_thread().end_wait();
  return std::ranges::none_of(std::span(polled).first(prompt.size()), [](pollfd entry) { return entry.revents != 0; });
}

void EventLoop::shut_down() {
  if (!core_) return;
  uv_loop_t* loop = uv();
  for (const auto& [id, resource] : resources_) resource->cancel();
  uv_close(reinterpret_cast<uv_handle_t*>(&core_->anchor), nullptr);
  while (loop->closing_handles != nullptr || loop->active_reqs.count > orphan_count_) uv_run(loop, UV_RUN_ONCE);
  uv_loop_close(loop);
  events_.clear();
  closings_.clear();
  resources_.clear();
  core_.reset();
}

void EventLoop::visit_roots(gc::RootVisitor& visitor) const {
  timers.visit_roots(visitor);
  for (const auto& [id, resource] : resources_) resource->visit_roots(visitor);
}

}  // namespace weft::js::node
