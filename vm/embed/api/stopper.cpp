#include "vm/embed/api/stopper.h"

#include <fmt/core.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <vector>

#include "gc/background_thread.h"
#include "vm/embed/api/embedding.h"
#include "vm/node/system/standard_streams.h"
#include "vm/stack/fork_observer.h"

namespace weft::embed {
namespace {

using Clock = std::chrono::steady_clock;

Result<void> stop_at_poll(Thread& thread) { return Embedding::current().stopper.stop_if_requested(thread); }

}  // namespace

// One thread keeps the time for every runtime. Most calls end long before it is due, and do not wake it.
class Timekeeper final : ForkObserver {
 public:
  static Timekeeper& get() {
    [[clang::no_destroy]] static Timekeeper timekeeper;
    return timekeeper;
  }

  bool watch(Stopper& stopper) {
    std::lock_guard lock(mutex_);
    if (!has_thread_ && !start()) return false;
    watched_.push_back(&stopper);
    if (stopper.deadline_ < next_look_) {
      next_look_ = stopper.deadline_;
      changed_.notify_one();
    }
    return true;
  }

  void forget(Stopper& stopper) {
    std::lock_guard lock(mutex_);
    std::erase(watched_, &stopper);
  }

 private:
  bool start() {
    constexpr size_t kStackBytes = size_t{256} << 10;
    auto body = [](void* self) -> void* { return static_cast<Timekeeper*>(self)->run(), nullptr; };
    return has_thread_ = gc::start_background_thread("weft time", kStackBytes, body, this);
  }

  void run() {
    // A request can be missed if it comes just as the script's thread resets its poll word.
    constexpr std::chrono::milliseconds kRepeat(50);
    for (std::unique_lock lock(mutex_); has_thread_;) {
      Clock::time_point now = Clock::now();
      if (next_look_ <= now) next_look_ = Clock::time_point::max();
      for (Stopper* stopper : watched_) {
        if (stopper->deadline_ <= now) stopper->request(WEFT_ERROR_TIME);
        next_look_ = std::min(next_look_, stopper->deadline_ <= now ? now + kRepeat : stopper->deadline_);
      }
      Clock::time_point until = next_look_ = std::min(next_look_, now + gc::kBackgroundPatience);
      has_thread_ = changed_.wait_until(lock, until) == std::cv_status::no_timeout || !watched_.empty();
    }
  }

  void before_fork() override { mutex_.lock(); }
  void after_fork(bool is_child) override {
    if (is_child) {
      new (&changed_) std::condition_variable;  // The old one still counts the parent's thread as waiting.
      next_look_ = Clock::time_point::max();
      has_thread_ = false;
    }
    mutex_.unlock();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Stopper*> watched_;
  Clock::time_point next_look_ = Clock::time_point::max();
  bool has_thread_ = false;
};

Stopper::~Stopper() {
  if (alarm_ >= 0) close(alarm_);
}

bool Stopper::begin(double seconds) {
  constexpr double kLongestLimit = 1e9;  // The clock cannot count much further.
  seconds_ = seconds;
  state_ = kRunning;
  if (seconds == 0) return true;
  std::chrono::duration<double> limit(std::min(seconds, kLongestLimit));
  deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(limit);
  return Timekeeper::get().watch(*this);
}

void Stopper::end() {
  if (seconds_ != 0) Timekeeper::get().forget(*this);
  state_ = kIdle;
  has_stopped_ = false;
  runtime_.main_thread->end_termination();
}

// If the call ends before the next poll, the action finds nothing to do.
bool Stopper::request(weft_error_kind cause) {
  if (weft_error_kind found = kRunning; !state_.compare_exchange_strong(found, cause) && found == kIdle) return false;
  runtime_.interrupt(stop_at_poll);
  int saved = errno;
  if (int alarm = alarm_; alarm >= 0) eventfd_write(alarm, 1);
  errno = saved;
  return true;
}

void Stopper::request_exit(int status) {
  if (state_ == kRunning) exit_status_ = status;
  request(WEFT_ERROR_EXIT);
}

Result<void> Stopper::stop_if_requested(Thread& thread) {
  weft_error_kind state = state_;
  if (state == kRunning || state == kIdle) return {};
  if (!std::exchange(has_stopped_, true)) traceback_ = list_frames(thread, 0);
  runtime_.interrupt(stop_at_poll);
  return thread.terminate(Value::boolean(false));
}

int Stopper::alarm_descriptor() {
  if (eventfd_t old_requests = 0; alarm_ >= 0) {
    eventfd_read(alarm_, &old_requests);
  } else {
    js::node::StandardNumbersHeld held;
    alarm_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  }
  return alarm_;
}

std::string Stopper::message() const {
  switch (cause()) {
    case WEFT_ERROR_TIME: return fmt::format("the time limit of {} s has run out", seconds_);
    case WEFT_ERROR_EXIT: return fmt::format("the script has exited with status {}", exit_status_);
    default: return "interrupted";
  }
}

}  // namespace weft::embed
