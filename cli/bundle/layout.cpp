#include "cli/bundle/layout.h"

#include <sys/stat.h>

#include "vm/support/files.h"

namespace weft::cli::bundle {

using bundled::Kind;

bool is_within(std::string_view path, std::string_view folder) {
  return folder == "/" || (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

void Layout::add(const std::string& path, Owner owner) {
  std::string reached = "/";
  for (size_t begin = 1; begin < path.size();) {
    std::string_view name = std::string_view(path).substr(begin, path.find('/', begin) - begin);
    begin += name.size() + 1;
    reached = join_path(reached, name);
    if (struct stat status{}; lstat(reached.c_str(), &status) == 0 && S_ISLNK(status.st_mode)) {
      std::string target = real_path(reached);
      add_real(reached, {Kind::Link, target}, owner);
      if (is_directory(target)) add_real(target, {Kind::Folder}, owner);
      reached = target;
    }
  }
  struct stat status{};
  stat(reached.c_str(), &status);
  Kind kind = S_ISDIR(status.st_mode) ? Kind::Folder : (status.st_mode & S_IXUSR) != 0 ? Kind::Program : Kind::File;
  add_real(reached, {kind, reached}, owner);
}

void Layout::add_real(const std::string& path, Item item, Owner owner) {
  if (owner == Owner::Program) {
    if (home_.empty()) home_ = directory_of(path);
    while (!is_within(path, home_)) home_ = directory_of(home_);
  }
  items_.try_emplace(path, std::move(item));
}

void Layout::add_search_place(std::string_view list, const std::string& folder, const std::string& pattern) {
  places_.push_back({std::string(list), folder, pattern});
}

// Moves the home up to any search place that contains it, and above any node_modules that it is in. A search from one
// of those folders could otherwise not reach the bundled files.
void Layout::choose_home() {
  for (const Place& place : places_)
    if (is_within(home_, place.folder)) home_ = place.folder;
  if (size_t at = (home_ + '/').find("/node_modules/"); at != std::string::npos) home_.resize(std::max<size_t>(at, 1));
}

std::string Layout::bundled_path(const std::string& path) const {
  bool is_own = is_within(path, home_);
  return join_path(bundled::kRoot, is_own ? "app/" + path.substr(home_.size()) : "system" + path);
}

std::map<std::string, Layout::Item> Layout::items() const {
  std::map<std::string, Item> items;
  for (const auto& [real, item] : items_) {
    std::string path = bundled_path(real);
    items[path] = {item.kind, item.kind == Kind::Link ? bundled_path(item.origin) : item.origin};
    while ((path = directory_of(path)) != "/") items.try_emplace(path, Item{Kind::Folder});
  }
  return items;
}

std::vector<bundled::SearchPlace> Layout::search_places() const {
  std::vector<bundled::SearchPlace> places;
  places.reserve(places_.size());
  for (const auto& [list, folder, pattern] : places_)
    places.push_back({list, bundled_path(folder) + (pattern.empty() ? "" : '/' + pattern)});
  return places;
}

}  // namespace weft::cli::bundle
