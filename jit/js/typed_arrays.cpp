// Elements of typed arrays, as bare loads and stores.
#include "jit/js/builder.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::jit {
namespace {

using js::ElementKind;

constexpr Field kObjectClass{"class", offsetof(Shape, object_class), 8, type::kPointer, Field::kImmutable};
constexpr Field kData{"data", offsetof(js::BufferView, data), 8, type::kPointer};
constexpr Field kLength{"view_length", offsetof(js::BufferView, length), 8, type::kInteger};

// Nothing for the kinds that take the slow path.
std::optional<RawType> raw_type_of(ElementKind kind) {
  switch (kind) {
    case ElementKind::Int8: return RawType{1, RawType::kSigned};
    case ElementKind::Uint8:
    case ElementKind::Uint8Clamped: return RawType{1, RawType::kUnsigned};
    case ElementKind::Int16: return RawType{2, RawType::kSigned};
    case ElementKind::Uint16: return RawType{2, RawType::kUnsigned};
    case ElementKind::Int32: return RawType{4, RawType::kSigned};
    case ElementKind::Uint32: return RawType{4, RawType::kUnsigned};
    case ElementKind::Float32: return RawType{4, RawType::kFloat};
    case ElementKind::Float64: return RawType{8, RawType::kFloat};
    default: return std::nullopt;
  }
}

Node* element_to_number(Compilation& assembler, RawType raw, Node* element) {
  if (raw.type() == type::kFloat) return element;
  if (raw.type() == type::kFloat32) return assembler.emit(Op::WidenFloat32, {element});
  return assembler.emit(raw.form == RawType::kSigned ? Op::SignExtend : Op::ZeroExtend, {element});
}

Node* number_to_element(Builder& builder, RawType raw, Node* number) {
  if (raw.type() == type::kInt32) return to_int32(builder, number);
  Node* real = builder.assembler.to_float(number);
  return raw.type() == type::kFloat ? real : builder.assembler.emit(Op::RoundToFloat32, {real});
}

Node* class_of(Compilation& assembler, Node* object) {
  return assembler.load(assembler.load(object, field::kShape), kObjectClass);
}

ElementKind check_kind(Builder& builder, Node* array) {
  size_t kind = builder.feedback<Profile>().element_kind - 1;
  builder.guard(builder.assembler.identical(class_of(builder.assembler, array),
                                            builder.assembler.pointer(&js::TypedArray::kClasses[kind])));
  return static_cast<ElementKind>(kind);
}

// Beyond the end, a load gives undefined and a store does nothing.
Node* within_bounds(Builder& builder, Node* array, Node* index, const Assembler::Arm& access) {
  Compilation& assembler = builder.assembler;
  Node* is_inside = assembler.emit(Op::UnsignedLess, {index, assembler.load(array, kLength)});
  if (builder.feedback<Profile>().events != 0)
    return builder.if_else(is_inside, access, [&] { return assembler.undefined(); });
  builder.guard(is_inside);
  return access();
}

Node* clamp_to_byte(Builder& builder, Node* value) {
  Compilation& assembler = builder.assembler;
  builder.guess_from_here();
  Node* integer = builder.check_type(value, type::kInteger);
  Node* limit = assembler.select(assembler.emit(Op::IntLess, {integer, assembler.integer(0)}), assembler.integer(0),
                                 assembler.integer(UINT8_MAX));
  return assembler.select(assembler.emit(Op::UnsignedLess, {integer, assembler.integer(UINT8_MAX)}), integer, limit);
}

}  // namespace

bool is_inline_element_kind(uint8_t profiled_kind) {
  return raw_type_of(static_cast<ElementKind>(profiled_kind - 1)).has_value();
}

Node* load_typed_element(Builder& builder, Node* array, Node* index) {
  Compilation& assembler = builder.assembler;
  RawType raw = raw_type_of(check_kind(builder, array)).value();
  return within_bounds(builder, array, index, [&] {
    return element_to_number(assembler, raw, assembler.emit(Op::LoadRaw, {assembler.load(array, kData), index}, raw));
  });
}

void store_typed_element(Builder& builder, Node* array, Node* index, Node* value) {
  Compilation& assembler = builder.assembler;
  ElementKind kind = check_kind(builder, array);
  RawType raw = raw_type_of(kind).value();
  value = builder.check_type(value, type::kNumber);
  value = number_to_element(builder, raw, kind == ElementKind::Uint8Clamped ? clamp_to_byte(builder, value) : value);
  within_bounds(builder, array, index, [&] {
    assembler.emit(Op::StoreRaw, {assembler.load(array, kData), index, value}, raw);
    return nullptr;
  });
  builder.did_effect();
}

Node* typed_array_length(Builder& builder, Node* value) {
  Compilation& assembler = builder.assembler;
  Node* array = builder.check_type(value, type::kInstance);
  Node* first_class = assembler.integer(std::bit_cast<int64_t>(&js::TypedArray::kClasses));
  Node* distance =
      assembler.emit(Op::IntSubtract, {assembler.cast(class_of(assembler, array), type::kInteger), first_class});
  builder.guard(assembler.emit(Op::UnsignedLess, {distance, assembler.integer(sizeof js::TypedArray::kClasses)}));
  return assembler.load(array, kLength);
}

}  // namespace weft::jit
