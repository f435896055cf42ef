#pragma once

#include <string>

namespace weft::debugger {

// The program, as Chrome lists it.
struct Target {
  std::string product;  // With its version.
  std::string title;
  std::string url = {};   // Of the script, if it is a file.
  std::string front_end;  // The page that debugs it, up to the address of the socket.
};

}  // namespace weft::debugger
