#include "vm/object/shape_tree.h"

#include "vm/object/space.h"
#include "vm/object/watch.h"

namespace weft {

namespace {

constexpr uint16_t kMaxTransitions = 1024;
constexpr uint16_t kMaxComputedTransitions = 256;
constexpr uint32_t kMaxComputedSlots = 64;
constexpr uint32_t kCopiesPerShape = 128;
constexpr uint32_t kMaxCopyingDebt = 512 * kCopiesPerShape;

// The flags that are part of a shared shape's identity. The others follow from its behavior, or from being watched.
uint8_t own_flags(const Shape& shape) {
  return shape.flags & ~(Shape::kHasMetatable | Shape::kWatched | Shape::kRetired);
}

uint32_t root_hash(const InstanceClass* object_class, uint32_t inline_capacity, Behavior* behavior, uint8_t flags) {
  return hash_addresses(behavior, object_class, inline_capacity << 8 | flags);
}

}  // namespace

ShapeTree::ShapeTree(Space& space) : space_(space) {
  space.heap.register_kind(static_cast<uint8_t>(CellKind::Shape), {"shape", visit_references, destroy, true});
}

String* ShapeTree::last_name(const Shape& shape) { return shape.name_at(shape.slot_count - 1); }

uint32_t ShapeTree::hash_of(const Shape& shape) {
  if (shape.parent) return hash_addresses(shape.parent, last_name(shape));
  return root_hash(shape.object_class, shape.inline_capacity, shape.behavior, own_flags(shape));
}

Shape* ShapeTree::allocate(const InstanceClass* object_class, uint32_t inline_capacity, Behavior* behavior,
                           uint8_t flags) {
  auto* shape = new (space_.heap.allocate(sizeof(Shape))) Shape();
  shape->kind = static_cast<uint8_t>(CellKind::Shape);
  shape->inline_capacity = static_cast<uint16_t>(inline_capacity);
  shape->flags = flags;
  shape->object_class = object_class;
  if (behavior) behavior->adopt(*shape);
  if (behavior && object_class) shape->prototype = behavior->prototype();
  space_.heap.track(*shape);
  return shape;
}

Shape* ShapeTree::allocate_like(const Shape& model, Behavior* behavior, uint8_t flags) {
  Shape* shape = allocate(model.object_class, model.inline_capacity, behavior, flags);
  shape->slot_count = model.slot_count;
  shape->names = model.names;
  shape->name_filter = model.name_filter;
  shape->named_overrides = model.named_overrides;
  shape->index_slot = model.index_slot;
  shape->metatable_slot = model.metatable_slot;
  return shape;
}

void ShapeTree::append_name(Shape& shape, String* name, Attributes attributes) {
  if (!shape.names)
    shape.names = std::make_shared<NameTable>(shape.inline_capacity);
  else if (shape.names->names().size() != shape.slot_count)
    shape.names = std::make_shared<NameTable>(*shape.names, shape.slot_count);
  name->mark_spelled();
  shape.names->append(name, attributes);
  shape.name_filter |= Shape::filter_bit(name);
  shape.named_overrides |= name->override_bit();
  if (name->override_bit() == override_bit(Override::Index)) shape.index_slot = static_cast<uint16_t>(shape.slot_count);
  if (name == space_.metatable_name()) shape.metatable_slot = static_cast<uint16_t>(shape.slot_count);
  shape.slot_count++;
}

Shape* ShapeTree::root(const InstanceClass* object_class, uint32_t inline_capacity, Behavior* behavior, uint8_t flags) {
  uint32_t hash = root_hash(object_class, inline_capacity, behavior, flags);
  Shape* shape = shared_.find(hash, [&](const Shape& other) {
    return !other.parent && other.inline_capacity == inline_capacity && other.behavior == behavior &&
           own_flags(other) == flags && other.object_class == object_class;
  });
  if (!shape) shared_.insert(shape = allocate(object_class, inline_capacity, behavior, flags), hash);
  return shape;
}

Shape* ShapeTree::find_child(Shape& shape, String* name, Attributes attributes) {
  auto is_child = [&](const Shape& other) {
    return other.parent == &shape && last_name(other) == name && other.attributes_at(shape.slot_count) == attributes;
  };
  return shared_.find(hash_addresses(&shape, name), is_child);
}

Shape* ShapeTree::with_name(Shape& shape, String* name, Attributes attributes) {
  if (Shape* known = find_child(shape, name, attributes)) return known;
  Shape* child = allocate_like(shape, shape.behavior, own_flags(shape));
  child->parent = &shape;
  append_name(*child, name, attributes);
  shape.transition_count++;
  shared_.insert(child, hash_of(*child));
  return child;
}

Shape* ShapeTree::try_with_name(Shape& shape, String* name, Attributes attributes) {
  if (shape.slot_count >= Shape::kMaxSharedSlots) return nullptr;
  return shape.transition_count < kMaxTransitions ? with_name(shape, name, attributes)
                                                  : find_child(shape, name, attributes);
}

Shape* ShapeTree::try_with_computed_name(Shape& shape, String* name, Attributes attributes) {
  bool has_room = shape.slot_count < kMaxComputedSlots && shape.transition_count < kMaxComputedTransitions;
  return has_room ? with_name(shape, name, attributes) : find_child(shape, name, attributes);
}

// A dictionary whose keys come in ever new orders must not spend its time making shapes. So each new shape adds to a
// debt that each store reduces, and none is made while the debt is too high.
Shape* ShapeTree::try_with_copied_name(Shape& shape, String* name) {
  if (copying_debt_ > 0) copying_debt_--;
  if (Shape* known = find_child(shape, name, kPlain)) return known;
  if (copying_debt_ + kCopiesPerShape > kMaxCopyingDebt) return nullptr;
  copying_debt_ += kCopiesPerShape;
  return try_with_computed_name(shape, name, kPlain);
}

Shape* ShapeTree::without_names(Shape& shape) {
  if (!shape.has(Shape::kWatched))
    return root(shape.object_class, shape.inline_capacity, shape.behavior, own_flags(shape));
  return allocate(shape.object_class, shape.inline_capacity, shape.behavior, own_flags(shape) | Shape::kWatched);
}

Shape* ShapeTree::variant(Shape& shape, Behavior* behavior, uint8_t flags) {
  CachedVariant& cached = variants_[hash_addresses(&shape, behavior, flags) % variants_.size()];
  if (cached.generation == generation_ && cached.from == &shape && cached.to->behavior == behavior &&
      own_flags(*cached.to) == flags)
    return cached.to;
  Shape* result = root(shape.object_class, shape.inline_capacity, behavior, flags);
  for (uint32_t slot = 0; slot < shape.slot_count; slot++)
    result = with_name(*result, shape.name_at(slot), shape.attributes_at(slot));
  cached = {generation_, &shape, result};
  return result;
}

Shape* ShapeTree::with_flag(Shape& shape, Shape::Flag flag) {
  if (!shape.has(Shape::kWatched)) return variant(shape, shape.behavior, own_flags(shape) | flag);
  shape.flags |= flag;
  return &shape;
}

Shape* ShapeTree::without_flag(Shape& shape, Shape::Flag flag) {
  if (!shape.has(Shape::kWatched)) return variant(shape, shape.behavior, own_flags(shape) & ~flag);
  shape.flags &= ~flag;
  return &shape;
}

Shape* ShapeTree::with_behavior(Shape& shape, Behavior* behavior) { return variant(shape, behavior, own_flags(shape)); }

Shape* ShapeTree::watched_copy(Shape& shape, Behavior* behavior) {
  return allocate_like(shape, behavior, own_flags(shape) | Shape::kWatched);
}

void ShapeTree::add_watched_name(Shape& shape, String* name, Attributes attributes) {
  space_.heap.will_change(shape);
  shape.listed_names = nullptr;
  append_name(shape, name, attributes);
}

void ShapeTree::visit_roots(gc::RootVisitor& visitor) {
  for (Shape* shape : empty_)
    if (shape) visitor.root(shape);
}

void ShapeTree::visit_references(gc::Cell& cell, gc::Visitor& visitor) {
  auto& shape = static_cast<Shape&>(cell);
  visitor.pointer(shape.parent);
  visitor.pointer(shape.listed_names);
  for (uint32_t slot = shape.parent ? shape.parent->slot_count : 0; slot < shape.slot_count; slot++)
    visitor.pointer(shape.name_at(slot));
}

// The other shapes that this touches may be dead too, but no memory is reused during a collection.
void ShapeTree::destroy(gc::Heap& heap, gc::Cell& cell) {
  auto& shape = static_cast<Shape&>(cell);
  Space& space = Space::of(heap);
  space.shapes.end_generation();
  if (!shape.has(Shape::kWatched)) space.shapes.shared_.erase(&shape, hash_of(shape));
  if (shape.parent) shape.parent->transition_count--;
  if (shape.behavior) space.behaviors.release(shape);
  shape.names.reset();
  if (shape.watch) std::unique_ptr<Watch>(shape.watch)->fire_all();
}

}  // namespace weft
