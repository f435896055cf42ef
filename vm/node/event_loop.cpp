#include "vm/node/event_loop.h"

#include <poll.h>
#include <uv.h>

#include <cstdio>

#include "vm/js/runtime/function.h"

namespace weft::js::node {

struct EventLoop::Handle {
  template <class Part, class... Details>
  static void on_event(Part* part, Details...) {
    auto* handle = reinterpret_cast<Handle*>(part);
    handle->owner->ready_.push_back(handle->id);
  }

  union {
    uv_handle_t common;
    uv_timer_t timer;
    uv_signal_t signal;
  };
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

EventLoop::Id EventLoop::add(const Entry& entry) {
  entries_[++last_id_] = entry;
  awaited_count_ += entry.keeps_alive;
  return last_id_;
}

EventLoop::Handle* EventLoop::add_handle(const Job& task, bool repeats) {
  if (!loop_) {
    loop_ = std::make_unique<uv_loop_t>();
    WEFT_CHECK(uv_loop_init(loop_.get()) == 0);
  }
  auto* handle = new Handle{.owner = this};
  handle->id = add({task, handle, repeats, true});
  return handle;
}

EventLoop::Id EventLoop::add_timer(const Job& task, uint64_t milliseconds, bool repeats) {
  Handle* handle = add_handle(task, repeats);
  uv_update_time(loop_.get());
  uv_timer_init(loop_.get(), &handle->timer);
  uv_timer_start(&handle->timer, Handle::on_event, milliseconds, repeats ? milliseconds : 0);
  return handle->id;
}

EventLoop::Id EventLoop::add_immediate(const Job& task) { return immediates_.emplace_back(add({.task = task})); }

EventLoop::Id EventLoop::add_watch(const Job& task, int descriptor, int16_t events) {
  Id id = add({.task = task, .keeps_alive = true});
  watches_[id] = {descriptor, events};
  return id;
}

std::optional<EventLoop::Id> EventLoop::add_signal(const Job& task, int signal) {
  Handle* handle = add_handle(task, true);
  WEFT_CHECK(uv_signal_init(loop_.get(), &handle->signal) == 0);
  if (uv_signal_start(&handle->signal, Handle::on_event, signal) == 0) return handle->id;
  cancel(handle->id);
  return std::nullopt;
}

void EventLoop::cancel(Id id) {
  auto node = entries_.extract(id);
  if (!node) return;
  watches_.erase(id);
  awaited_count_ -= node.mapped().keeps_alive;
  if (Handle* handle = node.mapped().handle)
    uv_close(&handle->common, [](uv_handle_t* closed) { delete reinterpret_cast<Handle*>(closed); });
}

void EventLoop::cancel_timer(Id id) {
  auto entry = entries_.find(id);
  if (entry != entries_.end() && entry->second.handle && entry->second.handle->common.type == UV_TIMER) cancel(id);
}

void EventLoop::set_keeps_alive(Id id, bool keeps_alive) {
  auto entry = entries_.find(id);
  if (entry == entries_.end()) return;
  awaited_count_ -= std::exchange(entry->second.keeps_alive, keeps_alive);
  awaited_count_ += keeps_alive;
}

// Events and immediates take turns, so that neither starves the other. False if there is nothing to wait for.
bool EventLoop::turn() {
  if (!immediates_.empty() && (std::exchange(events_went_last_, false) || awaited_count_ == 0)) {
    ready_ = std::exchange(immediates_, {});
    return true;
  }
  if (awaited_count_ == 0) return false;
  events_went_last_ = true;
  if (loop_) uv_run(loop_.get(), UV_RUN_NOWAIT);
  bool waits = ready_.empty() && immediates_.empty();
  if (waits || !watches_.empty()) poll_descriptors(waits);
  if (waits && loop_) uv_run(loop_.get(), UV_RUN_NOWAIT);
  return true;
}

// Left to libuv, this would sleep on through a signal, which may want a poll; and it could not watch a regular file.
void EventLoop::poll_descriptors(bool waits) {
  std::vector<pollfd> polled;
  polled.reserve(watches_.size() + 1);
  for (const auto& [id, watch] : watches_) polled.push_back({watch.descriptor, watch.events, 0});
  bool has_handles = loop_ && uv_loop_alive(loop_.get());
  if (has_handles) polled.push_back({uv_backend_fd(loop_.get()), POLLIN, 0});
  if (waits) std::fflush(stdout);
  bool is_poll_wanted = waits && running_thread->poll_word.load(std::memory_order_relaxed) == 0;  // One came before.
  int timeout = !waits ? 0 : is_poll_wanted ? 1 : has_handles ? uv_backend_timeout(loop_.get()) : -1;
  was_interrupted_ = ::poll(polled.data(), polled.size(), timeout) < 0 || is_poll_wanted;
  for (size_t index = 0; const auto& [id, watch] : watches_)
    if (polled[index++].revents != 0) ready_.push_back(id);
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
