// The fast paths for elements of typed arrays. They serve an access whose Profile has seen only one kind of array.
#pragma once

#include "vm/js/instructions/support.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::ops {

// Null unless the array is of the profiled kind, and has that index.
WEFT_INLINE js::TypedArray* find_profiled_array(const Profile& profile, const Value& receiver, const Value& key) {
  size_t kind = size_t{profile.element_kind} - 1;
  if (kind >= js::kElementKindCount || !receiver.is_instance() || !key.is_integer()) return nullptr;
  auto* array = static_cast<js::TypedArray*>(js::as_instance(receiver));
  return &array->object_class() == &js::TypedArray::kClasses[kind] && key.payload() < array->length ? array : nullptr;
}

template <class T>
WEFT_INLINE T& element_at(js::TypedArray& array, const Value& key) {
  return reinterpret_cast<T*>(array.data)[key.payload()];
}

WEFT_INLINE Step try_load_typed(const Profile& profile, const Value& receiver, const Value& key, Value& target) {
  using enum js::ElementKind;
  js::TypedArray* array = find_profiled_array(profile, receiver, key);
  if (array == nullptr) return Step::Slow;
  switch (array->element_kind) {
    case Uint8: return assign(target, Value::integer(element_at<uint8_t>(*array, key)));
    case Uint16: return assign(target, Value::integer(element_at<uint16_t>(*array, key)));
    case Int32: return assign(target, Value::integer(element_at<int32_t>(*array, key)));
    case Uint32: return assign(target, Value::integer(element_at<uint32_t>(*array, key)));
    case Float64: return assign(target, Value::floating(element_at<double>(*array, key)));
    default: return Step::Slow;
  }
}

WEFT_INLINE Step try_store_typed(const Profile& profile, const Value& receiver, const Value& key, const Value& value) {
  using enum js::ElementKind;
  js::TypedArray* array = find_profiled_array(profile, receiver, key);
  if (array == nullptr) return Step::Slow;
  if (array->element_kind == Float64 && value.is_float()) {
    element_at<double>(*array, key) = value.as_float();
    return Step::Next;
  }
  if (!value.is_integer()) return Step::Slow;
  switch (array->element_kind) {
    case Uint8: element_at<uint8_t>(*array, key) = static_cast<uint8_t>(value.payload()); return Step::Next;
    case Uint16: element_at<uint16_t>(*array, key) = static_cast<uint16_t>(value.payload()); return Step::Next;
    case Int32:
    case Uint32: element_at<uint32_t>(*array, key) = static_cast<uint32_t>(value.payload()); return Step::Next;
    default: return Step::Slow;
  }
}

}  // namespace weft::ops
