// The modules of Node's that weft lacks. They load, since tools import what they never use, but their functions throw.
// The resolver needs the names without running any script, and lib/internal/missing.js makes the stand-ins.
#pragma once

#include <string_view>

namespace weft::js::node {

struct MissingModule {
  std::string_view name;
  std::string_view functions;  // With spaces between them.
};

inline constexpr MissingModule kMissingModules[] = {
    {"cluster", "fork setupPrimary"},
    {"dgram", "createSocket Socket"},
    {"dns", "lookup resolve resolve4 resolve6 Resolver reverse"},
    {"dns/promises", "lookup resolve resolve4 resolve6 Resolver reverse"},
    {"domain", "create Domain"},
    {"http", "createServer get request Server ClientRequest IncomingMessage OutgoingMessage ServerResponse"},
    {"http2", "connect createSecureServer createServer"},
    {"https", "createServer get request Server"},
    {"inspector", "close open Session"},
    {"inspector/promises", "close open Session"},
    {"net", "connect createConnection createServer Server Socket"},
    {"repl", "REPLServer start"},
    {"stream/web", "ReadableStream TransformStream WritableStream"},
    {"test", "after afterEach before beforeEach describe it run suite test"},
    {"test/reporters", "dot junit spec tap"},
    {"tls", "connect createSecureContext createServer Server TLSSocket"},
    {"trace_events", "createTracing"},
    {"wasi", "WASI"},
};

}  // namespace weft::js::node
