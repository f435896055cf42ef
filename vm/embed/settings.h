// The options that the engine and its tools take, from a command line and from WEFT_OPTIONS alike.
#pragma once

#include <optional>
#include <string>

#include "gc/log.h"
#include "vm/embed/option_table.h"
#include "vm/stack/options.h"
#include "vm/stack/tools.h"

namespace weft::embed {

struct Settings {
  std::string error;  // Why the usage is wrong, if it is.

  Options options;
  log::Level log_level = log::Level::Off;
  std::optional<std::string_view> statistics_file;  // Empty for a table on standard error.
  std::optional<ProfileOptions> profile;
};

extern const OptionTable<Settings> kEngineOptions;

std::string_view setting_of(Tier tier);                  // As --jit names it.
std::string find_tier_conflict(const Options& options);  // An option that the chosen tier cannot honour.

}  // namespace weft::embed
