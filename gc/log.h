// Diagnostics on standard error, for --log. A silent run pays one comparison for each, and formats nothing.
//
//   WEFT_LOG(Debug, "compiled {} in {:.1f} ms", name, time);
#pragma once

#include <fmt/core.h>

#include <optional>
#include <string_view>

#include "gc/base.h"

#define WEFT_LOG(level, ...)                                                   \
  do {                                                                         \
    if (::weft::log::Level::level >= ::weft::log::threshold) [[unlikely]]      \
      ::weft::log::write(::weft::log::Level::level, fmt::format(__VA_ARGS__)); \
  } while (false)

namespace weft::log {

enum class Level : uint8_t { Trace, Debug, Info, Warning, Error, Critical, Off };

// It belongs to the process, as standard error does. Set it before any runtime exists.
inline Level threshold = Level::Off;

std::optional<Level> level_named(std::string_view name);
WEFT_COLD void write(Level level, std::string_view message);  // From any thread.

}  // namespace weft::log
