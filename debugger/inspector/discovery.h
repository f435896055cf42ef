// The pages by which a client finds the WebSocket, and who may ask for either.
//
// The port admits only our own user, but a web page in that user's browser would pass too. Two headers expose such a
// page: a WebSocket request carries the page's Origin, and Host shows any name that an attacker has pointed at
// 127.0.0.1.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "debugger/engine/expected.h"
#include "debugger/inspector/target.h"

namespace weft::debugger {

bool is_own_host(std::string_view host);
bool is_own_origin(std::string_view origin);

Expected<std::string> make_target_id();  // A random one, for the socket's path.

class Discovery {
 public:
  Discovery(Target target, std::string id) : target_(std::move(target)), id_(std::move(id)) {}

  // `host` is the one that the client has used, which may be the near end of a tunnel.
  std::optional<std::string> page_at(std::string_view path, std::string_view host) const;
  std::string socket_url(std::string_view host) const;
  bool is_socket(std::string_view path) const { return path == '/' + id_; }

 private:
  Target target_;
  std::string id_;
};

}  // namespace weft::debugger
