#include "debugger/engine/sources.h"

#include <utility>

#include "vm/stack/inspection/places.h"
#include "vm/support/files.h"

namespace weft::debugger {
namespace {

// Many hosts read a file themselves, and name the text after the file with no marker. Such a text counts as the file if
// their contents match.
std::string file_of(const Source& source) {
  std::string path = path_of(source);
  bool may_be_copy = path.empty() && source.origin.empty() && source.name != source.text && is_file(source.name);
  return may_be_copy && read_file(source.name) == source.text ? source.name : path;
}

}  // namespace

SourceKey SourceKey::of_file(const std::string& path) {
  return {real_path(join_path(current_directory(), real_path(path)))};
}

Sources::Known* Sources::know(const SourceRef& source, bool even_without_file) {
  auto found = known_.find(source.get());
  if (found != known_.end() && !found->second.source.expired()) return &found->second;
  std::string path = file_of(*source);
  if (path.empty() && !even_without_file) return nullptr;
  if (known_.size() > 2 * size_after_sweep_) {
    std::erase_if(known_, [](const auto& entry) { return entry.second.source.expired(); });
    size_after_sweep_ = known_.size();
  }
  return &(known_[source.get()] = {source, is_file(path) ? SourceKey::of_file(path) : SourceKey{}});
}

SourceKey Sources::key_of(const SourceRef& source) {
  std::lock_guard lock(mutex_);
  const Known* known = know(source, false);
  return known != nullptr ? known->key : SourceKey{};
}

SourceKey Sources::key_for_showing(const SourceRef& source) {
  std::lock_guard lock(mutex_);
  SourceKey& key = know(source, true)->key;
  if (key.is_empty()) {
    shown_.push_back(source);
    key.reference = static_cast<int>(shown_.size());
  }
  return key;
}

// A test runner names its generated text after the original file, so the source map is consulted first.
SourceRef Sources::find_part(const SourceRef& source, const SourceKey& key) {
  if (const SourceMap* map = inspection::useful_map_of(*source)) {
    for (const SourceRef& original : map->originals)
      if (key_of(original) == key) return original;
  }
  return key_of(source) == key ? source : nullptr;
}

const Source* Sources::find(int reference) const {
  std::lock_guard lock(mutex_);
  return reference > 0 && reference <= std::ssize(shown_) ? shown_[reference - 1].get() : nullptr;
}

bool Sources::is_new(const SourceRef& source) {
  std::lock_guard lock(mutex_);
  Known* known = know(source, source->map != nullptr);
  return known != nullptr && std::exchange(known->is_new, false);
}

void Sources::clear() {
  std::lock_guard lock(mutex_);
  known_.clear();
  shown_.clear();
}

}  // namespace weft::debugger
