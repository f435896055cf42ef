// Makes shapes. Shared ones form trees: a root for each class, inline capacity, behavior and set of flags, and a child
// for each name added with its attributes. So equal descriptions give the same shape, whatever the order in which an
// object came by them. A shape holds its parent, but not its children.
#pragma once

#include <array>

#include "gc/heap.h"
#include "vm/object/shape.h"
#include "vm/object/weak_set.h"

namespace weft {

class Space;

class ShapeTree {
 public:
  explicit ShapeTree(Space& space);

  Shape* empty(uint32_t inline_capacity) {
    Shape* shape = empty_[inline_capacity];
    return shape ? shape : empty_[inline_capacity] = root(nullptr, inline_capacity, nullptr, 0);
  }
  Shape* root(const InstanceClass* object_class, uint32_t inline_capacity, Behavior* behavior, uint8_t flags);
  Shape* with_name(Shape& shape, String* name, Attributes attributes = kPlain);  // For a shared shape that lacks it.
  // Like `with_name`, but null where the tree would grow too deep or too wide.
  Shape* try_with_name(Shape& shape, String* name, Attributes attributes = kPlain);
  // Like `try_with_name` with tighter bounds, for a name that no program spells out, which may be a dictionary's key.
  Shape* try_with_computed_name(Shape& shape, String* name, Attributes attributes);
  // For a computed key of a table, if the name is spelled out somewhere: then the table may be a copy of a record.
  Shape* try_with_copied_name(Shape& shape, String* name);
  static Shape* without_last_name(Shape& shape) { return shape.parent; }  // Null for a watched shape.
  Shape* without_names(Shape& shape);  // For a watched shape, the result is watched too but has no Watch yet.
  Shape* with_flag(Shape& shape, Shape::Flag flag);        // A watched shape takes it in place.
  Shape* without_flag(Shape& shape, Shape::Flag flag);     // Likewise.
  Shape* with_behavior(Shape& shape, Behavior* behavior);  // For a shared shape.

  Shape* watched_copy(Shape& shape, Behavior* behavior);  // The caller gives it its Watch.
  void add_watched_name(Shape& shape, String* name, Attributes attributes = kPlain);

  // Changes whenever a shape dies or is retired. That invalidates every cache that holds shapes uncounted.
  uint64_t generation() const { return generation_; }
  void end_generation() { generation_++; }

  void visit_roots(gc::RootVisitor& visitor);
  void forget_roots() { empty_ = {}; }

 private:
  struct CachedVariant {
    uint64_t generation;
    Shape* from;
    Shape* to;
  };

  static void visit_references(gc::Cell& cell, gc::Visitor& visitor);
  static void destroy(gc::Heap& heap, gc::Cell& cell);
  static String* last_name(const Shape& shape);
  static uint32_t hash_of(const Shape& shape);
  void append_name(Shape& shape, String* name, Attributes attributes);

  Shape* allocate(const InstanceClass* object_class, uint32_t inline_capacity, Behavior* behavior, uint8_t flags);
  Shape* allocate_like(const Shape& model, Behavior* behavior, uint8_t flags);
  Shape* find_child(Shape& shape, String* name, Attributes attributes);
  Shape* variant(Shape& shape, Behavior* behavior, uint8_t flags);

  Space& space_;
  WeakSet<Shape> shared_;
  uint64_t generation_ = 1;
  uint32_t copying_debt_ = 0;
  std::array<Shape*, Shape::kMaxInlineSlots + 1> empty_{};
  std::array<CachedVariant, 64> variants_{};
};

}  // namespace weft
