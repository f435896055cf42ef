#include "jit/compile_queue.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "vm/stack/background.h"

namespace weft::jit {

void CompileJob::run(Backend& backend) {
  auto start = std::chrono::steady_clock::now();
  output = std::exchange(compile, nullptr)(backend);
  milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

CompileQueue::~CompileQueue() {
  {
    std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void CompileQueue::ensure_thread() {
  if (thread_.joinable()) return;
  is_working_ = true;
  thread_ = start_in_background([this] { work(); });
}

// The thread must be at rest, or the child would inherit LLVM's locks and half a job.
void CompileQueue::before_fork() {
  std::unique_lock lock(mutex_);
  is_forking_ = true;
  rest_.wait(lock, [&] { return !is_working_; });
  lock.release();
}

void CompileQueue::after_fork(bool is_child) {
  is_forking_ = false;
  mutex_.unlock();
  if (!is_child) return wake_.notify_one();
  // These two speak of a thread that the child does not have, so they cannot even be destroyed.
  std::construct_at(&thread_);
  std::construct_at(&wake_);
}

void CompileQueue::add(std::shared_ptr<CompileJob> job) {
  ensure_thread();
  {
    std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(job));
    length_ = waiting_.size();
  }
  wake_.notify_one();
}

std::vector<std::shared_ptr<CompileJob>> CompileQueue::take_finished() {
  if (length_ > 0) ensure_thread();
  if (!has_finished_) return {};
  std::lock_guard lock(mutex_);
  has_finished_ = false;
  return std::exchange(finished_, {});
}

// Null when it is time to stop.
std::shared_ptr<CompileJob> CompileQueue::take_hottest() {
  std::unique_lock lock(mutex_);
  is_working_ = false;
  rest_.notify_one();
  wake_.wait(lock, [&] {
    if (is_forking_) return false;
    std::erase_if(waiting_, [](const auto& job) { return job->is_cancelled.load(); });
    length_ = waiting_.size();
    return is_stopping_ || !waiting_.empty();
  });
  if (is_stopping_) return nullptr;
  is_working_ = true;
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
