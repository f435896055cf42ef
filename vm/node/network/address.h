// Where a socket is, or what it talks to.
#pragma once

#include <sys/socket.h>

#include <string>

#include "vm/node/binding.h"

namespace weft::js::node {

struct Address {
  // Each gives 0 or a negative errno.
  int set_internet(const std::string& host, int port);  // The host is a numeric address, and may have a zone.
  int set_path(const std::string& path);                // A leading zero byte means Linux's abstract namespace.

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }

  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
};

std::string host_of(const sockaddr& address);  // Empty unless it is of IPv4 or IPv6.
int port_of(const sockaddr& address);

}  // namespace weft::js::node
