// The background thread, which takes graphs and regular expressions to machine code, hottest first. It never touches
// the heap.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "jit/lower/backend.h"
#include "jit/orc/fork_observer.h"

namespace weft::jit {

struct CompileJob {
  void run(Backend& backend);

  std::function<CompiledFunction(Backend&)> compile;  // On either thread.
  std::function<void(CompileJob&)> install;           // On the script's.
  std::atomic<int64_t> heat = 0;                      // How much its function has run while it waited.
  std::atomic<bool> is_cancelled = false;

  CompiledFunction output;
  double milliseconds = 0;
};

class CompileQueue final : ForkObserver {
 public:
  explicit CompileQueue(const Options& options) : options_(options) {}
  CompileQueue(const CompileQueue&) = delete;
  CompileQueue& operator=(const CompileQueue&) = delete;
  ~CompileQueue();

  void add(std::shared_ptr<CompileJob> job);
  std::vector<std::shared_ptr<CompileJob>> take_finished();
  size_t length() const { return length_; }

 private:
  void before_fork() override;
  void after_fork(bool is_child) override;
  void ensure_thread();
  void work();
  std::shared_ptr<CompileJob> take_hottest();

  const Options options_;
  std::mutex mutex_;
  std::condition_variable wake_, rest_;
  std::vector<std::shared_ptr<CompileJob>> waiting_, finished_;
  std::atomic<bool> has_finished_ = false;
  std::atomic<size_t> length_ = 0;
  bool is_stopping_ = false, is_forking_ = false, is_working_ = false;
  std::thread thread_;
};

}  // namespace weft::jit
