// What the execution of JavaScript keeps for a realm. Each member is made when it is first needed.
#pragma once

#include "vm/js/runtime/realm.h"

namespace weft::js {

struct Support final : RealmPart {
  static constexpr Id kId = Id::Compiler;
  static Support& of(Thread& thread) { return Realm::of(thread).part<Support>(); }

  void visit_roots(gc::RootVisitor& visitor) override {
    for (gc::Cell* cell : std::initializer_list<gc::Cell*>{poisoned_callee, arguments_shapes[0], arguments_shapes[1],
                                                           promise_shape, reaction_shape}) {
      visitor.root(cell);
    }
  }

  Accessor* poisoned_callee = nullptr;
  std::array<Shape*, 2> arguments_shapes{};  // Sloppy, then strict.
  Shape* promise_shape = nullptr;
  Shape* reaction_shape = nullptr;
};

}  // namespace weft::js
