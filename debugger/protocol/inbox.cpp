#include "debugger/protocol/inbox.h"

#include <poll.h>

#include "debugger/protocol/json.h"
#include "debugger/protocol/sockets.h"
#include "vm/stack/background.h"
#include "vm/support/one_of.h"

namespace weft::debugger {
namespace {

using namespace std::chrono_literals;

constexpr auto kBetweenSignals = 20ms, kPatienceForEnding = 1000ms;
constexpr size_t kMaxLetters = 1000;
constexpr int kMaxReaders = 32;

std::string command_in(const Inbox::Letter& letter) {
  if (!letter.body) return "disconnect";
  return text_in(parse_json(*letter.body), letter.from->speaks_devtools() ? "method" : "command");
}

bool asks_to_end(const Inbox::Letter& letter) {
  std::string command = command_in(letter);
  return command == "disconnect" || command == "terminate";
}

[[noreturn]] void end_process(const Inbox::Letter& letter) {
  Json request = parse_json(letter.body.value_or(""));
  if (letter.body)
    letter.from->send({{"type", "response"},
                       {"request_seq", number_in(request, "seq").value_or(0)},
                       {"command", command_in(letter)},
                       {"success", true},
                       {"body", Json::object()}});
  letter.from->send_event("terminated", Json::object());
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace

void Inbox::adopt(std::shared_ptr<Connection> connection) {
  if (reader_count_ >= kMaxReaders) return;
  reader_count_++;
  std::call_once(signaller_started_, [this] { start_in_background([this] { keep_signalling(); }).detach(); });
  start_in_background([this, connection = std::move(connection)] {
    read_from(connection);
    reader_count_--;
  }).detach();
}

void Inbox::accept_from(int listener) {
  start_in_background([this, listener] {
    for (pollfd waiting{listener, POLLIN, 0}; poll(&waiting, 1, -1) > 0;) {
      int client = accept_own_user(listener);
      client >= 0 ? adopt(std::make_shared<Connection>(client, client)) : std::this_thread::sleep_for(kBetweenSignals);
    }
  }).detach();
}

// It waits a little for the place to be free, since the last client may have hung up without being noticed yet.
bool Inbox::claim(const std::shared_ptr<Connection>& connection) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, 10 * kBetweenSignals, [this] { return client_ == nullptr; })) return false;
  client_ = connection;
  return true;
}

void Inbox::read_from(const std::shared_ptr<Connection>& connection) {
  std::optional<std::string> body = connection->receive();
  bool is_client = (body || ends_process) && claim(connection);
  for (; is_client && body; body = connection->receive()) deliver({connection, std::move(body)});
  connection->hang_up();
  if (!is_client) return;
  deliver({connection, std::nullopt});
  std::lock_guard lock(mutex_);
  client_ = nullptr;
  changed_.notify_all();
}

void Inbox::deliver(Letter letter) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return letters_.size() < kMaxLetters; });
  letters_.push_back(std::move(letter));
  has_letters_ = true;
  changed_.notify_all();
}

void Inbox::signal_first_thread() const { pthread_kill(first_thread_, kAttentionSignal); }

// A signal may come just before the script's thread goes to sleep, so one is not enough.
void Inbox::keep_signalling() {
  std::unique_lock lock(mutex_);
  for (auto waited = 0ms;; waited += kBetweenSignals) {
    if (letters_.empty()) waited = 0ms;
    changed_.wait(lock, [this] { return !letters_.empty(); });
    call_runtimes_();
    signal_first_thread();
    if (ends_process && waited >= kPatienceForEnding) {
      if (auto last = std::ranges::find_if(letters_, asks_to_end); last != letters_.end()) end_process(*last);
    }
    changed_.wait_for(lock, kBetweenSignals, [this] { return letters_.empty(); });
  }
}

std::optional<Inbox::Letter> Inbox::take(std::optional<std::chrono::milliseconds> patience) {
  std::unique_lock lock(mutex_);
  auto has_one = [this] { return !letters_.empty(); };
  if (!patience) changed_.wait(lock, has_one);
  if (patience && !changed_.wait_for(lock, *patience, has_one)) return std::nullopt;
  Letter letter = std::move(letters_.front());
  letters_.pop_front();
  has_letters_ = !letters_.empty();
  changed_.notify_all();
  return letter;
}

bool Inbox::has_urgent_letter() {
  std::lock_guard lock(mutex_);
  return std::ranges::any_of(letters_, [](const Letter& letter) {
    return asks_to_end(letter) || is_one_of(command_in(letter), "pause", "Debugger.pause");
  });
}

}  // namespace weft::debugger
