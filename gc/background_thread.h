#pragma once

#include <chrono>
#include <cstddef>

namespace weft::gc {

// A background thread ends after being idle for this long. Otherwise it would keep the host's process alive after the
// host's own threads have ended.
inline constexpr std::chrono::seconds kBackgroundPatience{2};

// Starts a detached thread. It blocks every signal, since signals are meant for the thread that runs the script. False
// if the system refuses, as it may under a limit on processes or on address space.
[[nodiscard]] bool start_background_thread(const char* name, size_t stack_bytes, void* (*body)(void*), void* argument);

}  // namespace weft::gc
