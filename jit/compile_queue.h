// A back end, and the background thread that feeds it the jobs of every runtime, hottest first. That thread never
// touches a heap.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "jit/lower/backend.h"
#include "vm/stack/fork_observer.h"

namespace weft::jit {

struct CompileJob {
  std::function<CompiledFunction(Backend&)> compile;  // On any thread.
  std::function<void(CompileJob&)> install;           // On the thread of the runtime that asked.
  std::atomic<int64_t> heat = 0;                      // How much its function has run while it waited.
  std::atomic<bool> is_cancelled = false;

  CompiledFunction output;
  double milliseconds = 0;
  double processor_milliseconds = 0;  // Without the time for which its thread waited for a core.
};

class CompileQueue final : ForkObserver {
 public:
  // One runtime's jobs. Its destructor withdraws the jobs that are queued, and waits for any that has begun.
  class Client {
   public:
    explicit Client(CompileQueue& queue) : queue_(queue) {}
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    [[nodiscard]] bool add(const std::shared_ptr<CompileJob>& job);  // False if no thread can be started.
    std::vector<std::shared_ptr<CompileJob>> take_finished();

   private:
    friend CompileQueue;

    CompileQueue& queue_;
    std::vector<std::shared_ptr<CompileJob>> finished_;  // Under the queue's mutex.
    std::atomic<bool> has_finished_ = false;
  };

  // A queue must last until the process ends, since its thread may run until then.
  explicit CompileQueue(const Options& options) : backend_(options) {}

  void run_now(CompileJob& job);  // On this thread, once the back end is free.
  size_t length() const { return length_; }
  // Whether the thread has recently had to share its core, as in a parallel build or under a container's quota.
  bool is_crowded() const { return is_crowded_; }

 private:
  struct Waiting {
    std::shared_ptr<CompileJob> job;
    Client* client;
  };
  using Lock = std::unique_lock<std::mutex>;

  void before_fork() override;
  void after_fork(bool is_child) override;
  bool ensure_thread();
  void work();
  bool wait_for_job(Lock& lock);  // False if the queue has stayed empty for a long time.
  Waiting take_hottest();
  void wait_for_backend(Lock& lock);
  void run(CompileJob& job, Lock& lock);

  Backend backend_;  // Only the thread that set `is_compiling_` may use it.

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Waiting> waiting_;
  std::atomic<size_t> length_ = 0;
  std::atomic<bool> has_thread_ = false;
  std::atomic<bool> is_crowded_ = false;
  bool is_compiling_ = false;
  const Client* being_served_ = nullptr;  // Whose job the background thread is compiling.
  int impatient_ = 0;                     // How many other threads wait for the back end. They go first.
};

}  // namespace weft::jit
