// Elements of typed arrays, as bare loads and stores.
#include "jit/js/builder.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::jit {
namespace {

using js::ElementKind;

constexpr Field kObjectClass{"class", offsetof(Shape, object_class), 8, type::kPointer, Field::kImmutable};
constexpr Field kData{"data", offsetof(js::BufferView, data), 8, type::kPointer};
constexpr Field kLength{"view_length", offsetof(js::BufferView, length), 8, type::kInteger};

// By ElementKind, as far as Float64.
constexpr RawType kRawTypes[] = {{1, RawType::kSigned},   {1, RawType::kUnsigned}, {1, RawType::kUnsigned},
                                 {2, RawType::kSigned},   {2, RawType::kUnsigned}, {4, RawType::kSigned},
                                 {4, RawType::kUnsigned}, {2, RawType::kFloat},    {4, RawType::kFloat},
                                 {8, RawType::kFloat}};

Node* class_of(Compilation& as, Node* object) { return as.load(as.load(object, field::kShape), kObjectClass); }

ElementKind check_kind(Builder& builder, Node* array) {
  size_t kind = builder.feedback<Profile>().element_kind - 1;
  builder.guard(builder.as.identical(class_of(builder.as, array), builder.as.pointer(&js::TypedArray::kClasses[kind])));
  return static_cast<ElementKind>(kind);
}

// Beyond the end, a load gives undefined and a store does nothing.
Node* within_bounds(Builder& builder, Node* array, Node* index, const Assembler::Arm& access) {
  Compilation& as = builder.as;
  Node* is_inside = as.test(Op::UnsignedLess, index, as.load(array, kLength));
  if (builder.feedback<Profile>().events != 0)
    return builder.if_else(is_inside, access, [&] { return as.undefined(); });
  builder.guard(is_inside);
  return access();
}

Node* clamp_to_byte(Builder& builder, Node* value) {
  Compilation& as = builder.as;
  builder.guess_from_here();
  Node* integer = builder.check_type(value, type::kInteger);
  Node* limit = as.select(as.test(Op::IntLess, integer, as.integer(0)), as.integer(0), as.integer(UINT8_MAX));
  return as.select(as.test(Op::UnsignedLess, integer, as.integer(UINT8_MAX)), integer, limit);
}

}  // namespace

bool is_inline_element_kind(uint8_t profiled_kind) {
  auto kind = static_cast<ElementKind>(profiled_kind - 1);
  return kind <= ElementKind::Float64 && kind != ElementKind::Float16;
}

Node* load_typed_element(Builder& builder, Node* array, Node* index) {
  Compilation& as = builder.as;
  const RawType& raw = kRawTypes[static_cast<size_t>(check_kind(builder, array))];
  return within_bounds(builder, array, index, [&] {
    return as.emit(Op::LoadRaw, raw.form == RawType::kFloat ? type::kFloat : type::kInteger,
                   {as.load(array, kData), index}, 0, &raw);
  });
}

void store_typed_element(Builder& builder, Node* array, Node* index, Node* value) {
  Compilation& as = builder.as;
  ElementKind kind = check_kind(builder, array);
  const RawType& raw = kRawTypes[static_cast<size_t>(kind)];
  value = builder.check_type(value, type::kNumber);
  value = kind == ElementKind::Uint8Clamped ? clamp_to_byte(builder, value)
          : raw.form == RawType::kFloat     ? as.to_float(value)
                                            : to_int32_bits(builder, value);
  within_bounds(builder, array, index, [&] {
    as.emit(Op::StoreRaw, 0, {as.load(array, kData), index, value}, 0, &raw);
    return nullptr;
  });
  builder.did_effect();
}

Node* typed_array_length(Builder& builder, Node* value) {
  Compilation& as = builder.as;
  Node* array = builder.check_type(value, type::kJsObject);
  Node* distance = as.integer(Op::IntSubtract, class_of(as, array), as.pointer(&js::TypedArray::kClasses));
  builder.guard(as.test(Op::UnsignedLess, distance, as.integer(sizeof js::TypedArray::kClasses)));
  return as.load(array, kLength);
}

}  // namespace weft::jit
