// One end of a MessageChannel, or one BroadcastChannel: a queue of messages that belongs to no runtime.
// Any thread may call any of this.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vm/js/runtime/buffer_memory.h"
#include "vm/node/threads/bell.h"

namespace weft::js::node {

class Port;

struct Message {
  std::string bytes;
  bool is_plain = false;  // If so, plain_data.h wrote the bytes; otherwise lib/internal/threads/messages.js did.
  std::vector<LentBuffer> buffers;
  std::vector<std::shared_ptr<Port>> ports;
};

class Port {
 public:
  Port() = default;
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  ~Port() { close(); }

  static void entangle(Port& first, Port& second);
  void join(const std::string& name);  // The broadcast channel of that name.
  void close();                        // Its peer is told after the messages that it has been sent.

  // Gives true if the message transfers the very port that it is sent to. Then the message and the channel are lost.
  bool send(const std::shared_ptr<const Message>& message);
  std::shared_ptr<const Message> take();  // Null if there is none.
  size_t waiting_count() const;
  bool has_ended() const;  // No message is waiting, and none can come.

  void set_bell(Bell bell);  // It is rung whenever something comes.
  void ring();

 private:
  std::deque<std::shared_ptr<const Message>> queue_;
  Port* peer_ = nullptr;
  std::optional<std::string> group_;
  Bell bell_;
};

}  // namespace weft::js::node
