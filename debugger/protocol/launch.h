#pragma once

#include <optional>
#include <string>
#include <vector>

namespace weft::debugger {

// What a client's `launch` asks for. Its directory and environment have been applied.
struct Launch {
  std::string program;
  std::vector<std::string> arguments;
  bool debugs = true;
};

}  // namespace weft::debugger
