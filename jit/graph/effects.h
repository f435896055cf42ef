// What a node reads and writes. Every pass that moves, shares or removes a node asks here.
#pragma once

#include <span>

#include "jit/graph/graph.h"

namespace weft::jit {

// One field or slot.
struct Place {
  bool operator==(const Place&) const = default;

  const Family* family = nullptr;
  Node* container = nullptr;  // Null for the whole family.
  Node* index = nullptr;
  int64_t offset = 0;
  const String* name = nullptr;  // Of a property, if it is known.
};

inline Place place_of_property(Node* container, const String* name, size_t offset) {
  return {&family::kProperties, container, nullptr, static_cast<int64_t>(offset), name};
}
// The inline slot that holds a table's metatable. Its index need not be a constant.
inline Place place_of_metatable(Node* table, const String* name, Node* slot) {
  return {&family::kProperties, table, slot, sizeof(Object), name};
}
inline Place place_of_element(Node* elements, Node* index) {
  return {&family::kElements, elements, index, sizeof(SlotArray)};
}
inline Place place_in_box(Node* box) { return {&family::kBoxes, box, nullptr, offsetof(Box, slot)}; }

bool may_overlap(const Place& first, const Place& second);  // Of two places in the same family.

// Some of memory: a place, and any number of whole families.
struct Region {
  bool is_empty() const { return place.family == nullptr && families.empty(); }
  bool is_everything() const { return place.family == &family::kEverything; }
  // What a load reads or a store writes, if that is worth remembering. Otherwise null.
  const Place* exact_place() const { return place.container != nullptr ? &place : nullptr; }
  bool overlaps(const Place& other) const {
    if (is_everything() || std::ranges::find(families, other.family) != families.end()) return true;
    return place.family == other.family && may_overlap(place, other);
  }

  Place place = {};
  std::span<const Family* const> families = {};
};

struct Effects {
  // Whether the node may be removed if nothing uses its result.
  bool is_removable() const { return writes.is_empty() && !allocates && !may_collect && !may_leave; }
  // An earlier node with the same inputs and payload may take its place.
  bool is_pure() const { return is_removable() && reads.is_empty(); }

  Region reads, writes;
  bool allocates;  // The node itself allocates. Script that it runs is covered by `may_collect`.
  bool may_collect;
  bool may_leave;  // Control may leave the block here, as by an exit or a throw.
};

Effects effects_of(const Node& node);

}  // namespace weft::jit
