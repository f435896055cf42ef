// One peer. Any thread may send; one at a time may receive.
#pragma once

#include <mutex>
#include <nlohmann/json_fwd.hpp>

#include "debugger/protocol/framing.h"

namespace weft::debugger {

class Connection {
 public:
  // It takes over the descriptors, which may be the same.
  Connection(int input, int output, size_t max_body_bytes = Deframer::kMaxBodyBytes)
      : input_(input), output_(output), deframer_(max_body_bytes) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection();

  virtual bool speaks_devtools() const { return false; }

  int send(nlohmann::json message);  // Gives it a sequence number, and returns that. A peer that has gone is ignored.
  void send_event(const char* name, nlohmann::json body);
  virtual void send_text(std::string_view body);
  void hang_up() const;

  int descriptor() const { return input_; }
  bool read_some();  // May block. False at the end, or at a fault in the framing.
  std::optional<std::string> take_message() { return deframer_.next(); }
  virtual std::optional<std::string> receive();  // Waits. Nothing at the end.
  std::string_view fault() const { return deframer_.fault(); }

 private:
  void write_all(std::string_view bytes) const;

  int input_, output_;
  Deframer deframer_;
  std::mutex sending_;
  int last_sequence_ = 0;
};

}  // namespace weft::debugger
