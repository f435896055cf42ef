#include "vm/node/threads/worker_streams.h"

#include <utility>

namespace weft::js::node {

bool WorkerStreams::add_input(std::string bytes) {
  std::lock_guard lock(mutex_);
  input_.push_back(std::move(bytes));
  input_came_.notify_all();
  return std::exchange(is_input_awaited_, false);
}

// The empty chunk that marks the end stays, so that every later reader meets it too.
std::optional<std::string> WorkerStreams::take_input(size_t most) {
  std::lock_guard lock(mutex_);
  if (input_.empty()) {
    is_input_awaited_ = true;
    return std::nullopt;
  }
  std::string bytes = input_.front().substr(taken_of_first_, most);
  taken_of_first_ += bytes.size();
  if (!bytes.empty() && taken_of_first_ == input_.front().size()) {
    input_.pop_front();
    taken_of_first_ = 0;
  }
  return bytes;
}

bool WorkerStreams::wait_for_input(std::chrono::milliseconds limit) {
  std::unique_lock lock(mutex_);
  return input_came_.wait_for(lock, limit, [this] { return !input_.empty(); });
}

bool WorkerStreams::add_output(Output output) {
  std::lock_guard lock(mutex_);
  output_.push_back(std::move(output));
  return output_.size() == 1;
}

std::deque<WorkerStreams::Output> WorkerStreams::take_output() {
  std::lock_guard lock(mutex_);
  return std::exchange(output_, {});
}

}  // namespace weft::js::node
