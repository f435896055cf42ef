// Where a socket is, or what it talks to.
#pragma once

#include <sys/socket.h>

#include <string>

#include "vm/node/binding.h"

namespace weft::js::node {

struct Address {
  // Each gives 0 or a negative errno.
  int set_internet(const std::string& host, int port);  // The host is in digits, and may have a zone.
  int set_path(const std::string& path);                // With a zero byte in front, it is in no folder.

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }

  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
};

std::string host_of(const sockaddr& address);  // Empty unless it is of IPv4 or IPv6.
int port_of(const sockaddr& address);

}  // namespace weft::js::node
