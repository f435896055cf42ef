#include "debugger/inspector/discovery.h"

#include <fmt/core.h>
#include <strings.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "debugger/inspector/session.h"
#include "vm/support/one_of.h"

namespace weft::debugger {

bool is_own_host(std::string_view host) {
  size_t colon = host.find_last_not_of("0123456789");
  if (colon != host.npos && host[colon] == ':') host = host.substr(0, colon);
  constexpr std::string_view kName = "localhost";
  return is_one_of(host, "127.0.0.1", "[::1]") ||
         (host.size() == kName.size() && strncasecmp(host.data(), kName.data(), kName.size()) == 0);
}

bool is_own_origin(std::string_view origin) { return origin == "devtools://devtools"; }

Expected<std::string> make_target_id() {
  std::array<uint16_t, 8> parts{};
  if (getentropy(parts.data(), sizeof parts) != 0)
    return Refusal{fmt::format("cannot make a secret for the debugger: {}", std::strerror(errno))};
  return fmt::format("{:04x}{:04x}-{:04x}-{:04x}-{:04x}-{:04x}{:04x}{:04x}", parts[0], parts[1], parts[2], parts[3],
                     parts[4], parts[5], parts[6], parts[7]);
}

std::string Discovery::socket_url(std::string_view host) const { return fmt::format("ws://{}/{}", host, id_); }

std::optional<std::string> Discovery::page_at(std::string_view path, std::string_view host) const {
  path = path.substr(0, path.find('?'));
  if (path.ends_with('/')) path.remove_suffix(1);
  if (path == "/json/version") return to_text({{"Browser", target_.product}, {"Protocol-Version", "1.3"}});
  if (path == "/json/protocol") return to_text(DevToolsSession::describe_protocol());
  if (!is_one_of(path, "/json", "/json/list")) return std::nullopt;
  return to_text(Json::array({Json{{"id", id_},
                                   {"type", "node"},
                                   {"title", target_.title},
                                   {"description", target_.product},
                                   {"url", target_.url},
                                   {"devtoolsFrontendUrl", fmt::format("{}{}/{}", target_.front_end, host, id_)},
                                   {"webSocketDebuggerUrl", socket_url(host)}}}));
}

}  // namespace weft::debugger
