#include "vm/object/watch.h"

#include <utility>

namespace weft {

namespace {
// A watched object may be a dictionary whose keys never stop changing. Past this many, a hashed name is remembered
// only once something has depended on it.
constexpr size_t kMaxIdleNames = 256;
}  // namespace

bool Watch::is_mutable(const String* name) const {
  auto entry = names_.find(name);
  return entry != names_.end() && entry->second.is_mutable;
}

void Watch::value_changed(const String* name, bool was_nil, bool is_hashed) {
  auto entry = names_.find(name);
  if (entry == names_.end()) {
    if (!was_nil && (!is_hashed || names_.size() < kMaxIdleNames)) names_[name].is_mutable = true;
    return;
  }
  entry->second.is_mutable |= !was_nil && !entry->second.is_insisted_on;
  entry->second.watchpoint.fire();
}

void Watch::insist_on(const String* name, bool insists) {
  Name& state = names_[name];
  state.is_insisted_on = insists;
  // Caches store to a mutable name without telling the watch, so they must be dropped.
  if (insists && std::exchange(state.is_mutable, false)) reshaping.fire();
}

void Watch::fire_all() {
  reshaping.fire();
  for (auto& [name, state] : names_) state.watchpoint.fire();
}

}  // namespace weft
