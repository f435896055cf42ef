// A realm is one set of a language's globals. Code holds the realm that it was compiled for. A language's main realm
// lasts as long as the runtime, and any other is collected like every cell.
//
// A language derives its own type, with a `void visit_roots(gc::RootVisitor&)` that reports all that the realm holds.
// Stores to a realm need no barrier: the collector counts a copy of that report, which is renewed before each
// collection. The destructor of a realm must touch no other cell, and nothing that the language keeps for the runtime.
#pragma once

#include <new>
#include <vector>

#include "gc/heap.h"

namespace weft {

class Language;
class Space;

class Realm : public gc::Cell {
 public:
  enum class Role : uint8_t { Main, Other };

  static void register_kind(gc::Heap& heap);

  template <class T>
  static T& create(Space& space, const Language& language, Role role) {
    T* derived = new (allocate(space, sizeof(T))) T();
    Realm& realm = *derived;
    realm.language_ = &language;
    realm.visit_roots_ = [](Realm& self, gc::RootVisitor& visitor) { static_cast<T&>(self).visit_roots(visitor); };
    realm.destroy_ = [](Realm& self) { static_cast<T&>(self).~T(); };
    realm.enter(space, role);
    return *derived;
  }

  const Language& language() const { return *language_; }
  bool is_main() const { return link_to_this_ == nullptr; }

  // Reports a main realm's references as roots. They then need no counted copy, and a search for cycles stops at them.
  void visit_as_main(gc::RootVisitor& visitor);
  static void prepare_for_collection(Space& space);

 private:
  static void* allocate(Space& space, size_t bytes);
  void enter(Space& space, Role role);

  const Language* language_ = nullptr;
  void (*visit_roots_)(Realm&, gc::RootVisitor&) = nullptr;
  void (*destroy_)(Realm&) = nullptr;
  std::vector<gc::Cell*> counted_references_;
  Realm* next_ = nullptr;  // In the space's list of those that are not main.
  Realm** link_to_this_ = nullptr;
};

}  // namespace weft
