// Array buffers, and the typed arrays and DataViews that look into them.
//
// A view's `data` and `length` are always current, because a buffer updates its views when it is resized or detached.
// So an access is one comparison with `length`, which is 0 for a view that is out of bounds. Only a call can change
// either. Each kind of element has a class of its own, so a shape proves the kind.
#pragma once

#include <memory>
#include <vector>

#include "vm/js/runtime/conversions.h"

namespace weft::js {

// In the order of their intrinsics.
enum class ElementKind : uint8_t {
  Int8,
  Uint8,
  Uint8Clamped,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Float16,
  Float32,
  Float64,
  BigInt64,
  BigUint64
};
inline constexpr size_t kElementKindCount = 12;

constexpr size_t element_size(ElementKind kind) {
  constexpr uint8_t kSizes[] = {1, 1, 1, 2, 2, 4, 4, 2, 4, 8, 8, 8};
  return kSizes[static_cast<size_t>(kind)];
}
constexpr bool holds_bigints(ElementKind kind) {
  return kind == ElementKind::BigInt64 || kind == ElementKind::BigUint64;
}

enum class Intrinsic : uint8_t;
Intrinsic constructor_for(ElementKind kind);

// ToBigInt or ToNumber, as the kind wants.
Result<Value> to_element(Thread& thread, ElementKind kind, Value value);
// `place` must be aligned, and is in the machine's byte order. A value to store must come from to_element.
Value load_element(Thread& thread, ElementKind kind, const uint8_t* place);
void store_element(ElementKind kind, uint8_t* place, Value numeric);

struct BufferView;

// The views of one buffer, held weakly. It is outside the heap so that they and the buffer may die in any order.
class ViewList {
 public:
  uint32_t add(BufferView& view);
  void remove(uint32_t ticket);
  void refresh_all() const;

 private:
  std::vector<BufferView*> views_;
  std::vector<uint32_t> vacant_;
};

struct ArrayBuffer : Object {
  static const ObjectClass kClass, kSharedClass;

  // Resizable if it has a maximum, all of which is reserved at once: `data` never moves.
  static Result<ArrayBuffer*> create(Thread& thread, Object* prototype, uint64_t byte_length,
                                     std::optional<uint64_t> max_byte_length = {}, const ObjectClass& = kClass);
  // A buffer over memory that lives as long as `lender` does. No script can detach it.
  static ArrayBuffer* borrow(Thread& thread, Object* prototype, std::span<uint8_t> bytes, std::shared_ptr<void> lender);
  static ArrayBuffer* from(Value value);  // Shared or not. Null for any other value.
  ~ArrayBuffer();

  bool is_shared() const { return &object_class() == &kSharedClass; }
  bool is_detached() const { return data == nullptr; }
  Result<void> require_attached(Thread& thread) const;
  void resize(uint64_t new_byte_length);  // Within the maximum.
  void detach();
  void free_data();

  uint8_t* data;
  uint64_t byte_length;
  uint64_t max_byte_length;
  gc::Heap* heap;
  uint64_t reserved_bytes;              // What it has reserved of the heap's limit.
  std::shared_ptr<size_t> total_bytes;  // Agent::array_buffer_bytes.
  std::shared_ptr<void> lender;         // Null if the memory is its own.
  bool is_resizable;
  std::shared_ptr<ViewList> views;  // Null until there is one.
  // If this buffer is shared and can grow: the list of all such buffers in its agent. See buffer_memory.h.
  std::shared_ptr<std::vector<ArrayBuffer*>> growable_buffers;
};

struct BufferView : Object {
  ~BufferView();

  // Initializes a new view. Without a `count`, its length follows the buffer's.
  void attach(ArrayBuffer& viewed, ElementKind kind, uint64_t offset, std::optional<uint64_t> count);
  void refresh();
  uint64_t byte_length() const { return length * element_size(element_kind); }
  Result<void> require_in_bounds(Thread& thread) const;
  void visit_references(gc::Visitor& visitor) { visitor.pointer(buffer); }

  uint8_t* data;    // Of the first element.
  uint64_t length;  // In elements.
  ElementKind element_kind;
  bool is_out_of_bounds;  // Also if the buffer is detached.
  uint32_t ticket;
  ArrayBuffer* buffer;
  uint64_t byte_offset;
  std::optional<uint64_t> fixed_length;
  std::shared_ptr<ViewList> siblings;
};

// Its elements are bytes.
struct DataView : BufferView {
  static const ObjectClass kClass;
};

struct TypedArray : BufferView {
  static const std::array<ObjectClass, kElementKindCount> kClasses;

  static bool is_class(const ObjectClass* object_class) {
    return reinterpret_cast<uintptr_t>(object_class) - reinterpret_cast<uintptr_t>(&kClasses) < sizeof kClasses;
  }
  // Null for any other value.
  static TypedArray* from(Value value) {
    if (!value.is_instance() || !is_class(&as_instance(value)->object_class())) return nullptr;
    return static_cast<TypedArray*>(as_instance(value));
  }
  // A null prototype means the usual one.
  static TypedArray* create(Thread& thread, ElementKind kind, Object* prototype, ArrayBuffer& buffer, uint64_t offset,
                            std::optional<uint64_t> length);
  static Result<TypedArray*> create(Thread& thread, ElementKind kind, Object* prototype, uint64_t length);

  uint8_t* place_of(uint64_t index) const { return data + index * element_size(element_kind); }
  // Beyond the length, these give undefined and store nothing.
  Value get_element(Thread& thread, uint64_t index) const {
    return index < length ? load_element(thread, element_kind, place_of(index)) : Value::undefined();
  }
  Result<void> set_element(Thread& thread, uint64_t index, Value value);
};

}  // namespace weft::js
