// A WebSocket client's protocol, by Boost.Beast: the handshake, frames, compression, pings and closing. It has no
// socket. The caller passes in the bytes received, and after each call takes `output` to send and `events` to report.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weft::js::node {

class WebSocketClient {
 public:
  // Beast's queue of work. It costs three descriptors, so the clients of a runtime share one.
  struct Scheduler;
  static std::shared_ptr<Scheduler> create_scheduler();  // Null if there are no descriptors to spare.

  struct Request {
    std::string host, target;
    std::vector<std::string> headers;  // Names and values by turns.
    uint64_t longest_message;
  };

  struct Event {
    // `content` is the protocol for kOpen, the message for kText and kBinary, the reason for kClose, and the error's
    // text for kFailure.
    enum Kind : uint8_t { kOpen, kText, kBinary, kClose, kFailure };

    Kind kind;
    std::string content;
    uint16_t code = 0;  // Of a close, or the status of a handshake that failed.
    std::string extensions;
  };

  static std::unique_ptr<WebSocketClient> start(std::shared_ptr<Scheduler> scheduler, const Request& request);
  virtual ~WebSocketClient() = default;

  virtual void receive(std::string_view bytes) = 0;
  // These two do nothing unless it is open.
  virtual void send(std::string_view message, bool is_text) = 0;
  virtual void close(uint16_t code, std::string_view reason) = 0;  // A code of 0 is none.

  std::string output;
  std::vector<Event> events;
};

}  // namespace weft::js::node
