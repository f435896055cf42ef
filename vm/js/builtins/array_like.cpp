#include "vm/js/builtins/array_like.h"

#include "vm/js/runtime/pristine.h"

namespace weft::js {

Result<ArrayLike> ArrayLike::create_species(uint64_t new_length) const {
  Thread& thread = *thread_;
  if (has_usual_species(thread, object) || !TRY(is_array(thread, object))) return create(thread, new_length);
  Value constructor = TRY(js::get(thread, object, names(thread).constructor));
  if (is_constructor(constructor) && !constructor.is_identical(intrinsic(thread, Intrinsic::Array))) {
    // Another realm's Array stands for this one's.
    if (constructor.is_identical((*TRY(function_realm(thread, constructor)))[Intrinsic::Array]))
      return create(thread, new_length);
  }
  if (is_object(constructor)) {
    constructor = TRY(js::get(thread, constructor, names(thread).symbol_species));
    if (constructor.is_null()) constructor = Value::undefined();
  }
  if (constructor.is_undefined() || constructor.is_identical(intrinsic(thread, Intrinsic::Array)))
    return create(thread, new_length);
  return ArrayLike(thread, TRY(construct(thread, constructor, {index_value(new_length)})), new_length);
}

uint64_t ArrayLike::first_from(uint64_t index) const {
  if (!object.is_instance() || element(index) || Agent::of(*thread_).prototypes_have_indices) return index;
  const Object& self = *as_instance(object);
  for (const Object* link = &self; link != nullptr; link = link->prototype()) {
    if (link->exotic_methods_for(*thread_, PropertyKey::from_index(index)) || (link != &self && link->hash()))
      return index;
  }
  uint64_t first = kMaxSafeInteger;
  for (const HashPart::Entry& entry : self.hash() ? self.hash()->entries() : std::span<HashPart::Entry>())
    if (entry.key.get().is_integer() && entry.key.get().payload() >= index)
      first = std::min(first, entry.key.get().payload());
  return first;
}

Result<Value> ArrayLike::get_slowly(uint64_t index) const {
  TRY(poll(*thread_));
  return js::get(*thread_, object, PropertyKey::from_index(index));
}

Result<Value> ArrayLike::find_slowly(uint64_t index) const {
  TRY(poll(*thread_));
  PropertyKey key = PropertyKey::from_index(index);
  return TRY(has_property(*thread_, object, key)) ? js::get(*thread_, object, key) : Value::nil();
}

Result<void> ArrayLike::set(uint64_t index, Value value) const {
  if (Slot* slot = element(index); slot && !slot->is_nil()) {
    slot->set(heap_of(*thread_), *as_instance(object)->elements, value);
    return {};
  }
  TRY(poll(*thread_));
  return js::set(*thread_, object, PropertyKey::from_index(index), value);
}

Result<void> ArrayLike::define(uint64_t index, Value value) const {
  Array* array = as<Array>(object);
  Slot* slot = element(index);
  if (!array || !slot) return create_data_property_or_throw(*thread_, object, PropertyKey::from_index(index), value);
  slot->set(heap_of(*thread_), *as_instance(object)->elements, value);
  array->length = std::max(array->length, static_cast<uint32_t>(index + 1));
  return {};
}

Result<void> ArrayLike::remove(uint64_t index) const {
  TRY(poll(*thread_));
  return delete_property_or_throw(*thread_, object, PropertyKey::from_index(index));
}

Result<void> ArrayLike::move(uint64_t to, uint64_t from, uint64_t count, bool backwards) const {
  Array* array = dense();
  uint64_t end = std::max(to, from) + count;
  if (array && end > array->elements->capacity && !array->grow_dense(*thread_, end)) array = nullptr;
  if (array && count == 0) return {};
  if (array) {
    array->elements->copy(heap_of(*thread_), to, *array->elements, from, count);
    array->length = std::max(array->length, static_cast<uint32_t>(end));
    return {};
  }
  for (uint64_t done = 0; done < count; done++) {
    uint64_t offset = backwards ? count - 1 - done : done;
    TRY(set_or_remove(to + offset, TRY(find(from + offset))));
  }
  return {};
}

Result<void> ArrayLike::copy_present(uint64_t to, const ArrayLike& source, uint64_t from, uint64_t count) const {
  Array* array = object.is_identical(source.object) ? nullptr : dense();
  if (array && source.dense() && to + count <= array->elements->capacity && count > 0) {
    gc::Heap& heap = heap_of(*thread_);
    Slot *targets = array->elements->slots() + to, *sources = source.element(from);
    while (count > 0 && sources[count - 1].is_nil()) count--;
    if (count > 0) array->length = std::max(array->length, static_cast<uint32_t>(to + count));
    for (uint64_t i = 0; i < count; i++) {
      if (!sources[i].is_nil()) targets[i].copy(heap, *array->elements, sources[i]);
    }
    return {};
  }
  for (uint64_t index = from; index < from + count; index = source.after(index))
    if (Value value = TRY(source.find(index)); !value.is_nil()) TRY(define(to + index - from, value));
  return {};
}

Result<void> ArrayLike::set_length(uint64_t new_length) const {
  Array* array = as<Array>(object);
  if (!array || array->shape->has(Shape::kSparse) || new_length > array->length)
    return js::set(*thread_, object, names(*thread_).length, index_value(new_length));
  if (new_length < array->length) array->truncate(*thread_, static_cast<uint32_t>(new_length));
  return {};
}

Result<void> ArrayLike::check_growth(uint64_t added) const {
  return length + added <= kMaxSafeInteger
             ? Result<void>()
             : throw_type_error(*thread_, "The length of the array would exceed 2^53 - 1");
}

}  // namespace weft::js
