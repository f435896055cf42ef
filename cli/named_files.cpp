#include "cli/named_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <set>

#include "vm/support/bundled_files.h"

namespace weft::cli {
namespace {

std::vector<std::string_view> files_written(const CommandLine& command_line) {
  std::set<std::string_view> profiles;
  if (command_line.profile) profiles.insert(command_line.profile->files.begin(), command_line.profile->files.end());
  std::vector<std::string_view> files(profiles.begin(), profiles.end());
  if (command_line.heap_snapshot_file) files.emplace_back(*command_line.heap_snapshot_file);
  std::set<std::string_view> coverages(command_line.coverage_files.begin(), command_line.coverage_files.end());
  files.insert(files.end(), coverages.begin(), coverages.end());
  files.emplace_back(command_line.written_list);
  if (command_line.statistics_file) files.push_back(*command_line.statistics_file);
  if (command_line.options.compiled_list != nullptr) files.emplace_back(command_line.options.compiled_list);
  std::erase_if(files, [](std::string_view file) { return file.empty() || file.starts_with("/dev/"); });
  return files;
}

// Whether the script must exist under exactly this name. With -e, the name may be only an argument, or the statement
// may create the file. JavaScript adds a missing extension.
bool needs_script_as_named(const CommandLine& command_line) {
  if (!command_line.has_script() || command_line.script_is_standard_input || command_line.runs_tests()) return false;
  if (!command_line.bundle_output.empty()) return true;
  if (command_line.poses_as_lua || command_line.poses_as_node || command_line.has_statement()) return false;
  return command_line.language() == LanguageChoice::Lua ||
         language_of_extension(command_line.words[command_line.script_index]).has_value();
}

}  // namespace

std::string find_missing_script(const CommandLine& command_line) {
  if (!needs_script_as_named(command_line)) return {};
  const char* script = command_line.words[command_line.script_index];
  if (bundled::access(script, F_OK) == 0) return {};
  std::string error = fmt::format("cannot open {}: {}", script, std::strerror(errno));
  std::string_view option = command_line.words[command_line.script_index - 1];
  bool may_be_value = takes_value(option) && !language_of_extension(script);
  return may_be_value ? fmt::format("{}; did you mean '{}={}'?", error, option, script) : error;
}

std::string find_clash(const CommandLine& command_line) {
  std::vector<std::string_view> scripts = command_line.preloads;
  if (command_line.has_script()) scripts.emplace_back(command_line.words[command_line.script_index]);
  std::set<std::filesystem::path> taken;
  for (std::string_view file : files_written(command_line)) {
    std::error_code error;  // Opening the file will report it.
    std::filesystem::path place = std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
    if (!error && !taken.insert(place).second) return fmt::format("two options would write {}", file);
    for (std::error_code missing; std::string_view script : scripts) {
      if (std::filesystem::equivalent(file, script, missing))
        return fmt::format("{} is a script to run, and would be overwritten", file);
    }
  }
  return {};
}

}  // namespace weft::cli
