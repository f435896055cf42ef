#include "vm/object/realm.h"

#include <utility>

#include "vm/object/reference_lister.h"
#include "vm/object/space.h"

namespace weft {

void Realm::register_kind(gc::Heap& heap) {
  auto visit = [](gc::Cell& cell, gc::Visitor& visitor) {
    for (gc::Cell* reference : static_cast<Realm&>(cell).counted_references_) visitor.push(reference);
  };
  auto destroy = [](gc::Heap&, gc::Cell& cell) {
    auto& realm = static_cast<Realm&>(cell);
    if (realm.link_to_this_ != nullptr) *realm.link_to_this_ = realm.next_;
    if (realm.next_ != nullptr) realm.next_->link_to_this_ = realm.link_to_this_;
    realm.destroy_(realm);
  };
  heap.register_kind(static_cast<uint8_t>(CellKind::Realm), {"realm", visit, destroy, false});
}

void* Realm::allocate(Space& space, size_t bytes) {
  void* memory = space.heap.allocate(bytes);
  if (memory == nullptr) give_up_for_lack_of_memory();
  return memory;
}

void Realm::enter(Space& space, Role role) {
  kind = static_cast<uint8_t>(CellKind::Realm);
  space.heap.track(*this);
  if (role == Role::Main) return;
  link_to_this_ = &space.first_other_realm;
  next_ = std::exchange(space.first_other_realm, this);
  if (next_ != nullptr) next_->link_to_this_ = &next_;
}

void Realm::visit_as_main(gc::RootVisitor& visitor) {
  WEFT_ASSERT(is_main());
  visitor.root(this);
  visit_roots_(*this, visitor);
}

void Realm::prepare_for_collection(Space& space) {
  std::vector<gc::Cell*> references;
  for (Realm* realm = space.first_other_realm; realm != nullptr; realm = realm->next_) {
    ReferenceLister lister(references);
    realm->visit_roots_(*realm, lister);
    if (references == realm->counted_references_) continue;
    space.heap.will_change(*realm);
    realm->counted_references_ = references;
  }
}

}  // namespace weft
