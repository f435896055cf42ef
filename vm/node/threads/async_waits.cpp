// The event loop's part in Atomics.waitAsync.
#include <cmath>

#include "vm/js/runtime/sleeper.h"
#include "vm/node/threads/bell_handle.h"

namespace weft::js::node {
namespace {

struct Deadline final : Handle {
  uv_handle_t* uv_handle() override { return reinterpret_cast<uv_handle_t*>(&timer); }
  std::string_view name() const override { return "Timeout"; }

  uv_timer_t timer{};
};

// Its `callback` is the promise.
struct AsyncWait final : BellHandle {
  explicit AsyncWait(std::shared_ptr<Sleeper> sleeper) : sleeper(std::move(sleeper)) {}

  std::string_view name() const override { return "AtomicsWait"; }
  void cancel() override {
    sleeper->get_up();
    loop().cancel(deadline);
    close();
  }
  void on_ring() override {
    post([this](Thread& thread) -> Result<void> {
      cancel();
      notice_growth(thread);
      as<Promise>(callback)->fulfill(thread, from_utf8(thread, sleeper->get_up() ? "ok" : "timed-out"));
      return {};
    });
  }

  void set_deadline(double milliseconds) {
    constexpr double kLongest = 1e12;
    auto& limit = loop().add<Deadline>();
    deadline = limit.id();
    uv_timer_init(loop().uv(), &limit.timer);
    limit.timer.data = this;
    uv_update_time(loop().uv());
    // libuv's clock has dropped a fraction of a millisecond.
    auto wait = static_cast<uint64_t>(std::ceil(std::min(milliseconds, kLongest))) + 1;
    uv_timer_start(&limit.timer, [](uv_timer_t* timer) { static_cast<AsyncWait*>(timer->data)->on_ring(); }, wait, 0);
  }

  std::shared_ptr<Sleeper> sleeper;
  EventLoop::Id deadline = 0;
};

}  // namespace

// Only a wait that is sure to end keeps the program alive: one that has a limit, or that this thread has woken.
void Host::settle_when_woken(Thread& thread, Promise& promise, std::shared_ptr<Sleeper> sleeper, double milliseconds) {
  AsyncWait* wait = nullptr;
  Completion opening = attempt(thread, [&]() -> Result<Value> {
    wait = TRY(BellHandle::open<AsyncWait>(thread, sleeper));
    return Value::undefined();
  });
  if (!wait) return promise.reject(thread, opening.value);
  wait->callback = &promise;
  wait->set_keeps_alive(false);
  if (std::isfinite(milliseconds)) wait->set_deadline(milliseconds);
  sleeper->on_waking([wait, owner = thread.runtime] {
    if (running_thread != nullptr && running_thread->runtime == owner) wait->set_keeps_alive(true);
    wait->bell.ring();
  });
}

}  // namespace weft::js::node
