#include "vm/embed/guest/guest_options.h"

#include <cctype>

#include "profiler/profiler.h"

namespace weft::embed {
namespace {

using Table = OptionTable<GuestOptions>;

constexpr Table::Setting kSettings[] = {
    {"--debug-listen", "a port from 1 to 65535, or 0 for any that is free",
     [](GuestOptions& options, std::string_view text) {
       return read_number<int>(text, 0, UINT16_MAX, options.port.emplace());
     }},
};

constexpr Table::Flag kFlags[] = {
    {"--debug-wait", [](GuestOptions& options) { options.waits_for_debugger = true; }},
    {"--attach", [](GuestOptions& options) { options.admits_attaching = true; }},
};

constexpr Table kOwnOptions{kSettings, kFlags};

// Spaces divide words, except between double quotes. Nothing if a quote is left open.
std::optional<std::vector<std::string>> split_into_words(std::string_view text) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (char character : text) {
    if (character == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && std::isspace(static_cast<unsigned char>(character)) != 0) {
      words.emplace_back();
    } else {
      words.back() += character;
    }
  }
  std::erase(words, "");
  return is_quoted ? std::nullopt : std::optional(words);
}

}  // namespace

void GuestOptions::parse(std::string_view text) {
  std::optional<std::vector<std::string>> split = split_into_words(text);
  if (!split) error = "a quote is not closed";
  words = std::move(split).value_or(std::vector<std::string>());
  for (const std::string& word : words) {
    if (error.empty() && !kOwnOptions.apply(*this, word) && !kEngineOptions.apply(*this, word))
      error = fmt::format("'{}' is no option for an embedded weft", word);
  }
  if (error.empty() && waits_for_debugger && !port) error = "--debug-wait needs --debug-listen=PORT";
  if (error.empty()) error = find_tier_conflict(options);
  if (error.empty() && profile) error = profiler::check_options(*profile);
  options.keeps_scopes = port.has_value();
}

}  // namespace weft::embed
