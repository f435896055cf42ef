#include "jit/compile_queue.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <utility>

#include "gc/background_thread.h"

namespace weft::jit {
namespace {

double milliseconds_on_a_core() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

}  // namespace

CompileQueue::Client::~Client() {
  Lock lock(queue_.mutex_);
  std::erase_if(queue_.waiting_, [&](const Waiting& each) { return each.client == this; });
  queue_.length_ = queue_.waiting_.size();
  queue_.changed_.wait(lock, [&] { return queue_.being_served_ != this; });
}

bool CompileQueue::Client::add(const std::shared_ptr<CompileJob>& job) {
  if (!queue_.ensure_thread()) return false;
  {
    Lock lock(queue_.mutex_);
    queue_.waiting_.push_back({job, this});
    queue_.length_ = queue_.waiting_.size();
  }
  queue_.changed_.notify_all();
  queue_.ensure_thread();  // It may have ended just now.
  return true;
}

std::vector<std::shared_ptr<CompileJob>> CompileQueue::Client::take_finished() {
  if (queue_.length_ > 0) queue_.ensure_thread();  // A forked child has the jobs, but not the thread.
  if (!has_finished_) return {};
  Lock lock(queue_.mutex_);
  has_finished_ = false;
  return std::exchange(finished_, {});
}

bool CompileQueue::ensure_thread() {
  constexpr size_t kStackBytes = 8 << 20;
  if (has_thread_) return true;
  Lock lock(mutex_);
  auto body = [](void* self) -> void* { return static_cast<CompileQueue*>(self)->work(), nullptr; };
  if (!has_thread_) has_thread_ = gc::start_background_thread("weft compiler", kStackBytes, body, this);
  return has_thread_;
}

void CompileQueue::wait_for_backend(Lock& lock) {
  impatient_++;
  changed_.wait(lock, [&] { return !is_compiling_; });
  impatient_--;
}

// The back end must be at rest, or the child would inherit LLVM's locks and half a job.
void CompileQueue::before_fork() {
  Lock lock(mutex_);
  wait_for_backend(lock);
  lock.release();
}

void CompileQueue::after_fork(bool is_child) {
  if (is_child) {
    has_thread_ = false;
    impatient_ = 0;
    std::construct_at(&changed_);  // It records waiters that the child lacks, so destroying it is unsafe.
  }
  mutex_.unlock();
  changed_.notify_all();
}

void CompileQueue::run(CompileJob& job, Lock& lock) {
  WEFT_ASSERT(!is_compiling_);
  is_compiling_ = true;
  lock.unlock();
  auto start = std::chrono::steady_clock::now();
  double before = milliseconds_on_a_core();
  job.output = std::exchange(job.compile, nullptr)(backend_);
  job.processor_milliseconds = milliseconds_on_a_core() - before;
  job.milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  lock.lock();
  is_compiling_ = false;
  changed_.notify_all();
}

void CompileQueue::run_now(CompileJob& job) {
  Lock lock(mutex_);
  wait_for_backend(lock);
  run(job, lock);
}

bool CompileQueue::wait_for_job(Lock& lock) {
  auto can_begin = [&] {
    std::erase_if(waiting_, [](const Waiting& each) { return each.job->is_cancelled.load(); });
    length_ = waiting_.size();
    return !waiting_.empty() && !is_compiling_ && impatient_ == 0;
  };
  while (!changed_.wait_for(lock, gc::kBackgroundPatience, can_begin))
    if (waiting_.empty()) return false;
  return true;
}

CompileQueue::Waiting CompileQueue::take_hottest() {
  auto hottest = std::ranges::max_element(waiting_, {}, [](const Waiting& each) { return each.job->heat.load(); });
  Waiting taken = std::move(*hottest);
  waiting_.erase(hottest);
  length_--;
  // Old heat fades, since only present heat matters: a function goes cold once its callers have inlined it.
  for (const Waiting& other : waiting_) other.job->heat = other.job->heat / 2;
  return taken;
}

void CompileQueue::work() {
  constexpr double kMemory = 0.9, kLeastShare = 0.65, kMillisecondsOfNoise = 10;
  double elapsed = 0, worked = 0;  // Older jobs count for less.
  Lock lock(mutex_);
  while (wait_for_job(lock)) {
    auto [job, client] = take_hottest();
    being_served_ = client;
    run(*job, lock);
    elapsed = kMemory * elapsed + job->milliseconds;
    worked = kMemory * worked + job->processor_milliseconds;
    is_crowded_ = worked + kMillisecondsOfNoise < kLeastShare * elapsed;
    being_served_ = nullptr;
    client->finished_.push_back(std::move(job));
    client->has_finished_ = true;
  }
  has_thread_ = false;
}

}  // namespace weft::jit
