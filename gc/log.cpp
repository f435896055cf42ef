#include "gc/log.h"

#define SPDLOG_NO_EXCEPTIONS
#define SPDLOG_DISABLE_DEFAULT_LOGGER
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>

namespace weft::log {

static_assert(static_cast<int>(Level::Off) == spdlog::level::off);

std::optional<Level> level_named(std::string_view name) {
  constexpr std::array<std::string_view, 7> kNames{"trace", "debug", "info", "warn", "error", "critical", "off"};
  const auto* found = std::ranges::find(kNames, name == "warning" ? "warn" : name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Level>(found - kNames.begin());
}

void write(Level level, std::string_view message) {
  // Never destroyed: a compiler's thread may still log while the process ends.
  static spdlog::logger* const logger = [] {
    auto* made = new spdlog::logger("weft", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_level(spdlog::level::trace);
    made->set_pattern("[%T.%e] [%n] [%l] %v");
    return made;
  }();
  logger->log(static_cast<spdlog::level::level_enum>(level), spdlog::string_view_t(message.data(), message.size()));
}

}  // namespace weft::log
