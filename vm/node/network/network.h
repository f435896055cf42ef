// The natives that `net`, `dgram`, `dns`, `http` and `tls` stand on. They are made when one of those is first used.
#pragma once

#include "vm/node/binding.h"

namespace weft::js::node {

std::span<const Native> datagram_functions();
std::span<const Native> http_parser_functions();
std::span<const Native> lookup_functions();  // Through the system's resolver.
std::span<const Native> query_functions();   // Straight to name servers.
std::span<const Native> record_functions();  // Reading their answers.
std::span<const Native> socket_functions();

std::span<const Native> network_functions();  // One, which gives an object with all of the above.

}  // namespace weft::js::node
