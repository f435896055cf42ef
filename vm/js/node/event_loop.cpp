#include "vm/js/node/event_loop.h"

#include <poll.h>
#include <uv.h>

#include <cstdio>

#include "vm/js/runtime/function.h"

namespace weft::js::node {

struct EventLoop::Timer : uv_timer_t {
  uv_handle_t* handle() { return reinterpret_cast<uv_handle_t*>(static_cast<uv_timer_t*>(this)); }

  EventLoop* owner;
  Id id;
};

EventLoop::EventLoop() = default;

EventLoop::~EventLoop() {
  if (!loop_) return;
  while (!entries_.empty()) cancel(entries_.begin()->first);
  uv_run(loop_.get(), UV_RUN_NOWAIT);
  uv_loop_close(loop_.get());
}

EventLoop::Id EventLoop::add_timer(const Job& task, uint64_t milliseconds, bool repeats) {
  if (!loop_) {
    loop_ = std::make_unique<uv_loop_t>();
    WEFT_CHECK(uv_loop_init(loop_.get()) == 0);
  }
  auto* timer = new Timer{{}, this, ++last_id_};
  auto on_due = [](uv_timer_t* due) {
    static_cast<Timer*>(due)->owner->ready_.push_back(static_cast<Timer*>(due)->id);
  };
  uv_update_time(loop_.get());
  uv_timer_init(loop_.get(), timer);
  uv_timer_start(timer, on_due, milliseconds, repeats ? milliseconds : 0);
  entries_[last_id_] = {task, timer, repeats};
  return last_id_;
}

EventLoop::Id EventLoop::add_immediate(const Job& task) {
  entries_[++last_id_] = {task, nullptr, false};
  immediates_.push_back(last_id_);
  return last_id_;
}

void EventLoop::cancel(Id id) {
  auto node = entries_.extract(id);
  if (node && node.mapped().timer)
    uv_close(node.mapped().timer->handle(), [](uv_handle_t* closed) { delete reinterpret_cast<Timer*>(closed); });
}

void EventLoop::set_keeps_alive(Id id, bool keeps_alive) {
  auto entry = entries_.find(id);
  if (entry != entries_.end() && entry->second.timer) (keeps_alive ? uv_ref : uv_unref)(entry->second.timer->handle());
}

// Timers and immediates take turns, so that neither starves the other. False if there is nothing to wait for.
bool EventLoop::turn() {
  bool has_timers = loop_ && uv_loop_alive(loop_.get());
  if (!immediates_.empty() && (std::exchange(timers_went_last_, false) || !has_timers)) {
    ready_ = std::exchange(immediates_, {});
    return true;
  }
  if (!has_timers) return false;
  timers_went_last_ = true;
  uv_run(loop_.get(), UV_RUN_NOWAIT);
  if (ready_.empty() && immediates_.empty()) {
    std::fflush(stdout);
    // libuv would sleep on through a signal, which may want a poll.
    pollfd events{uv_backend_fd(loop_.get()), POLLIN, 0};
    bool is_poll_wanted = running_thread->poll_word.load(std::memory_order_relaxed) == 0;  // One came before.
    int timeout = is_poll_wanted ? 1 : uv_backend_timeout(loop_.get());
    was_interrupted_ = ::poll(&events, 1, timeout) < 0 || is_poll_wanted;
    uv_run(loop_.get(), UV_RUN_NOWAIT);
  }
  return true;
}

std::optional<Job> EventLoop::next_task() {
  while (!ready_.empty() || turn()) {
    if (std::exchange(was_interrupted_, false))
      return Job{.run = [](Thread& thread, const Job&) { return js::poll(thread); }};
    if (ready_.empty()) continue;
    auto entry = entries_.find(ready_.front());
    ready_.pop_front();
    if (entry == entries_.end()) continue;
    Job task = entry->second.task;
    if (!entry->second.repeats) cancel(entry->first);
    return task;
  }
  return std::nullopt;
}

void EventLoop::visit_roots(gc::RootVisitor& visitor) const {
  for (const auto& [id, entry] : entries_) entry.task.visit_roots(visitor);
}

}  // namespace weft::js::node
