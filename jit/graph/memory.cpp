#include "jit/graph/memory.h"

namespace weft::jit {
namespace {

bool is_newer(const Node* allocation, const Node* other) {
  return allocation->is_allocation() && (other->is_allocation() || other->is_constant() || other->id < allocation->id);
}

bool may_be_same(const Node* first, const Node* second) {
  if (first == nullptr || second == nullptr || first == second) return true;
  if (first->is_constant() && second->is_constant()) return false;
  return !is_newer(first, second) && !is_newer(second, first);
}

}  // namespace

std::optional<Place> place_of(const Node& node) {
  switch (node.op) {
    case Op::Load:
    case Op::Store:
      if (node.pointer_as<Field>()->offset < 0) return std::nullopt;
      return Place{node.pointer, unchecked(node.inputs[0]), nullptr, node.number};
    case Op::LoadSlot:
    case Op::StoreSlot: return Place{node.pointer, unchecked(node.inputs[0]), unchecked(node.inputs[1]), node.number};
    case Op::Border: return Place{&family::kBorders, unchecked(node.inputs[0])};
    default: return std::nullopt;
  }
}

bool may_overlap(const Place& first, const Place& second) {
  if (first.family != second.family || !may_be_same(first.container, second.container)) return false;
  if (first.container == nullptr || second.container == nullptr) return true;
  return first.offset == second.offset && may_be_same(first.index, second.index);
}

std::vector<Place> places_written_by(const Node& node) {
  std::vector<Place> places;
  if (node.op == Op::CallHelper) {
    for (const void* written : node.pointer_as<Helper>()->writes) places.push_back({written, nullptr});
  } else if (node.op == Op::Store || node.op == Op::StoreSlot) {
    if (std::optional<Place> place = place_of(node)) places.push_back(*place);
    bool changes_presence = (node.old_type & type::kNil) != 0 || node.inputs.back()->may_be(type::kNil);
    if (node.pointer == &family::kElements && changes_presence) places.push_back({&family::kBorders, nullptr});
  }
  return places;
}

}  // namespace weft::jit
