// The memory limit of a container. Past it the kernel kills the process, with no error that a program could report.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace weft::gc {

// The least limit of this process's control group and those above it, in either version. Nothing if there is none.
// `root` stands before /proc and /sys, for tests.
std::optional<size_t> container_memory_limit(const std::string& root = "");

}  // namespace weft::gc
