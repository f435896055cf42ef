#include "debugger/inspector/scripts.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "vm/stack/inspection/places.h"
#include "vm/support/files.h"

namespace weft::debugger {

Json Script::location(int line, int column) const {
  return {{"scriptId", id}, {"lineNumber", std::max(line - 1, 0)}, {"columnNumber", std::max(column - 1, 0)}};
}

Json Script::start_of(int line) const {
  size_t start = 0;
  for (int passed = 1; passed < line && start < text.size(); passed++)
    start = std::min(text.find('\n', start), text.size() - 1) + 1;
  return location(line, static_cast<int>(std::min(text.find_first_not_of(" \t", start), text.size()) - start) + 1);
}

int Script::line_count() const { return static_cast<int>(std::ranges::count(text, '\n')) + 1; }

void Scripts::note(const SourceRef& source, const Language& language) {
  if ((path_of(*source).empty() && source->map_url.empty()) || !known_.try_emplace(source).second) return;
  if (const SourceMap* map = inspection::useful_map_of(*source)) {
    for (const SourceRef& original : map->originals)
      if (!original->text.empty()) add(original, language, true);
  }
  if (!sources_.key_of(source).path.empty() && !has_name_of_original(source)) add(source, language, false);
}

const Script& Scripts::script_for(const SourceRef& source, const Language& language) {
  auto known = known_.find(source);
  return known != known_.end() && known->second != nullptr ? *known->second : add(source, language, false);
}

// Whether a generated text has the same name as one of its originals, as a test runner's output does.
bool Scripts::has_name_of_original(const SourceRef& source) {
  SourceKey key = sources_.key_of(source);
  return !key.is_empty() && sources_.find_part(source, key) != source;
}

// A file that is loaded again is the same script, unless it has changed.
const Script& Scripts::add(const SourceRef& source, const Language& language, bool is_original) {
  SourceKey key = sources_.key_for_showing(source);
  std::string path = key.path.empty() ? path_of(*source) : key.path;
  std::string url = path.starts_with('/') ? path_to_url(path) : source->display_name;
  if (!is_original && has_name_of_original(source)) {
    key = {};
    url += "?generated";
  }
  const Script*& newest = newest_[key];
  if (newest != nullptr && newest->url == url && newest->text == source->text) return *(known_[source] = newest);
  std::string name = is_original ? "" : source->name.substr(source->name.starts_with('@') ? 1 : 0);
  const Script& script =
      all_.emplace_back(Script{std::to_string(all_.size() + 1), url, source->text,
                               fmt::format("{:016x}", std::hash<std::string>()(source->text)), key, &language, name});
  known_[source] = newest = &script;
  on_new_(script);
  return script;
}

const Script* Scripts::find(std::string_view id) const {
  size_t number = 0;
  std::from_chars(id.begin(), id.end(), number);
  return number > 0 && number <= all_.size() && all_[number - 1].id == id ? &all_[number - 1] : nullptr;
}

const Script* Scripts::find_file(const std::string& path) const {
  auto found = newest_.find(SourceKey::of_file(path));
  return found != newest_.end() ? found->second : nullptr;
}

}  // namespace weft::debugger
