#pragma once

#include <cstddef>

namespace weft::gc {

// Starts a thread that runs until the process ends. It takes no signal: those are all meant for the script's.
// False if the system refuses, as it may under a limit on processes or on address space.
[[nodiscard]] bool start_background_thread(const char* name, size_t stack_bytes, void* (*body)(void*), void* argument);

}  // namespace weft::gc
