#include "jit/compile_queue.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <utility>

namespace weft::jit {

void CompileJob::run(Backend& backend) {
  auto start = std::chrono::steady_clock::now();
  output = std::exchange(compile, nullptr)(backend);
  milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

CompileQueue::CompileQueue(const Options& options) : options_(options) {
  // Signals are for the script's thread.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  thread_ = std::thread([this] { work(); });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

CompileQueue::~CompileQueue() {
  {
    std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void CompileQueue::add(std::shared_ptr<CompileJob> job) {
  {
    std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(job));
    length_ = waiting_.size();
  }
  wake_.notify_one();
}

std::vector<std::shared_ptr<CompileJob>> CompileQueue::take_finished() {
  if (!has_finished_) return {};
  std::lock_guard lock(mutex_);
  has_finished_ = false;
  return std::exchange(finished_, {});
}

// Null when it is time to stop.
std::shared_ptr<CompileJob> CompileQueue::take_hottest() {
  std::unique_lock lock(mutex_);
  wake_.wait(lock, [&] {
    std::erase_if(waiting_, [](const auto& job) { return job->is_cancelled.load(); });
    length_ = waiting_.size();
    return is_stopping_ || !waiting_.empty();
  });
  if (is_stopping_) return nullptr;
  auto hottest = std::ranges::max_element(waiting_, {}, [](const auto& job) { return job->heat.load(); });
  std::shared_ptr<CompileJob> job = std::move(*hottest);
  waiting_.erase(hottest);
  length_--;
  // What matters is how hot each is now: one whose callers have inlined it has gone cold.
  for (const auto& other : waiting_) other->heat = other->heat / 2;
  return job;
}

void CompileQueue::work() {
  Backend backend(options_);
  while (std::shared_ptr<CompileJob> job = take_hottest()) {
    job->run(backend);
    std::lock_guard lock(mutex_);
    finished_.push_back(std::move(job));
    has_finished_ = true;
  }
}

}  // namespace weft::jit
