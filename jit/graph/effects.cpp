#include "jit/graph/effects.h"

namespace weft::jit {
namespace {

// A cell that was made here is not one that existed before it.
bool is_newer(const Node* allocation, const Node* other) {
  return allocation->is_allocation() && (other->is_allocation() || other->is_constant() || other->id < allocation->id);
}

bool may_be_same(const Node* first, const Node* second) {
  if (first == nullptr || second == nullptr || first == second) return true;
  if (first->is_constant() && second->is_constant()) return false;
  return !is_newer(first, second) && !is_newer(second, first);
}

Region region_of_field(const Node& access) {
  auto [field, offset] = access.field_access();
  if (field->rule == Field::kImmutable) return {};
  if (field->rule == Field::kInFrame) return {{&family::kValueStack}};
  return {{field, unchecked(access.inputs[0]), nullptr, offset}};
}

Region region_of_slot(const Node& access) {
  auto [family, offset, name] = access.slot_access();
  return {{family, unchecked(access.inputs[0]), unchecked(access.inputs[1]), offset, name}};
}

// To fill an element or to empty it may change the length of its object.
Region region_of_slot_store(const Node& store) {
  static constexpr const Family* kLengths[] = {&family::kBorders};
  Region region = region_of_slot(store);
  bool involves_nil = ((store.old_type | store.inputs.back()->type) & type::kNil) != 0;
  if (region.place.family == &family::kElements && involves_nil) region.families = kLengths;
  return region;
}

}  // namespace

bool may_overlap(const Place& first, const Place& second) {
  WEFT_ASSERT(first.family == second.family);
  if (first.container == nullptr || second.container == nullptr) return true;
  // A property without a name may be any of them.
  if (first.family == &family::kProperties && (first.name == nullptr || second.name == nullptr)) return true;
  return first.name == second.name && first.offset == second.offset && may_be_same(first.container, second.container) &&
         may_be_same(first.index, second.index);
}

// The table gives the most that an operation may do, and the payload narrows that.
Effects effects_of(const Node& node) {
  const OperationInfo& row = node.info();
  Effects effects{.reads = {{row.reads}},
                  .writes = {{row.writes}},
                  .allocates = row.is_allocation,
                  .may_collect = row.may_collect,
                  .may_leave = row.ends_block || node.state != nullptr};
  switch (node.op) {
    case Op::Load: effects.reads = region_of_field(node); break;
    case Op::Store: effects.writes = region_of_field(node); break;
    case Op::LoadSlot: effects.reads = region_of_slot(node); break;
    case Op::StoreSlot: effects.writes = region_of_slot_store(node); break;
    case Op::Border: effects.reads.place.container = unchecked(node.inputs[0]); break;
    case Op::CallHelper: {
      const Helper::Effects& declared = node.helper()->effects;
      if (!declared.reads) effects.reads = {};
      effects.writes = {.families = declared.writes};
      effects.allocates = declared.allocates;
      break;
    }
    case Op::Primitive: {
      PrimitiveUse use = node.primitive_use();
      if (use.primitive->access != Primitive::Access::Reads) effects.reads = {};
      if (use.primitive->access != Primitive::Access::Writes) effects.writes = {};
      effects.may_leave = use.may_fault;
      break;
    }
    default: break;
  }
  return effects;
}

}  // namespace weft::jit
