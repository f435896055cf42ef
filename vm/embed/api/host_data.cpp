#include "vm/embed/api/host_data.h"

#include <utility>

namespace weft::embed {

struct HostDataTable::Entry final : Dependent {
  Entry(HostDataTable& table, const gc::Cell* owner, const HostData& data) : table(table), owner(owner), data(data) {}

  // This is inside a collection, so the finalizer has to wait.
  void invalidate() override {
    table.dead_.push_back(data);
    table.living_.erase(owner);
  }

  HostDataTable& table;
  const gc::Cell* owner;
  HostData data;
};

void HostDataTable::add(Space& space, Value owner, const HostData& data) {
  auto entry = std::make_shared<Entry>(*this, owner.as_cell(), data);
  space.depend_on(*owner.as_cell(), entry);
  living_.emplace(owner.as_cell(), std::move(entry));
}

const HostData* HostDataTable::find(Value owner) const {
  auto found = owner.is_userdata() ? living_.find(owner.as_cell()) : living_.end();
  return found == living_.end() ? nullptr : &found->second->data;
}

void HostDataTable::finalize_dead() {
  is_finalizing_ = true;
  for (const HostData& each : std::exchange(dead_, {}))
    if (each.finalizer != nullptr) each.finalizer(each.data);
  is_finalizing_ = false;
}

void HostDataTable::finalize_all() {
  for (const auto& [owner, entry] : std::exchange(living_, {})) dead_.push_back(entry->data);
  finalize_dead();
}

}  // namespace weft::embed
