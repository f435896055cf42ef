// Elements of typed arrays and DataViews, as bare loads and stores.
#include "jit/js/builder.h"

namespace weft::jit {
namespace {

using js::ElementKind;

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

constexpr RawType kWord{4, RawType::kUnsigned};

// Of the low bytes of an int32. The others are then zero, or copies of the sign.
Node* reverse_bytes(Compilation& assembler, Node* bits, RawType raw) {
  auto apply = [&](Op op, Node* left, uint32_t right) { return assembler.emit(op, {left, assembler.int32(right)}); };
  Node* outer =
      assembler.emit(Op::Int32Or, {apply(Op::Int32ShiftLeft, bits, 24), apply(Op::Int32ShiftRightUnsigned, bits, 24)});
  Node* inner = assembler.emit(Op::Int32Or, {apply(Op::Int32And, apply(Op::Int32ShiftLeft, bits, 8), 0xff0000),
                                             apply(Op::Int32And, apply(Op::Int32ShiftRightUnsigned, bits, 8), 0xff00)});
  return apply(raw.form == RawType::kSigned ? Op::Int32ShiftRight : Op::Int32ShiftRightUnsigned,
               assembler.emit(Op::Int32Or, {outer, inner}), 32 - 8 * raw.bytes);
}

// A float is moved as words of 32 bits. These two are for one of that size.
double from_float32_bits(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
uint64_t to_float32_bits(double number) { return std::bit_cast<uint32_t>(static_cast<float>(number)); }

Node* load_big_endian(Compilation& assembler, Node* place, RawType raw) {
  static const Helper kFromBits("from_float32_bits", from_float32_bits, Helper::pure());
  auto load = [&](int64_t index, RawType part) {
    Node* bits = assembler.emit(Op::LoadRaw, {place, assembler.integer(index)}, part);
    return element_to_number(assembler, part, reverse_bytes(assembler, bits, part));
  };
  if (raw.form != RawType::kFloat) return load(0, raw);
  if (raw.bytes == kWord.bytes) return assembler.call(kFromBits, {load(0, kWord)});
  Node* high = assembler.emit(Op::IntShift, {load(0, kWord), assembler.integer(32)});
  return assembler.cast(assembler.emit(Op::IntOr, {high, load(1, kWord)}), type::kFloat);
}

void store_big_endian(Builder& builder, Node* place, RawType raw, Node* number) {
  static const Helper kToBits("to_float32_bits", to_float32_bits, Helper::pure());
  Compilation& assembler = builder.assembler;
  auto store = [&](int64_t index, RawType part, Node* whole) {
    assembler.emit(Op::StoreRaw,
                   {place, assembler.integer(index), reverse_bytes(assembler, to_int32(builder, whole), part)}, part);
  };
  if (raw.form != RawType::kFloat) return store(0, raw, number);
  if (raw.bytes == kWord.bytes) return store(0, kWord, assembler.call(kToBits, {assembler.to_float(number)}));
  Node* bits = assembler.cast(assembler.to_float(number), type::kInteger);
  store(0, kWord, assembler.emit(Op::IntShift, {bits, assembler.integer(-32)}));
  store(1, kWord, bits);
}

}  // namespace

Node* access_view(Builder& builder, Node* view, ElementKind kind, Node* index, Node* is_little_endian, Node* value) {
  Compilation& assembler = builder.assembler;
  std::optional<RawType> known = raw_type_of(kind);
  if (!known) return nullptr;
  RawType raw = *known;
  view = check_class(builder, view, js::DataView::kClass);
  if (value != nullptr) value = builder.check_type(value, type::kNumber);
  Node* last = assembler.emit(Op::IntAdd, {index, assembler.integer(raw.bytes - 1)});
  builder.guard(assembler.both(assembler.emit(Op::IntLessEqual, {assembler.integer(0), index}),
                               assembler.emit(Op::IntLess, {last, assembler.load(view, kLength)})));
  Node* place = assembler.emit(Op::Offset, {assembler.load(view, kData), index});
  Node* is_native = raw.bytes == 1 ? assembler.boolean(true) : is_true(builder, is_little_endian);
  if (value == nullptr) {
    auto load = [&] {
      return element_to_number(assembler, raw, assembler.emit(Op::LoadRaw, {place, assembler.integer(0)}, raw));
    };
    return builder.if_else(is_native, load, [&] { return load_big_endian(assembler, place, raw); });
  }
  builder.if_else(
      is_native,
      [&] {
        assembler.emit(Op::StoreRaw, {place, assembler.integer(0), number_to_element(builder, raw, value)}, raw);
        return nullptr;
      },
      [&] {
        store_big_endian(builder, place, raw, value);
        return nullptr;
      });
  builder.did_effect();
  return assembler.undefined();
}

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
