// The natives with which the scripts of lib/ reach this process, its children and the machine.
#pragma once

#include "vm/node/binding.h"

namespace weft::js::node {

std::span<const Native> child_functions();
std::span<const Native> machine_functions();
std::span<const Native> process_state_functions();
std::span<const Native> signal_functions();
std::span<const Native> stream_functions();
std::span<const Native> terminal_functions();

}  // namespace weft::js::node
