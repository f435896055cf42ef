// Making objects, and what they store. Names keep the order in which they came: first the slots, then the hash part.
#include "vm/js/runtime/object.h"

#include <algorithm>

#include "vm/js/runtime/array.h"
#include "vm/js/runtime/realm.h"
#include "vm/object/access_plan.h"
#include "vm/object/hashing.h"
#include "vm/object/watch.h"

namespace weft::js {
namespace {

bool has_exotic_indices(Thread& thread, Object& object) {
  Value primitive = PrimitiveObject::unwrap(&object);
  if (primitive.is_string()) return primitive.as_string()->length > 0;
  return object.exotic_methods_for(thread, PropertyKey::from_index(0)) != nullptr;
}

// Whether this object, which is a prototype, or one that it inherits from may answer for an index.
bool passes_on_indices(Thread& thread, Object* prototype) {
  auto is_index = [](const HashPart::Entry& entry) { return entry.key.get().is_integer(); };
  for (; prototype != nullptr; prototype = prototype->prototype()) {
    if (prototype->object_class().methods && has_exotic_indices(thread, *prototype)) return true;
    HashPart* table = prototype->hash();
    if (table && (table->index_count() > 0 || std::ranges::any_of(table->entries(), is_index))) return true;
  }
  return false;
}

void complete_if_lazy(Thread& thread, Object& object) {
  if (&object.object_class() == &Function::kLazyClass) [[unlikely]]
    static_cast<Function&>(object).complete(thread);
}

void notice_entry(Object& object, PropertyKey key, bool keeps_constancy) {
  if (object.shape->watch && !key.is_index()) object.shape->watch->value_changed(key.name(), keeps_constancy, true);
}

}  // namespace

constinit const ObjectClass Object::kClass{"Object"};

void* allocate_cell(Thread& thread, size_t bytes) {
  void* memory = heap_of(thread).allocate(bytes);
  if (!memory) give_up_for_lack_of_memory();
  return memory;
}

void initialize_special(Thread& thread, Object& object, const ObjectClass& object_class, Object* prototype) {
  weft::Object::initialize_header(&object, Object::empty_shape(thread, object_class, prototype),
                                  CellKind::SpecialObject);
  if (object_class.weakness != gc::kStrong) heap_of(thread).note_weak_holder(object);
  if (object_class.destroy) heap_of(thread).track(object);
}

Shape* Object::empty_shape(Thread& thread, const ObjectClass& object_class, Object* prototype,
                           uint32_t inline_capacity) {
  Space& space = *thread.runtime;
  auto& known_shapes = Agent::of(thread).known_shapes;
  Agent::KnownShape& known =
      known_shapes[hash_addresses(prototype, &object_class, inline_capacity) % known_shapes.size()];
  if (known.generation == space.shapes.generation() && known.prototype == prototype &&
      known.shape->object_class == &object_class && known.shape->inline_capacity == inline_capacity)
    return known.shape;

  if (prototype) prototype->use_as_prototype(thread);
  uint8_t flags = passes_on_indices(thread, prototype) ? Shape::kSparse : 0;
  Shape* shape = space.shapes.root(&object_class, inline_capacity, nullptr, flags);
  if (prototype) shape = space.behaviors.shape_with(*shape, OverrideSet::inheriting_from(prototype));
  known = {prototype, shape, space.shapes.generation()};
  return shape;
}

Object* Object::with_shape(Thread& thread, Shape* shape) {
  return static_cast<Object*>(weft::Object::create(*thread.runtime, shape));
}

Object* Object::create(Thread& thread) { return with_shape(thread, Realm::of(thread).object_shape); }

Object* Object::create(Thread& thread, Object* prototype, uint32_t inline_capacity) {
  return with_shape(thread, empty_shape(thread, kClass, prototype, std::min(inline_capacity, Shape::kMaxInlineSlots)));
}

HashPart::Entry* Object::find_entry(PropertyKey key) const {
  if (!hash()) return nullptr;
  return key.is_index() ? hash()->find(key.raw()) : hash()->find_name(key.name());
}

StoredProperty Object::find_own(PropertyKey key) const {
  if (key.is_index()) {
    if (key.index() < elements->capacity) return {(*elements)[key.index()].get()};
  } else if (int32_t index = shape->find(key.name()); index != Shape::kNoSlot) {
    return {slot(index).get(), shape->attributes_at(index)};
  }
  const HashPart::Entry* entry = find_entry(key);
  return entry ? StoredProperty{entry->value.get(), static_cast<Attributes>(entry->attributes)} : StoredProperty{};
}

StoredProperty Object::peek(PropertyKey key) const {
  for (const Object* object = this; object; object = object->prototype())
    if (StoredProperty found = object->find_own(key)) return found;
  return {};
}

bool Object::can_add(PropertyKey key) const {
  if (shape->has(Shape::kNotExtensible)) return false;
  if (!key.is_array_index() || !has_kind(CellKind::Array)) return true;
  const auto& array = static_cast<const Array&>(*this);
  return !array.length_is_read_only || key.index() < array.length;
}

// `change` gives the new attributes for a slot, or nothing to leave it out.
template <class Change>
void Object::rebuild_shape(Space& space, Change change) {
  bool is_watched = shape->has(Shape::kWatched);
  Shape* next = space.shapes.without_names(*shape);
  for (uint32_t index = 0; index < shape->slot_count; index++) {
    std::optional<Attributes> attributes = change(index);
    if (!attributes) continue;
    if (is_watched)
      space.shapes.add_watched_name(*next, shape->name_at(index), *attributes);
    else
      next = space.shapes.with_name(*next, shape->name_at(index), *attributes);
  }
  is_watched ? leave_watched_shape(space, next) : change_shape(space.heap, next);
}

void Object::put_own(Thread& thread, PropertyKey key, Value value, Attributes attributes) {
  Space& space = *thread.runtime;
  complete_if_lazy(thread, *this);
  if (key.is_index()) {
    if (attributes != kPlain) make_sparse(thread);
    if (key.index() < elements->capacity) return add_index(thread, key.index(), value, attributes);
  } else if (int32_t index = shape->find(key.name()); index != Shape::kNoSlot) {
    if (shape->attributes_at(index) != attributes) {
      rebuild_shape(space, [&](uint32_t other) {
        return other == static_cast<uint32_t>(index) ? attributes : shape->attributes_at(other);
      });
    }
    store_name(space, key.name(), index, value);
    return;
  }
  HashPart::Entry* entry = find_entry(key);
  if (!entry) return add_own(thread, key, value, attributes);
  bool keeps_value = entry->value.get().is_identical(value);
  if (keeps_value && entry->attributes == attributes) return;
  hash()->set_value(space.heap, *entry, value);
  entry->attributes = attributes;
  notice_entry(*this, key, keeps_value);
}

void Object::add_own(Thread& thread, PropertyKey key, Value value, Attributes attributes) {
  complete_if_lazy(thread, *this);
  if (key.is_index())
    add_index(thread, key.index(), value, attributes);
  else
    add_name(*thread.runtime, key.name(), value, attributes);
}

bool Object::copy_plain_names(Thread& thread, const Object& source) {
  Space& space = *thread.runtime;
  Shape& model = *source.shape;
  bool is_alike = model.object_class == &kClass && shape->object_class == &kClass &&
                  model.behavior == shape->behavior && model.flags == shape->flags;
  if (!is_alike || shape->slot_count > 0 || (model.flags & ~Shape::kHasMetatable) || source.hash() ||
      source.elements->capacity > 0)
    return false;
  for (uint32_t index = 0; index < model.slot_count; index++)
    if (model.attributes_at(index) != kPlain || PropertyKey::from_name(model.name_at(index)).is_symbol()) return false;
  Shape* next = model.inline_capacity == shape->inline_capacity ? &model : shape;
  while (next->slot_count < model.slot_count) next = space.shapes.with_name(*next, model.name_at(next->slot_count));
  change_shape(space.heap, next);
  if (uint32_t capacity = shape->overflow_capacity()) resize_overflow(space.heap, capacity);
  for (uint32_t index = 0; index < model.slot_count; index++) set_slot(space.heap, index, source.slot(index).get());
  return true;
}

void Object::add_name(Space& space, String* name, Value value, Attributes attributes) {
  refresh_shape(space);
  uint32_t index = shape->slot_count, old_capacity = shape->overflow_capacity();
  if (!shape->has(Shape::kHashedNames)) {
    if (!shape->has(Shape::kWatched)) {
      if (Shape* next = space.shapes.try_with_computed_name(*shape, name, attributes)) change_shape(space.heap, next);
    } else if (index < Shape::kMaxWatchedSlots) {
      space.shapes.add_watched_name(*shape, name, attributes);
    }
  }
  if (shape->slot_count == index) return add_entry(space, PropertyKey::from_name(name), value, attributes);
  if (shape->overflow_capacity() != old_capacity) resize_overflow(space.heap, shape->overflow_capacity());
  store_name(space, name, static_cast<int32_t>(index), value);
}

void Object::add_index(Thread& thread, uint64_t index, Value value, Attributes attributes) {
  Space& space = *thread.runtime;
  if (attributes != kPlain) make_sparse(thread);
  if (shape->has(Shape::kIsPrototype)) Agent::of(thread).note_prototype_index(thread);
  if (shape->has(Shape::kSparse) || index >= kMaxArrayLength) {
    add_entry(space, PropertyKey::from_index(index), value, attributes);
  } else {
    uint64_t capacity = elements->capacity;
    bool is_near = index >= capacity && index < capacity + kMaxGap;
    if ((is_near && !grow_dense(thread, index + 1)) || !set_integer(space, static_cast<int64_t>(index), value))
      give_up_for_lack_of_memory();
  }
  if (!has_kind(CellKind::Array) || index >= kMaxArrayLength) return;
  uint32_t& length = static_cast<Array*>(this)->length;
  length = std::max(length, static_cast<uint32_t>(index + 1));
}

// An index beyond those of arrays takes its turn among the names.
void Object::add_entry(Space& space, PropertyKey key, Value value, Attributes attributes) {
  if (!key.is_array_index()) add_flags(space, Shape::kHashedNames);
  while (!hash() || !hash()->add(space.heap, key.raw(), value, attributes)) {
    size_t size = hash() ? hash()->size() : 0;
    if (!resize_hash(space, size + size / 2 + 1)) give_up_for_lack_of_memory();
  }
  notice_entry(*this, key, true);
}

void Object::add_flags(Space& space, uint8_t flags) {
  if ((shape->flags & flags) != flags)
    change_shape(space.heap, space.shapes.with_flag(*shape, static_cast<Shape::Flag>(flags)));
}

void Object::remove_own(Thread& thread, PropertyKey key) {
  Space& space = *thread.runtime;
  if (key.is_index()) {
    if (key.index() < elements->capacity) return elements->set(space.heap, key.index(), Value::nil());
  } else if (int32_t index = shape->find(key.name()); index != Shape::kNoSlot) {
    if (shape->has(Shape::kWatched) || static_cast<uint32_t>(index) + 1 == shape->slot_count)
      return remove_slot(space, index);
    move_names_to_hash(space);
  }
  HashPart::Entry* entry = find_entry(key);
  if (!entry) return;
  hash()->erase(space.heap, *entry);
  notice_entry(*this, key, false);
  // Otherwise listing the few keys that are left would cost as much as listing all that there ever were.
  constexpr size_t kEntriesForEachKey = 8, kFewEntries = 32;
  size_t size = hash()->size();
  if (hash()->entries().size() > kEntriesForEachKey * size + kFewEntries) (void)resize_hash(space, 2 * size + 1);
}

void Object::remove_slot(Space& space, uint32_t index) {
  uint32_t last = shape->slot_count - 1;
  for (uint32_t next = index; next < last; next++) set_slot(space.heap, next, slot(next + 1).get());
  set_slot(space.heap, last, Value::nil());
  if (!shape->has(Shape::kWatched)) return change_shape(space.heap, ShapeTree::without_last_name(*shape));
  rebuild_shape(space, [&](uint32_t other) {
    return other == index ? std::nullopt : std::optional(shape->attributes_at(other));
  });
}

void Object::move_names_to_hash(Space& space) {
  HashPart* table = HashPart::create(space.heap, shape->slot_count + (hash() ? hash()->size() : 0));
  if (!table) give_up_for_lack_of_memory();
  for (uint32_t index = 0; index < shape->slot_count; index++) {
    table->add(space.heap, shape->name_at(index), slot(index).get(), shape->attributes_at(index));
    set_slot(space.heap, index, Value::nil());
  }
  for (const HashPart::Entry& entry : hash() ? hash()->entries() : std::span<HashPart::Entry>())
    if (!entry.is_removed()) table->add(space.heap, entry.key.get(), entry.value.get(), entry.attributes);
  change_shape(space.heap, space.shapes.without_names(*shape));
  add_flags(space, Shape::kHashedNames);
  if (annex().overflow_capacity() != 0) resize_overflow(space.heap, 0);
  set_hash(space.heap, table);
}

void Object::append_indices(Thread& thread, KeyList& keys) const {
  for (uint32_t index = 0; index < elements->capacity; index++)
    if (!(*elements)[index].is_nil()) keys.append(thread, PropertyKey::from_index(index));
  if (!hash()) return;
  std::vector<uint64_t> sparse;
  for (const HashPart::Entry& entry : hash()->entries())
    if (entry.key.get().is_integer() && entry.key.get().payload() < kMaxArrayLength)
      sparse.push_back(entry.key.get().payload());
  std::ranges::sort(sparse);
  for (uint64_t index : sparse) keys.append(thread, PropertyKey::from_index(index));
}

void Object::append_own_keys(Thread& thread, KeyList& keys) const {
  append_indices(thread, keys);
  bool has_symbols = false;
  auto append_names = [&](bool wants_symbols) {
    auto offer = [&](PropertyKey key) {
      has_symbols |= key.is_symbol();
      if (key.is_symbol() == wants_symbols && !key.is_array_index() && !key.is_private()) keys.append(thread, key);
    };
    for (uint32_t index = 0; index < shape->slot_count; index++) offer(PropertyKey::from_name(shape->name_at(index)));
    if (!hash() || !shape->has(Shape::kHashedNames)) return;
    for (const HashPart::Entry& entry : hash()->entries())
      if (!entry.is_removed()) offer(PropertyKey::from_raw(entry.key.get()));
  };
  append_names(false);
  if (has_symbols) append_names(true);
}

void Object::restrict_own(Thread& thread, Attributes added) {
  auto restricted = [&](PropertyKey key, Attributes attributes) -> Attributes {
    return key.is_private() ? attributes : attributes | (attributes & kAccessor ? added & ~kReadOnly : added);
  };
  make_sparse(thread);
  rebuild_shape(*thread.runtime, [&](uint32_t index) {
    return restricted(PropertyKey::from_name(shape->name_at(index)), shape->attributes_at(index));
  });
  if (!hash()) return;
  for (HashPart::Entry& entry : hash()->entries())
    if (!entry.is_removed()) entry.attributes = restricted(PropertyKey::from_raw(entry.key.get()), entry.attributes);
}

void Object::set_prototype(Thread& thread, Object* prototype) {
  Space& space = *thread.runtime;
  if (!prototype) return drop_behavior(space);
  prototype->use_as_prototype(thread);
  if (passes_on_indices(thread, prototype)) {
    if (shape->has(Shape::kIsPrototype) && !passes_on_indices(thread, this))
      Agent::of(thread).note_prototype_index(thread);
    make_sparse(thread);
  }
  take_on(space, OverrideSet::inheriting_from(prototype));
}

void Object::set_class(Thread& thread, const ObjectClass& object_class) {
  Space& space = *thread.runtime;
  Shape* next =
      space.shapes.root(&object_class, shape->inline_capacity, shape->behavior, shape->flags & Shape::kSparse);
  if (!shape->has(Shape::kWatched)) return change_shape(space.heap, next);
  leave_watched_shape(space, space.shapes.watched_copy(*next, next->behavior));
}

void Object::stop_extensions(Thread& thread) {
  complete_if_lazy(thread, *this);
  add_flags(*thread.runtime, Shape::kNotExtensible | Shape::kSparse);
  make_sparse(thread);
}

void Object::make_sparse(Thread& thread) {
  complete_if_lazy(thread, *this);
  add_flags(*thread.runtime, Shape::kSparse);
  if (elements->capacity > 0 && !resize_dense(thread, 0)) give_up_for_lack_of_memory();
}

void Object::use_as_prototype(Thread& thread) {
  if (shape->has(Shape::kIsPrototype)) return;
  complete_if_lazy(thread, *this);
  add_flags(*thread.runtime, Shape::kIsPrototype | Shape::kSparse);
  make_sparse(thread);
}

bool Object::resize_dense(Thread& thread, size_t capacity) {
  return capacity <= HashPart::kMaxIndex && resize_elements(*thread.runtime, capacity);
}

bool Object::grow_dense(Thread& thread, size_t least_capacity) {
  constexpr size_t kSpareElements = 4;
  size_t capacity = elements->capacity;
  return try_grow_elements_in_place(heap_of(thread), least_capacity) ||
         resize_dense(thread, std::max(least_capacity, capacity + capacity / 2 + kSpareElements));
}

}  // namespace weft::js
