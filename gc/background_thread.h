#pragma once

#include <chrono>
#include <cstddef>

namespace weft::gc {

// A thread that has had nothing to do for this long ends. Otherwise it would keep alive a host whose own threads have.
inline constexpr std::chrono::seconds kBackgroundPatience{2};

// Starts a thread that nobody waits for. It takes no signal: those are all meant for the script's.
// False if the system refuses, as it may under a limit on processes or on address space.
[[nodiscard]] bool start_background_thread(const char* name, size_t stack_bytes, void* (*body)(void*), void* argument);

}  // namespace weft::gc
