// A value is a 64-bit payload and a tag. The two are always copied separately, because a 16-byte load after two narrow
// stores stalls the processor. Values without a payload have a zero one, so a zeroed Value is nil and most equalities
// are two comparisons.
#pragma once

#include <bit>

#include "gc/cell.h"

namespace weft {

class Box;
class Function;
class Instance;
class Object;
class String;
class Thread;
class Userdata;

// The core has a tag for each of these but never looks inside one, so the language that makes them defines them.
class BigInt;
class Symbol;
struct Accessor;

// These numbers matter. is_nil_or_false and is_cell rest on them, and those below 16 are also bits of a packed value:
// see packing.h.
enum class Tag : uint8_t {
  Nil,  // In a language that has Undefined, Nil marks a hole, a missing property or an uninitialized variable.
  False,
  True,
  Undefined,
  Null,
  Pointer,  // An address that the heap does not manage.
  Integer,
  Float,
  Absent,  // No value at all: an unknown in a cache, a failed Result. Scripts never see it.
  String,
  Object,
  Function,
  Userdata,
  Instance,  // An Object that has a class. A fast path for one of the two tags leaves the other to its slow path.
  Symbol,
  BigInt,
  Thread,
  Box,        // In the register of a captured variable. Scripts never see it.
  Accessor,   // In the slot of a property with a getter and a setter. Scripts never see it.
  NewTarget,  // The receiver of a call that constructs; the payload is new.target. Scripts never see it.
};
inline constexpr size_t kTagLimit = static_cast<size_t>(Tag::NewTarget) + 1;
static_assert(static_cast<int>(Tag::Nil) == 0 && static_cast<int>(Tag::False) == 1);

using TagSet = uint32_t;
constexpr TagSet tag_bit(Tag tag) { return TagSet{1} << static_cast<unsigned>(tag); }

enum class CellKind : uint8_t {
  String = 1,
  Object,  // A table, or an Instance without internal slots.
  Function,
  Userdata,
  Thread,
  Box,
  Wide,
  SlotArray,
  Annex,
  ValueArray,
  HashPart,
  Shape,
  Code,
  Realm,
  WideString,
  Rope,
  Symbol,
  BigInt,
  Accessor,
  OrderedEntries,
  Array,
  CallableInstance,  // Every Instance that can be called.
  EmbeddedFunction,  // The Function inside a CallableInstance. It is not a cell of its own.
  SpecialObject,     // Any other Instance with internal slots. Its class knows them.
};

inline bool is_kind(const gc::Cell& cell, CellKind kind) { return cell.kind == static_cast<uint8_t>(kind); }

class [[clang::trivial_abi]] Value {
 public:
  constexpr Value() = default;
  constexpr Value(Tag tag, uint64_t payload) : payload_(payload), tag_(tag) {}
  // NOLINTBEGIN(modernize-use-equals-default): the defaults would copy all 16 bytes at once.
  constexpr Value(const Value& other) : payload_(other.payload_), tag_(other.tag_) {}
  constexpr Value& operator=(const Value& other) {
    payload_ = other.payload_;
    tag_ = other.tag_;
    return *this;
  }
  // NOLINTEND(modernize-use-equals-default)

  Value(String* cell) : Value(Tag::String, address(cell)) {}
  Value(Object* cell) : Value(Tag::Object, address(cell)) {}
  Value(Function* cell) : Value(Tag::Function, address(cell)) {}
  Value(Userdata* cell) : Value(Tag::Userdata, address(cell)) {}
  Value(Thread* cell) : Value(Tag::Thread, address(cell)) {}
  Value(Box* cell) : Value(Tag::Box, address(cell)) {}
  Value(Instance* cell) : Value(Tag::Instance, address(cell)) {}
  Value(Symbol* cell) : Value(Tag::Symbol, address(cell)) {}
  Value(BigInt* cell) : Value(Tag::BigInt, address(cell)) {}
  Value(Accessor* cell) : Value(Tag::Accessor, address(cell)) {}

  static constexpr Value undefined() { return {Tag::Undefined, 0}; }
  static constexpr Value null() { return {Tag::Null, 0}; }
  static Value new_target(Instance* target) { return {Tag::NewTarget, address(target)}; }
  static constexpr Value nil() { return {}; }
  static constexpr Value absent() { return {Tag::Absent, 0}; }
  static constexpr Value boolean(bool truth) { return {truth ? Tag::True : Tag::False, 0}; }
  static constexpr Value integer(int64_t number) { return {Tag::Integer, static_cast<uint64_t>(number)}; }
  static constexpr Value floating(double number) { return {Tag::Float, std::bit_cast<uint64_t>(number)}; }
  static Value pointer(const void* target) { return {Tag::Pointer, address(target)}; }

