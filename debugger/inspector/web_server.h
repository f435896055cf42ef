// HTTP and WebSocket, by Boost.Beast. Each connection has one request, which gets a page or becomes a client.
#pragma once

namespace weft::debugger {

class Discovery;
class Inbox;

void serve_web(int listener, const Discovery& discovery, Inbox& inbox);  // In the background, until the process ends.

}  // namespace weft::debugger
