#include "debugger/protocol/connection.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "debugger/protocol/json.h"

namespace weft::debugger {
namespace {

// Whether to try again. A parent may have left the descriptor non-blocking.
bool wait_after_failure(int descriptor, short event) {
  pollfd ready{descriptor, event, 0};
  return errno == EINTR || (errno == EAGAIN && (poll(&ready, 1, -1) >= 0 || errno == EINTR));
}

}  // namespace

Connection::~Connection() {
  close(input_);
  if (output_ != input_) close(output_);
}

void Connection::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    ssize_t count = ::send(output_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno == ENOTSOCK) count = write(output_, bytes.data(), bytes.size());
    if (count < 0 && !wait_after_failure(output_, POLLOUT)) return;
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

int Connection::send(Json message) {
  std::lock_guard lock(sending_);
  message["seq"] = ++last_sequence_;
  write_all(frame(to_text(message)));
  return last_sequence_;
}

void Connection::send_event(const char* name, Json body) {
  send({{"type", "event"}, {"event", name}, {"body", std::move(body)}});
}

void Connection::send_text(std::string_view body) {
  std::lock_guard lock(sending_);
  write_all(frame(body));
}

void Connection::hang_up() const { shutdown(input_, SHUT_RDWR); }

bool Connection::read_some() {
  char bytes[1 << 14];
  ssize_t count = -1;
  while (fault().empty() && (count = read(input_, bytes, sizeof bytes)) < 0 && wait_after_failure(input_, POLLIN))
    continue;
  if (count > 0) deframer_.feed({bytes, static_cast<size_t>(count)});
  return count > 0;
}

std::optional<std::string> Connection::receive() {
  do {
    if (std::optional<std::string> message = take_message()) return message;
  } while (read_some());
  return std::nullopt;
}

}  // namespace weft::debugger
