// A Behavior is what a shape records of a metatable: the overrides that it may have, and its prototype (see shape.h).
// Behaviors is the table that interns them. A behavior lives as long as one of its shapes, and holds its prototype
// weakly.
//
// The rule: an object's behavior is either retired, or claims at least the overrides that its metatable has. Where the
// exact behavior would not pay, a vaguer one stands in: the same overrides with no prototype, or else all overrides.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "vm/object/shape.h"
#include "vm/object/watchpoint.h"

namespace weft {

class Space;

// What a metatable does, at one moment.
struct OverrideSet {
  static constexpr uint8_t kAll = (1U << kOverrideCount) - 1;

  static OverrideSet inheriting_from(Object* prototype) { return {prototype, override_bit(Override::Index)}; }

  bool has(Override which) const { return (overrides & override_bit(which)) != 0; }
  bool operator==(const OverrideSet&) const = default;

  Object* prototype;
  uint8_t overrides;
};

class Behavior {
 public:
  explicit Behavior(OverrideSet override_set) : override_set_(override_set) {}

  Object* prototype() const { return override_set_.prototype; }
  void adopt(Shape& shape);

  Watchpoint retirement;

 private:
  friend class Behaviors;

  void describe(Shape& shape) const;
  void disown(Shape& shape);
  void retire();

  OverrideSet override_set_;
  bool is_retired_ = false;
  bool stands_in_ = false;  // It lacks a prototype, but has been used for a metatable that has one.
  Shape* first_shape_ = nullptr;
};

class Behaviors {
 public:
  explicit Behaviors(Space& space) : space_(space) {}

  OverrideSet overrides_of(const Object& metatable) const;
  // The caller must give the result to a shape, or it is never freed.
  Behavior* behavior_for(OverrideSet override_set);
  // The same shape with this behavior, and with a slot for the metatable if it is a table's.
  Shape* shape_with(Shape& shared_shape, OverrideSet override_set);

  void favor_next_prototype() { requests_to_refuse_ = 0; }  // Admits the next new prototype, which is known to be hot.

  void metatable_changed(OverrideSet before, OverrideSet after);
  void prototype_died(const gc::Cell& cell);
  void release(Shape& dead);

 private:
  struct Entry {
    uint8_t overrides;
    uint32_t penalty;    // Grows with each retirement. Past a limit, the entry gets no new behavior.
    Behavior* behavior;  // Null while no shape has it.
  };
  struct CachedShape {
    uint64_t generation;
    OverrideSet override_set;
    Shape* from;
    Shape* to;
  };

  Entry* find(OverrideSet override_set);
  bool admits_new_prototype();
  Behavior* intern(OverrideSet override_set);
  void retire(Entry& entry);

  Space& space_;
  std::unordered_map<const gc::Cell*, std::vector<Entry>> by_prototype_;
  std::array<CachedShape, 64> cache_{};
  uint32_t recent_deaths_ = 0;  // Of prototypes.
  uint32_t requests_to_refuse_ = 0;
};

}  // namespace weft
