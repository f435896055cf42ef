#include "cli/bundle/glob.h"

#include <dirent.h>
#include <fmt/core.h>
#include <fnmatch.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <set>

#include "vm/support/files.h"

namespace weft::cli::bundle {
namespace {

class Expansion {
 public:
  // `rest` is what is left of the pattern at that path.
  void match(const std::string& path, std::string_view rest);

  std::set<std::string> found;
  std::string error;

 private:
  std::set<std::string> names_in(const std::string& folder, const std::string& pattern);

  std::set<std::pair<std::string, std::string_view>> searched_;  // Links can make a circle.
};

void Expansion::match(const std::string& path, std::string_view rest) {
  if (rest.empty()) {
    if (is_file(path) || is_directory(path)) found.insert(path);
    return;
  }
  if (!is_directory(path)) return;
  std::string part(rest.substr(0, rest.find('/')));
  std::string_view after = rest.substr(std::min(rest.find_first_not_of('/', part.size()), rest.size()));
  if (part == "**") {
    match(path, after);
    if (!searched_.emplace(real_path(path), rest).second) return;
    for (const std::string& name : names_in(path, "*")) {
      std::string inner = join_path(path, name);
      match(inner, after.empty() && !is_directory(inner) ? after : rest);
    }
  } else if (part == "..") {
    match(directory_of(real_path(path)), after.empty() ? "**" : after);
  } else if (std::string named = join_path(path, part); access(named.c_str(), F_OK) == 0) {
    match(named, after.empty() && is_directory(named) ? "**" : after);
  } else if (part.find_first_of("*?[\\") != part.npos) {
    for (const std::string& name : names_in(path, part)) match(join_path(path, name), after);
  }
}

std::set<std::string> Expansion::names_in(const std::string& folder, const std::string& pattern) {
  std::set<std::string> names;
  DIR* listing = opendir(folder.c_str());
  if (!listing) {
    error = fmt::format("cannot list {}: {}", folder, std::strerror(errno));
    return names;
  }
  while (const dirent* entry = readdir(listing))
    if (fnmatch(pattern.c_str(), entry->d_name, FNM_PERIOD) == 0) names.insert(entry->d_name);
  closedir(listing);
  names.erase(".");
  names.erase("..");
  return names;
}

}  // namespace

Matches expand_glob(std::string_view pattern) {
  Expansion expansion;
  expansion.match(pattern.starts_with('/') ? "/" : current_directory(), pattern);
  return {{expansion.found.begin(), expansion.found.end()}, expansion.error};
}

}  // namespace weft::cli::bundle
