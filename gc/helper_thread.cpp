#include "gc/helper_thread.h"

#include <pthread.h>
#include <sched.h>

#include <condition_variable>
#include <deque>
#include <mutex>

#include "gc/background_thread.h"

namespace weft::gc::helper_thread {
namespace {

class Helper {
 public:
  // Never destroyed: its thread may be waiting while the process ends.
  static Helper& instance() {
    static Helper* const helper = [] {
      pthread_atfork([] { instance().before_fork(); }, [] { instance().after_fork(); }, [] { instance().in_child(); });
      return new Helper();
    }();
    return *helper;
  }

  void begin(Chore& chore) {
    std::lock_guard lock(mutex_);
    if (!has_thread_) has_thread_ = start_thread();
    waiting_.push_back(&chore);
    has_work_.notify_one();
  }

  void end(Chore& chore) {
    std::unique_lock lock(mutex_);
    std::erase(waiting_, &chore);
    if (running_ != &chore) return;
    must_stop_ = true;
    has_stopped_.wait(lock, [&] { return running_ != &chore; });
  }

 private:
  // Without a thread the chores simply wait until they are taken back.
  bool start_thread() {
    constexpr size_t kStackBytes = 1 << 20;
    auto body = [](void* self) -> void* { return static_cast<Helper*>(self)->serve(), nullptr; };
    return start_background_thread("weft collector", kStackBytes, body, this);
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (has_work_.wait_for(lock, kBackgroundPatience, [&] { return !waiting_.empty() && !is_forking_; })) {
      Chore& chore = *(running_ = waiting_.front());
      waiting_.pop_front();
      must_stop_ = false;
      lock.unlock();
      chore.run(must_stop_);
      lock.lock();
      running_ = nullptr;
      has_stopped_.notify_all();
    }
    has_thread_ = false;
  }

  // Waits for the running chore to stop, so that the child inherits none in the middle of a step.
  void before_fork() {
    std::unique_lock lock(mutex_);
    must_stop_ = is_forking_ = true;
    has_stopped_.wait(lock, [&] { return running_ == nullptr; });
    lock.release();
  }
  void after_fork() {
    is_forking_ = false;
    has_work_.notify_one();
    mutex_.unlock();
  }
  void in_child() {
    // The old condition variables would still count the parent's threads among their waiters.
    new (&has_work_) std::condition_variable();
    new (&has_stopped_) std::condition_variable();
    has_thread_ = false;
    after_fork();
  }

  std::mutex mutex_;
  std::condition_variable has_work_, has_stopped_;
  std::deque<Chore*> waiting_;
  Chore* running_ = nullptr;
  std::atomic<bool> must_stop_ = false;
  bool has_thread_ = false;
  bool is_forking_ = false;
};

}  // namespace

bool is_worth_having() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) > 1;
}

void begin(Chore& chore) { Helper::instance().begin(chore); }
void end(Chore& chore) { Helper::instance().end(chore); }

}  // namespace weft::gc::helper_thread
