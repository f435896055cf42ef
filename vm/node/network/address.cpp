#include "vm/node/network/address.h"

#include <net/if.h>
#include <sys/un.h>
#include <uv.h>

#include <algorithm>
#include <cstddef>

namespace weft::js::node {

int Address::set_internet(const std::string& host, int port) {
  if (host.find('\0') != std::string::npos) return UV_EINVAL;
  if (host.find(':') == std::string::npos) {
    size = sizeof(sockaddr_in);
    return uv_ip4_addr(host.c_str(), port, reinterpret_cast<sockaddr_in*>(&storage));
  }
  size = sizeof(sockaddr_in6);
  return uv_ip6_addr(host.c_str(), port, reinterpret_cast<sockaddr_in6*>(&storage));
}

int Address::set_path(const std::string& path) {
  auto& local = reinterpret_cast<sockaddr_un&>(storage);
  bool is_abstract = path.starts_with('\0');
  if (path.empty() || (!is_abstract && path.find('\0') != std::string::npos)) return UV_EINVAL;
  if (path.size() + !is_abstract > sizeof local.sun_path) return UV_ENAMETOOLONG;
  local.sun_family = AF_UNIX;
  std::ranges::copy(path, local.sun_path);
  size = offsetof(sockaddr_un, sun_path) + path.size();
  return 0;
}

std::string host_of(const sockaddr& address) {
  char digits[INET6_ADDRSTRLEN] = "";
  if (address.sa_family == AF_INET) uv_ip4_name(reinterpret_cast<const sockaddr_in*>(&address), digits, sizeof digits);
  if (address.sa_family != AF_INET6) return digits;
  const auto& six = reinterpret_cast<const sockaddr_in6&>(address);
  uv_ip6_name(&six, digits, sizeof digits);
  char zone[IF_NAMESIZE];
  bool has_zone = IN6_IS_ADDR_LINKLOCAL(&six.sin6_addr) && if_indextoname(six.sin6_scope_id, zone) != nullptr;
  return has_zone ? std::string(digits) + '%' + zone : digits;
}

// Both families have it in the same place.
int port_of(const sockaddr& address) { return ntohs(reinterpret_cast<const sockaddr_in&>(address).sin_port); }

}  // namespace weft::js::node