  constexpr Tag tag() const { return tag_; }
  constexpr uint64_t payload() const { return payload_; }

  constexpr bool is_nil() const { return tag_ == Tag::Nil; }
  constexpr bool is_absent() const { return tag_ == Tag::Absent; }
  constexpr bool is_nil_or_false() const { return tag_ <= Tag::False; }
  constexpr bool is_boolean() const { return tag_ == Tag::False || tag_ == Tag::True; }
  constexpr bool is_integer() const { return tag_ == Tag::Integer; }
  constexpr bool is_float() const { return tag_ == Tag::Float; }
  constexpr bool is_number() const { return is_integer() || is_float(); }
  constexpr bool is_pointer() const { return tag_ == Tag::Pointer; }
  constexpr bool is_cell() const { return tag_ >= Tag::String; }
  constexpr bool is_string() const { return tag_ == Tag::String; }
  constexpr bool is_object() const { return tag_ == Tag::Object; }
  constexpr bool is_function() const { return tag_ == Tag::Function; }
  constexpr bool is_userdata() const { return tag_ == Tag::Userdata; }
  constexpr bool is_thread() const { return tag_ == Tag::Thread; }
  constexpr bool is_box() const { return tag_ == Tag::Box; }
  constexpr bool is_undefined() const { return tag_ == Tag::Undefined; }
  constexpr bool is_null() const { return tag_ == Tag::Null; }
  constexpr bool is_nullish() const { return is_undefined() || is_null(); }
  constexpr bool is_instance() const { return tag_ == Tag::Instance; }
  bool is_callable_instance() const { return is_instance() && is_kind(*as_cell(), CellKind::CallableInstance); }
  constexpr bool is_symbol() const { return tag_ == Tag::Symbol; }
  constexpr bool is_bigint() const { return tag_ == Tag::BigInt; }
  constexpr bool is_accessor() const { return tag_ == Tag::Accessor; }
  constexpr bool is_new_target() const { return tag_ == Tag::NewTarget; }

  constexpr int64_t as_integer() const { return as<int64_t>(is_integer()); }
  constexpr double as_float() const { return as<double>(is_float()); }
  constexpr double to_float() const { return is_integer() ? static_cast<double>(as_integer()) : as_float(); }
  void* as_pointer() const { return as<void*>(is_pointer()); }
  gc::Cell* as_cell() const { return as<gc::Cell*>(is_cell()); }
  String* as_string() const { return as<String*>(is_string()); }
  Object* as_object() const { return as<Object*>(is_object()); }
  Object* as_any_object() const { return as<Object*>(is_object() || is_instance()); }
  Function* as_function() const { return as<Function*>(is_function()); }
  Userdata* as_userdata() const { return as<Userdata*>(is_userdata()); }
  Thread* as_thread() const { return as<Thread*>(is_thread()); }
  Box* as_box() const { return as<Box*>(is_box()); }
  Symbol* as_symbol() const { return as<Symbol*>(is_symbol()); }
  BigInt* as_bigint() const { return as<BigInt*>(is_bigint()); }
  Accessor* as_accessor() const { return as<Accessor*>(is_accessor()); }

  // The same bits. Equality in a language is that language's to define.
  constexpr bool is_identical(Value other) const { return tag_ == other.tag_ && payload_ == other.payload_; }

 private:
  static uint64_t address(const void* target) { return reinterpret_cast<uint64_t>(target); }
  template <class T>
  WEFT_INLINE constexpr T as(bool has_right_tag) const {
    WEFT_ASSERT(has_right_tag);
    return std::bit_cast<T>(payload_);
  }

  uint64_t payload_ = 0;
  Tag tag_ = Tag::Nil;
};

static_assert(sizeof(Value) == 16);

// Whether a float is exactly some integer, and which.
WEFT_INLINE bool float_to_integer(double number, int64_t& result) {
  if (!(number >= -0x1p63 && number < 0x1p63)) return false;
  result = static_cast<int64_t>(number);
  return static_cast<double>(result) == number;
}

}  // namespace weft
