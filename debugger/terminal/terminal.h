// The terminal debugger. It is a client of the protocol like any editor, whether the program is in this process or not.
#pragma once

#include <cstdint>

namespace weft::debugger {

enum class Ownership : uint8_t { Launched, Attached };

int run_terminal(int socket, Ownership ownership);  // Gives an exit status.
int attach_terminal(int pid);

}  // namespace weft::debugger
