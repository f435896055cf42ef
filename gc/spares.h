// Keeps a few segments or stacks that a runtime has finished with, for the next runtime: mapping and faulting in its
// first memory would cost more than all the rest of making it. Any thread may use this, and so may the child of a fork.
#pragma once

#include <array>
#include <atomic>

namespace weft::gc {

template <class Thing>
class Spares {
 public:
  Thing* take() {  // Null if there is none.
    for (std::atomic<Thing*>& place : places_)
      if (Thing* thing = place != nullptr ? place.exchange(nullptr) : nullptr) return thing;
    return nullptr;
  }

  bool keep(Thing* thing) {  // False if there is no room.
    for (std::atomic<Thing*>& place : places_)
      if (Thing* vacant = nullptr; place.compare_exchange_strong(vacant, thing)) return true;
    return false;
  }

 private:
  std::array<std::atomic<Thing*>, 4> places_{};
};

}  // namespace weft::gc
