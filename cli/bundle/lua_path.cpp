#include "cli/bundle/lua_path.h"

#include <algorithm>
#include <set>

#include "cli/bundle/needs.h"
#include "vm/support/files.h"

namespace weft::cli::bundle {
namespace {

using enum Layout::Owner;

std::vector<std::string> entries_of(std::string_view list) {
  std::vector<std::string> entries;
  for (size_t begin = 0; begin < list.size(); begin += entries.back().size() + 1)
    entries.emplace_back(list.substr(begin, list.find(';', begin) - begin));
  return entries;
}

}  // namespace

LuaPath::LuaPath(std::string_view field, std::string_view value, const std::string& script_folder) : field_(field) {
  size_t position = 0;
  for (const std::string& entry : entries_of(value))
    insert(position, current_directory(), entry, entry.starts_with('/') ? Library : Program);
  size_t given = position;
  for (const std::string& entry : entries_of(field == "path" ? "?.lua;?/init.lua" : "?.so"))
    insert(position, script_folder, entry, Program);
  end_of_given_ = given;
}

// An unknown part at the start of an entry is assumed to be the file's own folder. Elsewhere it is assumed to be a
// separator.
void LuaPath::extend(std::string_view value, const std::string& folder) {
  size_t position = 0;
  for (std::string& entry : entries_of(value)) {
    if (entry.find(Need::kFormerPath) != entry.npos) position = end_of_given_;
    std::erase(entry, Need::kFormerPath);
    bool is_absolute = entry.starts_with('/'), is_from_folder = entry.starts_with(kUnknown);
    std::ranges::replace(entry, kUnknown, '/');
    if (!is_from_folder) insert(position, current_directory(), entry, is_absolute ? Library : Program);
    if (!is_absolute) insert(position, folder, "./" + entry, Program);
  }
}

void LuaPath::insert(size_t& position, const std::string& base, std::string_view entry, Layout::Owner owner) {
  size_t mark = entry.find('?');
  if (mark == entry.npos) return;
  size_t start = entry.rfind('/', mark) + 1;
  Place place{real_path(join_path(base, entry.substr(0, start))), std::string(entry.substr(start)), owner};
  auto same = std::ranges::find_if(
      places_, [&](const Place& other) { return other.folder == place.folder && other.pattern == place.pattern; });
  if (auto index = static_cast<size_t>(same - places_.begin()); same != places_.end()) {
    if (index < position) return;
    place.is_used = same->is_used;
    places_.erase(same);
    if (index < end_of_given_) end_of_given_--;
  }
  places_.insert(places_.begin() + static_cast<ptrdiff_t>(position++), std::move(place));
  end_of_given_++;
}

std::optional<LuaPath::Found> LuaPath::find(std::string_view module) {
  std::string name(module);
  std::ranges::replace(name, '.', '/');
  for (Place& place : places_) {
    std::string relative = "./";
    for (char letter : place.pattern) relative += letter == '?' ? name : std::string(1, letter);
    std::string path = join_path(place.folder, relative);
    if (!is_file(path)) continue;
    place.is_used = true;
    return Found{path, place.owner};
  }
  return std::nullopt;
}

std::string LuaPath::folders() const {
  std::set<std::string> listed;
  std::string text;
  for (const Place& place : places_)
    if (is_directory(place.folder) && listed.insert(place.folder).second)
      text += (text.empty() ? "" : ", ") + place.folder;
  return text;
}

std::string LuaPath::keep_places_of(const std::string& path) {
  std::string shortest;
  for (Place& place : places_) {
    std::string start = join_path(place.folder, "_");
    start.replace(start.size() - 1, 1, place.pattern.substr(0, place.pattern.find('?')));
    std::string end = place.pattern.substr(place.pattern.rfind('?') + 1);
    if (path.size() <= start.size() + end.size() || !path.starts_with(start) || !path.ends_with(end)) continue;
    place.is_used = true;
    std::string name = path.substr(start.size(), path.size() - start.size() - end.size());
    if (shortest.empty() || name.size() < shortest.size()) shortest = name;
  }
  std::ranges::replace(shortest, '/', '.');
  return shortest;
}

bool LuaPath::is_in_library(const std::string& path) const {
  return std::ranges::any_of(
      places_, [&](const Place& place) { return place.owner == Library && is_within(path, place.folder); });
}

void LuaPath::store_in(Layout& layout) const {
  for (const Place& place : places_)
    if (place.is_used) layout.add_search_place(field_, place.folder, place.pattern);
}

}  // namespace weft::cli::bundle
