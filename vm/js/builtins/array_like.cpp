#include "vm/js/builtins/array_like.h"

namespace weft::js {

Result<ArrayLike> ArrayLike::create_species(uint64_t new_length) const {
  Thread& thread = *thread_;
  if (!TRY(is_array(thread, object))) return create(thread, new_length);
  Value constructor = TRY(js::get(thread, object, names(thread).constructor));
  if (is_object(constructor)) {
    constructor = TRY(js::get(thread, constructor, names(thread).symbol_species));
    if (constructor.is_null()) constructor = Value::undefined();
  }
  if (constructor.is_undefined() || constructor.is_identical(intrinsic(thread, Intrinsic::Array)))
    return create(thread, new_length);
  return ArrayLike(thread, TRY(construct(thread, constructor, {index_value(new_length)})), new_length);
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
    slot->set(heap_of(*thread_), value);
    return {};
  }
  TRY(poll(*thread_));
  return js::set(*thread_, object, PropertyKey::from_index(index), value);
}

Result<void> ArrayLike::define(uint64_t index, Value value) const {
  Array* array = as<Array>(object);
  Slot* slot = element(index);
  if (!array || !slot) return create_data_property_or_throw(*thread_, object, PropertyKey::from_index(index), value);
  slot->set(heap_of(*thread_), value);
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
  if (array && end > array->elements->capacity && !array->resize_dense(*thread_, end + end / 2)) array = nullptr;
  gc::Heap& heap = heap_of(*thread_);
  for (uint64_t done = 0; done < count; done++) {
    uint64_t offset = backwards ? count - 1 - done : done;
    if (array)
      (*array->elements)[to + offset].set(heap, (*array->elements)[from + offset].get());
    else
      TRY(set_or_remove(to + offset, TRY(find(from + offset))));
  }
  if (array && count > 0) array->length = std::max(array->length, static_cast<uint32_t>(end));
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
