// WEFT_OPTIONS: what a user may ask of weft inside a host that knows nothing of it.
#pragma once

#include <string>
#include <vector>

#include "vm/embed/settings.h"

namespace weft::embed {

struct GuestOptions : Settings {
  GuestOptions() = default;
  GuestOptions(const GuestOptions&) = delete;  // The settings point into `words`.
  GuestOptions& operator=(const GuestOptions&) = delete;

  void parse(std::string_view text);

  std::vector<std::string> words;
  std::optional<int> port;
  bool waits_for_debugger = false;
  bool admits_attaching = false;
};

}  // namespace weft::embed
