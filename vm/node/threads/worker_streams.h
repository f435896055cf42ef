// The bytes that pass between a worker's standard streams and its parent. They wait here, outside both runtimes, so
// that a worker can read and write them without running any JavaScript. Either thread may call any of this.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <string>

namespace weft::js::node {

class WorkerStreams {
 public:
  struct Output {
    int descriptor;
    std::string bytes;
  };

  // No bytes mean the end of the input. Gives true if `take_input` has come away with nothing, and so awaits news.
  bool add_input(std::string bytes);
  // The oldest chunk, or its first `most` bytes. Empty at the end of the input, and nothing if more is still to come.
  std::optional<std::string> take_input(size_t most = SIZE_MAX);
  bool wait_for_input(std::chrono::milliseconds limit);  // Says whether `take_input` would now give something.

  bool add_output(Output output);  // Gives true if no other output was waiting, so that the parent must be told.
  std::deque<Output> take_output();

 private:
  std::mutex mutex_;
  std::condition_variable input_came_;
  std::deque<std::string> input_;
  size_t taken_of_first_ = 0;
  bool is_input_awaited_ = false;
  std::deque<Output> output_;
};

}  // namespace weft::js::node
