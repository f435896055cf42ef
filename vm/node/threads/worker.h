// A worker is a runtime on a system thread of its own. This is what that thread shares with the one that started it.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>

#include "vm/node/host_options.h"
#include "vm/node/loop_clock.h"
#include "vm/node/system/environment.h"
#include "vm/node/threads/port.h"
#include "vm/node/threads/worker_streams.h"

namespace weft {
class Runtime;
}

namespace weft::js::node {

class Worker : public std::enable_shared_from_this<Worker> {
 public:
  enum class Entry : uint8_t { File, Text, Url };
  // `failure` is the code of an error for the parent to raise, when the worker could not send one.
  struct Outcome {
    int status = 0;
    std::string_view failure = {};
  };

  // These are for the parent.
  [[nodiscard]] bool start(HostOptions options, Bell bell);  // The bell rings for output, and at its end.
  // A busy worker can miss this request, so repeat it until the worker has ended. The first status given is kept.
  void stop(int status);
  void stop_and_wait();
  std::optional<Outcome> outcome();
  std::optional<LoopClock::Reading> read_clock();

  // These are for the worker itself.
  void send_output(int descriptor, std::string_view bytes);
  bool is_stopping() const { return is_stopping_; }

  // By descriptor: whether that standard stream passes through `streams`, to or from the parent.
  std::array<std::atomic<bool>, 3> is_piped{};
  WorkerStreams streams;

  // All of these are set before it starts.
  uint32_t id = 0;
  Entry entry = Entry::File;
  std::string entry_text;
  size_t max_heap = SIZE_MAX;
  bool closes_its_files = true;
  // The worker's end of the channel to its parent. The first message has the rest of the set-up.
  std::shared_ptr<Port> control;
  std::shared_ptr<Variables> variables;  // Its process.env. Null if that is the process's.

 private:
  static Result<void> stop_at_poll(Thread& thread);
  void run_thread();
  void run(Thread& thread);
  Result<void> run_entry(Thread& thread);
  bool survives(Thread& thread, const std::function<Result<void>()>& body);
  void fail(std::string_view code);

  HostOptions options_;
  std::atomic<bool> is_stopping_ = false;
  std::mutex mutex_;
  std::condition_variable ended_;
  Runtime* runtime_ = nullptr;  // While a script can run in it.
  const LoopClock* clock_ = nullptr;
  Bell bell_;
  Outcome outcome_;
  bool has_ended_ = false;
};

}  // namespace weft::js::node
