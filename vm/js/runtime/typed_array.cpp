#include "vm/js/runtime/typed_array.h"

#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/iteration.h"
#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/numbers.h"
#include "vm/js/support/float16.h"

namespace weft::js {
namespace {

template <class T>
T load(const uint8_t* place) {
  return *reinterpret_cast<const T*>(place);
}

template <class T>
void store(uint8_t* place, T value) {
  *reinterpret_cast<T*>(place) = value;
}

// #sec-typedarray-exotic-objects. These methods pass other keys on to the ordinary ones.

// #sec-canonicalnumericindexstring
bool is_numeric(Thread&, PropertyKey key) {
  if (key.is_index()) return true;
  if (key.is_symbol() || key.name()->length == 0 || key.name()->is_wide()) return false;
  std::string_view text = key.name()->view();
  if (text[0] > '9') return text == "Infinity" || text == "NaN";
  return text == "-0" || format_number(string_to_number(text)) == text;
}

// A numeric key that is no index is beyond any length.
uint64_t index_of(PropertyKey key) { return key.is_index() ? key.index() : UINT64_MAX; }
TypedArray& array_of(Value self) { return static_cast<TypedArray&>(*as_instance(self)); }
bool is_valid_index(Value self, PropertyKey key) { return index_of(key) < array_of(self).length; }

Result<bool> prevent_extensions_unless_growable(Thread& thread, Value self) {
  TypedArray& array = array_of(self);
  bool is_shared = &array.buffer->object_class() == &ArrayBuffer::kSharedClass;
  if (array.buffer->is_resizable && !(is_shared && array.fixed_length)) return false;
  return ordinary_prevent_extensions(thread, self);
}

Result<OwnProperty> get_own_element(Thread& thread, Value self, PropertyKey key) {
  if (!is_numeric(thread, key)) return ordinary_get_own_property(thread, self, key);
  if (!is_valid_index(self, key)) return OwnProperty();
  return OwnProperty(PropertyDescriptor::of(array_of(self).get_element(thread, key.index())));
}

Result<bool> define_element(Thread& thread, Value self, PropertyKey key, const PropertyDescriptor& descriptor) {
  if (!is_numeric(thread, key)) return ordinary_define_own_property(thread, self, key, descriptor);
  if (!is_valid_index(self, key) || descriptor.is_accessor()) return false;
  if (descriptor.configurable == false || descriptor.enumerable == false || descriptor.writable == false) return false;
  if (!descriptor.value.is_nil()) TRY(array_of(self).set_element(thread, key.index(), descriptor.value));
  return true;
}

Result<bool> has_element(Thread& thread, Value self, PropertyKey key) {
  return is_numeric(thread, key) ? is_valid_index(self, key) : ordinary_has_property(thread, self, key);
}

Result<Value> read_element(Thread& thread, Value self, PropertyKey key, Value receiver) {
  if (!is_numeric(thread, key)) return ordinary_get(thread, self, key, receiver);
  return array_of(self).get_element(thread, index_of(key));
}

Result<bool> write_element(Thread& thread, Value self, PropertyKey key, Value value, Value receiver) {
  if (is_numeric(thread, key)) {
    if (self.is_identical(receiver)) {
      TRY(array_of(self).set_element(thread, index_of(key), value));
      return true;
    }
    if (!is_valid_index(self, key)) return true;
  }
  return ordinary_set(thread, self, key, value, receiver);
}

Result<bool> delete_element(Thread& thread, Value self, PropertyKey key) {
  return is_numeric(thread, key) ? !is_valid_index(self, key) : ordinary_delete(thread, self, key);
}

Result<KeyList> keys_with_indices(Thread& thread, Value self) {
  constexpr uint64_t kMaxKeys = 1 << 27;
  TypedArray& array = array_of(self);
  if (array.length > kMaxKeys) return throw_range_error(thread, "Too many properties to enumerate");
  TRY(require_memory(thread, array.length * sizeof(Value)));
  KeyList keys;
  for (uint64_t index = 0; index < array.length; ++index) keys.append(thread, PropertyKey::from_index(index));
  array.append_own_keys(thread, keys);
  return keys;
}

constexpr InternalMethods kMethods = {.is_exotic_key = is_numeric,
                                      .prevent_extensions = prevent_extensions_unless_growable,
                                      .get_own_property = get_own_element,
                                      .define_own_property = define_element,
                                      .has_property = has_element,
                                      .get = read_element,
                                      .set = write_element,
                                      .delete_property = delete_element,
                                      .own_keys = keys_with_indices};

constexpr ObjectClass named(const char* name) { return define_class<TypedArray>(name, &kMethods); }

}  // namespace

constinit const std::array<ObjectClass, kElementKindCount> TypedArray::kClasses = {
    named("Int8Array"),    named("Uint8Array"),   named("Uint8ClampedArray"), named("Int16Array"),
    named("Uint16Array"),  named("Int32Array"),   named("Uint32Array"),       named("Float16Array"),
    named("Float32Array"), named("Float64Array"), named("BigInt64Array"),     named("BigUint64Array")};

Result<Value> to_element(Thread& thread, ElementKind kind, Value value) {
  if (holds_bigints(kind)) return TRY(to_bigint(thread, value));
  return value.is_number() ? value : Value::floating(TRY(to_number(thread, value)));
}

Value load_element(Thread& thread, ElementKind kind, const uint8_t* place) {
  switch (kind) {
    case ElementKind::Int8: return Value::integer(load<int8_t>(place));
    case ElementKind::Uint8:
    case ElementKind::Uint8Clamped: return Value::integer(*place);
    case ElementKind::Int16: return Value::integer(load<int16_t>(place));
    case ElementKind::Uint16: return Value::integer(load<uint16_t>(place));
    case ElementKind::Int32: return Value::integer(load<int32_t>(place));
    case ElementKind::Uint32: return Value::integer(load<uint32_t>(place));
    case ElementKind::Float16: return Value::floating(from_float16(load<uint16_t>(place)));
    case ElementKind::Float32: return Value::floating(load<float>(place));
    case ElementKind::Float64: return Value::floating(load<double>(place));
    case ElementKind::BigInt64: return bigint_from_int64(thread, load<int64_t>(place));
    case ElementKind::BigUint64: return bigint_from_uint64(thread, load<uint64_t>(place));
  }
}

void store_element(ElementKind kind, uint8_t* place, Value numeric) {
  if (holds_bigints(kind)) return store(place, bigint_low_bits(numeric.as_bigint()));
  double number = numeric.to_float();
  switch (kind) {
    case ElementKind::Int8:
    case ElementKind::Uint8: return store<uint8_t>(place, wrap_to_int32(number));
    case ElementKind::Uint8Clamped:
      return store<uint8_t>(place, number > 0 ? std::nearbyint(std::min(number, 255.0)) : 0);
    case ElementKind::Int16:
    case ElementKind::Uint16: return store<uint16_t>(place, wrap_to_int32(number));
    case ElementKind::Float16: return store(place, to_float16(number));
    case ElementKind::Float32: return store<float>(place, number);
    case ElementKind::Float64: return store(place, number);
    default: return store(place, wrap_to_int32(number));
  }
}

Intrinsic constructor_for(ElementKind kind) {
  using enum Intrinsic;
  constexpr std::array<Intrinsic, kElementKindCount> kByKind = {
      Int8Array,   Uint8Array,   Uint8ClampedArray, Int16Array,   Uint16Array,   Int32Array,
      Uint32Array, Float16Array, Float32Array,      Float64Array, BigInt64Array, BigUint64Array};
  return kByKind[static_cast<size_t>(kind)];
}

TypedArray* TypedArray::create(Thread& thread, ElementKind kind, Object* prototype, ArrayBuffer& buffer,
                               uint64_t offset, std::optional<uint64_t> length) {
  if (!prototype) prototype = intrinsic(thread, prototype_of(constructor_for(kind)));
  auto* array = js::create<TypedArray>(thread, prototype, kClasses[static_cast<size_t>(kind)]);
  array->attach(buffer, kind, offset, length);
  return array;
}

Result<TypedArray*> TypedArray::create(Thread& thread, ElementKind kind, Object* prototype, uint64_t length) {
  Object* buffer_prototype = intrinsic(thread, Intrinsic::ArrayBufferPrototype);
  ArrayBuffer* buffer = TRY(ArrayBuffer::create(thread, buffer_prototype, length * element_size(kind)));
  return create(thread, kind, prototype, *buffer, 0, length);
}

Result<void> TypedArray::set_element(Thread& thread, uint64_t index, Value value) {
  Value numeric = TRY(to_element(thread, element_kind, value));
  if (index < length) store_element(element_kind, place_of(index), numeric);
  return {};
}

Result<std::optional<uint64_t>> typed_array_length_for_iteration(Thread& thread, Value value) {
  TypedArray* array = TypedArray::from(value);
  if (!array) return std::optional<uint64_t>();
  TRY(array->require_in_bounds(thread));
  return std::optional(array->length);
}

}  // namespace weft::js
