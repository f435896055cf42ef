// #sec-typedarray-objects: the constructors.
#include "vm/js/builtins/typed_array.h"

#include <algorithm>
#include <cstring>

namespace weft::js {
namespace {

Result<void> require_same_content(Thread& thread, ElementKind one, ElementKind other) {
  if (holds_bigints(one) == holds_bigints(other)) return {};
  return throw_type_error(thread, "Cannot mix BigInt and other types in typed arrays");
}

// #sec-typedarraycreatefromctor
Result<TypedArray*> create_from_constructor(Thread& thread, Value constructor, std::initializer_list<Value> arguments) {
  TypedArray* array = TRY(validate_typed_array(thread, TRY(construct(thread, constructor, arguments))));
  if (arguments.size() == 1 && array->length < arguments.begin()->to_float()) {
    return throw_type_error(thread, "The constructor made a typed array that is too short");
  }
  return array;
}

// #sec-initializetypedarrayfromarraybuffer
Result<Value> view_buffer(Thread& thread, Arguments arguments, ElementKind kind, Object* prototype,
                          ArrayBuffer& buffer) {
  size_t size = element_size(kind);
  auto misaligned = [&](const std::string& what) {
    return throw_range_error(thread, "The " + what + " should be a multiple of " + std::to_string(size));
  };
  uint64_t offset = TRY(to_index(thread, arguments[1]));
  if (offset % size != 0) return misaligned("start offset");
  std::optional<uint64_t> length;
  if (!arguments[2].is_undefined()) length = TRY(to_index(thread, arguments[2]));
  TRY(buffer.require_attached(thread));
  if (offset + length.value_or(0) * size > buffer.byte_length) {
    return throw_range_error(thread, "The typed array would be outside the bounds of its buffer");
  }
  if (!length && !buffer.is_resizable) {
    if (buffer.byte_length % size != 0) return misaligned("buffer's length");
    length = (buffer.byte_length - offset) / size;
  }
  return TypedArray::create(thread, kind, prototype, buffer, offset, length);
}

// Whether iterating an array with this method would run no script, and give exactly the elements that it stores.
bool yields_its_elements(Thread& thread, Array& array, Value method) {
  Value next = intrinsic(thread, Intrinsic::ArrayIteratorPrototype)->find_own(names(thread).next).value;
  return method.is_identical(intrinsic(thread, Intrinsic::ArrayValues)) &&
         next.is_identical(intrinsic(thread, Intrinsic::ArrayIteratorNext)) &&
         array.length <= array.elements->capacity && std::ranges::none_of(array.slots(), &Slot::is_nil);
}

// What an iterable yields, in a new Array; or else the value itself, as an object.
Result<Value> to_array_like(Thread& thread, Value source) {
  Value method = TRY(get_method(thread, source, names(thread).symbol_iterator));
  if (method.is_undefined()) return to_object(thread, source);
  if (Array* array = as<Array>(source); array && yields_its_elements(thread, *array, method)) {
    Array* copy = Array::create(thread, array->length);
    for (Slot slot : array->slots()) copy->append(thread, slot.get());
    return copy;
  }
  return Array::create(thread, TRY(iterator_to_list(thread, TRY(get_iterator_from_method(thread, source, method)))));
}

Result<Value> construct_of_kind(Thread& thread, Arguments arguments, ElementKind kind) {
  if (!arguments.new_target()) return throw_needs_new(thread);
  Value source = arguments[0];
  uint64_t length = is_object(source) ? 0 : TRY(to_index(thread, source));
  Object* prototype = TRY(prototype_for_new(thread, arguments, prototype_of(constructor_for(kind))));
  if (!is_object(source)) return TRY(TypedArray::create(thread, kind, prototype, length));
  if (ArrayBuffer* buffer = ArrayBuffer::from(source)) return view_buffer(thread, arguments, kind, prototype, *buffer);
  if (TypedArray* original = TypedArray::from(source)) {
    TRY(original->require_in_bounds(thread));
    TypedArray* array = TRY(TypedArray::create(thread, kind, prototype, original->length));
    TRY(copy_elements(thread, *array, 0, *original));
    return array;
  }
  source = TRY(to_array_like(thread, source));
  length = TRY(length_of_array_like(thread, source));
  TypedArray* array = TRY(TypedArray::create(thread, kind, prototype, length));
  TRY(copy_array_like(thread, *array, 0, source, length));
  return array;
}

template <ElementKind kind>
Result<Value> construct_array(Thread& thread, Arguments arguments) {
  return construct_of_kind(thread, arguments, kind);
}

Result<Value> refuse(Thread& thread, Arguments) {
  return throw_type_error(thread, "Abstract class TypedArray not directly constructable");
}

Result<Value> from(Thread& thread, Arguments arguments) {
  if (!is_constructor(arguments.receiver())) return throw_is_not(thread, arguments.receiver(), "a constructor");
  Value mapper = arguments[1];
  if (!mapper.is_undefined()) TRY(require_callable(thread, mapper));
  Value source = TRY(to_array_like(thread, arguments[0]));
  uint64_t length = TRY(length_of_array_like(thread, source));
  TypedArray* array = TRY(create_from_constructor(thread, arguments.receiver(), {index_value(length)}));
  for (uint64_t index = 0; index < length; ++index) {
    Value value = TRY(get_index(thread, source, index));
    if (!mapper.is_undefined()) value = TRY(call(thread, mapper, arguments[2], {value, index_value(index)}));
    TRY(array->set_element(thread, index, value));
  }
  return array;
}

Result<Value> of(Thread& thread, Arguments arguments) {
  if (!is_constructor(arguments.receiver())) return throw_is_not(thread, arguments.receiver(), "a constructor");
  TypedArray* array = TRY(create_from_constructor(thread, arguments.receiver(), {index_value(arguments.size())}));
  for (size_t index = 0; index < arguments.size(); ++index) TRY(array->set_element(thread, index, arguments[index]));
  return array;
}

constexpr Native kAbstractConstructor("TypedArray", refuse);
constexpr Native kStatics[] = {{"TypedArray.from", from, 1}, {"TypedArray.of", of}};
constexpr Native kConstructors[kElementKindCount] = {
    {"Int8Array", construct_array<ElementKind::Int8>, 3},
    {"Uint8Array", construct_array<ElementKind::Uint8>, 3},
    {"Uint8ClampedArray", construct_array<ElementKind::Uint8Clamped>, 3},
    {"Int16Array", construct_array<ElementKind::Int16>, 3},
    {"Uint16Array", construct_array<ElementKind::Uint16>, 3},
    {"Int32Array", construct_array<ElementKind::Int32>, 3},
    {"Uint32Array", construct_array<ElementKind::Uint32>, 3},
    {"Float16Array", construct_array<ElementKind::Float16>, 3},
    {"Float32Array", construct_array<ElementKind::Float32>, 3},
    {"Float64Array", construct_array<ElementKind::Float64>, 3},
    {"BigInt64Array", construct_array<ElementKind::BigInt64>, 3},
    {"BigUint64Array", construct_array<ElementKind::BigUint64>, 3},
};

}  // namespace

Result<TypedArray*> to_typed_array(Thread& thread, Value value) {
  if (TypedArray* array = TypedArray::from(value)) return array;
  return throw_is_not(thread, value, "a typed array");
}

Result<TypedArray*> validate_typed_array(Thread& thread, Value value) {
  TypedArray* array = TRY(to_typed_array(thread, value));
  TRY(array->require_in_bounds(thread));
  return array;
}

Result<TypedArray*> create_by_species(Thread& thread, TypedArray& exemplar, std::initializer_list<Value> arguments) {
  Value constructor = TRY(species_constructor(thread, &exemplar, constructor_for(exemplar.element_kind)));
  TypedArray* array = TRY(create_from_constructor(thread, constructor, arguments));
  TRY(require_same_content(thread, array->element_kind, exemplar.element_kind));
  return array;
}

Result<TypedArray*> clone_typed_array(Thread& thread, TypedArray& original) {
  TypedArray* clone = TRY(TypedArray::create(thread, original.element_kind, nullptr, original.length));
  TRY(copy_elements(thread, *clone, 0, original));
  return clone;
}

// Whether a copy between these kinds can keep the bits. That holds for integers of one size, unless they are clamped.
static bool keeps_bits(ElementKind from, ElementKind to) {
  auto is_integer = [](ElementKind kind) { return kind < ElementKind::Float16 || holds_bigints(kind); };
  if (from == ElementKind::Int8 && to == ElementKind::Uint8Clamped) return false;
  return from == to || (is_integer(from) && is_integer(to) && element_size(from) == element_size(to));
}

Result<void> copy_elements(Thread& thread, TypedArray& target, uint64_t offset, TypedArray& source) {
  TRY(require_same_content(thread, target.element_kind, source.element_kind));
  if (source.length == 0) return {};
  if (keeps_bits(source.element_kind, target.element_kind)) {
    std::memmove(target.place_of(offset), source.data, source.byte_length());
    return {};
  }
  TypedArray& unshared = source.buffer == target.buffer ? *TRY(clone_typed_array(thread, source)) : source;
  for (uint64_t index = 0; index < unshared.length; ++index) {
    store_element(target.element_kind, target.place_of(offset + index), unshared.get_element(thread, index));
  }
  return {};
}

Result<void> copy_array_like(Thread& thread, TypedArray& target, uint64_t offset, Value source, uint64_t length) {
  for (uint64_t index = 0; index < length; ++index) {
    TRY(target.set_element(thread, offset + index, TRY(get_index(thread, source, index))));
  }
  return {};
}

void install_typed_arrays(Thread& thread) {
  auto [base, base_prototype] =
      define_constructor(thread, Intrinsic::TypedArray, kAbstractConstructor, {.is_global = false});
  define_natives(thread, *base, kStatics);
  define_species(thread, *base);
  install_typed_array_prototype(thread, *base_prototype);
  install_typed_array_iteration(thread, *base_prototype);
  for (size_t index = 0; index < kElementKindCount; ++index) {
    auto kind = static_cast<ElementKind>(index);
    auto [constructor, prototype] =
        define_constructor(thread, constructor_for(kind), kConstructors[index], {.parent = Intrinsic::TypedArray});
    for (Object* holder : {static_cast<Object*>(constructor), prototype}) {
      define_value(thread, *holder, "BYTES_PER_ELEMENT", index_value(element_size(kind)), kConstant);
    }
  }
  install_byte_codecs(thread);
}

}  // namespace weft::js
