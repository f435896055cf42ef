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
    {"cluster", "fork setupPrimary"},    {"http2", "connect createSecureServer createServer"},
    {"inspector", "close open Session"}, {"inspector/promises", "close open Session"},
    {"repl", "REPLServer start"},        {"trace_events", "createTracing"},
};

}  // namespace weft::js::node
