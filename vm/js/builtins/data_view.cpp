// #sec-dataview-objects
#include <algorithm>

#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/builtins/library.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::js {
namespace {

Result<void> check_range(Thread& thread, ArrayBuffer& buffer, uint64_t end) {
  TRY(buffer.require_attached(thread));
  if (end > buffer.byte_length)
    return throw_range_error(thread, "The DataView would be outside the bounds of its buffer");
  return {};
}

Result<Value> construct_view(Thread& thread, Arguments arguments) {
  if (!arguments.new_target()) return throw_needs_new(thread);
  ArrayBuffer* buffer = ArrayBuffer::from(arguments[0]);
  if (!buffer) return throw_is_not(thread, arguments[0], "an ArrayBuffer");
  uint64_t offset = TRY(to_index(thread, arguments[1]));
  TRY(check_range(thread, *buffer, offset));
  uint64_t available = buffer->byte_length - offset;
  std::optional<uint64_t> length;
  if (!arguments[2].is_undefined()) {
    length = TRY(to_index(thread, arguments[2]));
    if (*length > available) return throw_range_error(thread, "Invalid DataView length");
  } else if (!buffer->is_resizable) {
    length = available;
  }
  Object* prototype = TRY(prototype_for_new(thread, arguments, Intrinsic::DataViewPrototype));
  TRY(check_range(thread, *buffer, offset + length.value_or(0)));
  auto* view = create<DataView>(thread, prototype);
  view->attach(*buffer, ElementKind::Uint8, offset, length);
  return view;
}

Result<Value> get_buffer(Thread& thread, Arguments arguments) {
  return TRY(receiver_as<DataView>(thread, arguments))->buffer;
}

template <uint64_t BufferView::* field>
Result<Value> get_bound(Thread& thread, Arguments arguments) {
  DataView* view = TRY(receiver_as<DataView>(thread, arguments));
  TRY(view->require_in_bounds(thread));
  return index_value(view->*field);
}

Result<uint8_t*> locate(Thread& thread, DataView& view, uint64_t index, size_t size) {
  if (index + size <= view.length) return view.data + index;
  TRY(view.require_in_bounds(thread));
  return throw_range_error(thread, "Offset is outside the bounds of the DataView");
}

void copy_in_order(const uint8_t* from, size_t size, uint8_t* to, Value is_little_endian) {
  bool is_native = to_boolean(is_little_endian) == (std::endian::native == std::endian::little);
  for (size_t index = 0; index < size; ++index) to[index] = from[is_native ? index : size - 1 - index];
}

// #sec-getviewvalue
Result<Value> read(Thread& thread, Arguments arguments, ElementKind kind) {
  DataView& view = *TRY(receiver_as<DataView>(thread, arguments));
  uint8_t* place = TRY(locate(thread, view, TRY(to_index(thread, arguments[0])), element_size(kind)));
  alignas(uint64_t) uint8_t bytes[sizeof(uint64_t)];
  copy_in_order(place, element_size(kind), bytes, arguments[1]);
  return load_element(thread, kind, bytes);
}

// #sec-setviewvalue
Result<Value> write(Thread& thread, Arguments arguments, ElementKind kind) {
  DataView& view = *TRY(receiver_as<DataView>(thread, arguments));
  uint64_t index = TRY(to_index(thread, arguments[0]));
  alignas(uint64_t) uint8_t bytes[sizeof(uint64_t)];
  store_element(kind, bytes, TRY(to_element(thread, kind, arguments[1])));
  copy_in_order(bytes, element_size(kind), TRY(locate(thread, view, index, element_size(kind))), arguments[2]);
  return Value::undefined();
}

template <Result<Value> (*operation)(Thread&, Arguments, ElementKind), ElementKind kind>
Result<Value> access(Thread& thread, Arguments arguments) {
  return operation(thread, arguments, kind);
}

template <ElementKind kKind>
constexpr Native getter(const char* name) {
  return {name, access<read, kKind>, 1, intrinsic_id::kDataViewGet[static_cast<size_t>(kKind)]};
}

template <ElementKind kKind>
constexpr Native setter(const char* name) {
  return {name, access<write, kKind>, 2, intrinsic_id::kDataViewSet[static_cast<size_t>(kKind)]};
}

constexpr Native kConstructor("DataView", construct_view, 1);
constexpr Native kMethods[] = {
    {"get DataView.prototype.buffer", get_buffer},
    {"get DataView.prototype.byteLength", get_bound<&BufferView::length>},
    {"get DataView.prototype.byteOffset", get_bound<&BufferView::byte_offset>},
    getter<ElementKind::Int8>("DataView.prototype.getInt8"),
    getter<ElementKind::Uint8>("DataView.prototype.getUint8"),
    getter<ElementKind::Int16>("DataView.prototype.getInt16"),
    getter<ElementKind::Uint16>("DataView.prototype.getUint16"),
    getter<ElementKind::Int32>("DataView.prototype.getInt32"),
    getter<ElementKind::Uint32>("DataView.prototype.getUint32"),
    getter<ElementKind::Float16>("DataView.prototype.getFloat16"),
    getter<ElementKind::Float32>("DataView.prototype.getFloat32"),
    getter<ElementKind::Float64>("DataView.prototype.getFloat64"),
    getter<ElementKind::BigInt64>("DataView.prototype.getBigInt64"),
    getter<ElementKind::BigUint64>("DataView.prototype.getBigUint64"),
    setter<ElementKind::Int8>("DataView.prototype.setInt8"),
    setter<ElementKind::Uint8>("DataView.prototype.setUint8"),
    setter<ElementKind::Int16>("DataView.prototype.setInt16"),
    setter<ElementKind::Uint16>("DataView.prototype.setUint16"),
    setter<ElementKind::Int32>("DataView.prototype.setInt32"),
    setter<ElementKind::Uint32>("DataView.prototype.setUint32"),
    setter<ElementKind::Float16>("DataView.prototype.setFloat16"),
    setter<ElementKind::Float32>("DataView.prototype.setFloat32"),
    setter<ElementKind::Float64>("DataView.prototype.setFloat64"),
    setter<ElementKind::BigInt64>("DataView.prototype.setBigInt64"),
    setter<ElementKind::BigUint64>("DataView.prototype.setBigUint64"),
};

}  // namespace

void install_data_view(Thread& thread) { define_tagged_class(thread, Intrinsic::DataView, kConstructor, kMethods); }

}  // namespace weft::js
