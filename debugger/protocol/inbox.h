// Messages on their way to the threads that run script, which alone act on them.
//
// Each connection has a thread that reads from it. The script threads are then signalled until one of them has taken
// what was read. There is one client at a time: whoever first sends a whole message. Any other connection is closed.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>

#include "debugger/protocol/connection.h"

namespace weft::debugger {

// An Inbox lasts until the process ends.
class Inbox {
 public:
  struct Letter {
    std::shared_ptr<Connection> from;
    std::optional<std::string> body;  // Nothing once the connection has ended.
  };

  explicit Inbox(std::function<void()> call_runtimes) : call_runtimes_(std::move(call_runtimes)) {}

  void adopt(std::shared_ptr<Connection> connection);
  void accept_from(int listener);

  std::optional<Letter> take(std::optional<std::chrono::milliseconds> patience);  // With none, it waits for ever.
  bool has_letters() const { return has_letters_; }
  void signal_first_thread() const;  // Signals the thread that made the Inbox, to wake it from its event loop.
  bool has_urgent_letter();          // Whether a waiting letter asks for a pause, or ends the session.

  // While this is set, the Inbox itself ends the process if a request to end goes unhandled for a second.
  std::atomic<bool> ends_process = false;

 private:
  void read_from(const std::shared_ptr<Connection>& connection);
  bool claim(const std::shared_ptr<Connection>& connection);
  void deliver(Letter letter);
  void keep_signalling();

  const pthread_t first_thread_ = pthread_self();
  const std::function<void()> call_runtimes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Letter> letters_;
  std::atomic<bool> has_letters_ = false;
  std::shared_ptr<Connection> client_;
  std::atomic<int> reader_count_ = 0;
  std::once_flag signaller_started_;
};

}  // namespace weft::debugger
