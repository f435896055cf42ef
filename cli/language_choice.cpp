// The language that a file is read in: by its extension, else --lang, else its #! line.
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>

#include "cli/command_line.h"
#include "vm/bytecode/source_text.h"

namespace weft::cli {
namespace {

// Only a regular file can be read twice.
std::optional<LanguageChoice> language_of_first_line(const std::string& path) {
  struct stat status{};
  std::FILE* file =
      stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? std::fopen(path.c_str(), "re") : nullptr;
  if (!file) return std::nullopt;
  char buffer[256];
  std::string_view line = without_byte_order_mark(std::fgets(buffer, sizeof buffer, file) ? buffer : "");
  std::fclose(file);
  if (line.starts_with("#!") && line.find("node") != std::string_view::npos) return LanguageChoice::JavaScript;
  if (line.starts_with("#!") && line.find("lua") != std::string_view::npos) return LanguageChoice::Lua;
  return std::nullopt;
}

}  // namespace

std::optional<LanguageChoice> language_of_extension(std::string_view path) {
  // Lua is the host of a WASI program, since it starts soonest.
  if (has_extension(path, ".lua") || has_extension(path, ".wasm")) return LanguageChoice::Lua;
  for (std::string_view extension : {".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"})
    if (has_extension(path, extension)) return LanguageChoice::JavaScript;
  return std::nullopt;
}

bool CommandLine::runs_wasi() const {
  return has_script() && !poses_as_lua && has_extension(words[script_index], ".wasm");
}

LanguageChoice CommandLine::language() const {
  return language_of_file(has_script() && !script_is_standard_input ? words[script_index] : "");
}

LanguageChoice CommandLine::language_of_file(std::string_view path) const {
  if (poses_as_lua) return LanguageChoice::Lua;
  if (std::optional<LanguageChoice> named = language_of_extension(path)) return *named;
  if (language_option) return *language_option;
  bool implies_javascript = poses_as_node || !input_type.empty() || !node_options.empty() ||
                            std::ranges::count(actions, 'p', &Action::letter) > 0;
  return language_of_first_line(std::string(path))
      .value_or(implies_javascript ? LanguageChoice::JavaScript : LanguageChoice::Lua);
}

}  // namespace weft::cli
