// Options such as --name and --name=value, and what each does to a Target.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <span>
#include <string_view>
#include <vector>

namespace weft::embed {

inline std::string_view option_name(std::string_view word) { return word.substr(0, word.find('=')); }

template <class Number>
bool read_number(std::string_view text, Number least, Number most, Number& number) {
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && number >= least && number <= most;
}

// A Target has an `error`, which is set when a value is wrong.
template <class Target>
struct OptionTable {
  struct Setting {
    std::string_view name;
    std::string_view expected;
    bool (*apply)(Target&, std::string_view value);
  };
  struct Flag {
    std::string_view name;
    void (*apply)(Target&);
  };

  bool has_setting(std::string_view name) const { return std::ranges::count(settings, name, &Setting::name) != 0; }
  bool has_flag(std::string_view name) const { return std::ranges::count(flags, name, &Flag::name) != 0; }

  void add_names_to(std::vector<std::string_view>& names) const {
    for (const Setting& setting : settings) names.push_back(setting.name);
    for (const Flag& flag : flags) names.push_back(flag.name);
  }

  // False if the word is none of these options. The target may keep a view of it.
  bool apply(Target& target, std::string_view word) const {
    if (auto flag = std::ranges::find(flags, word, &Flag::name); flag != flags.end()) {
      flag->apply(target);
      return true;
    }
    std::string_view name = option_name(word);
    auto setting = std::ranges::find(settings, name, &Setting::name);
    if (setting == settings.end()) return false;
    if (!setting->apply(target, word.substr(std::min(name.size() + 1, word.size()))))
      target.error = fmt::format("invalid option '{}': after '{}=' comes {}", word, name, setting->expected);
    return true;
  }

  std::span<const Setting> settings;
  std::span<const Flag> flags;
};

}  // namespace weft::embed
