// Symbols, property keys and descriptors.
#pragma once

#include <optional>

#include "vm/js/runtime/strings.h"
#include "vm/object/shape.h"

namespace weft {

// It has String's header, so that shapes and hash parts take it for a name.
class Symbol : public String {
 public:
  enum class Role : uint8_t { Unique, Registered, Private };

  static Symbol* create(Thread& thread, String* description, Role role = Role::Unique);

  String* description;  // May be null.
  Role role;
};

// The value of a property with kAccessor. It never changes, so a cache may hold its functions. Each may be undefined.
struct Accessor : gc::Cell {
  static Accessor* create(Thread& thread, Value getter, Value setter);

  Value getter, setter;
};

}  // namespace weft

namespace weft::js {

inline constexpr uint64_t kMaxSafeInteger = (uint64_t{1} << 53) - 1;
inline constexpr uint64_t kMaxArrayLength = 0xffffffff;

// An index, which is any integer from 0 to kMaxSafeInteger, or a name: a symbol, or an interned string that is no
// index in its canonical form. Keys are equal only if they are the same word.
class PropertyKey {
 public:
  PropertyKey() = default;
  PropertyKey(Symbol* symbol) : word_(reinterpret_cast<uint64_t>(symbol)) {}

  static PropertyKey from_index(uint64_t index) { return PropertyKey(index << 1 | 1); }
  static PropertyKey from_name(String* name) { return PropertyKey(reinterpret_cast<uint64_t>(name)); }
  static PropertyKey from_string(Thread& thread, String* string);  // Any string.
  static PropertyKey from_utf8(Thread& thread, std::string_view text);
  static PropertyKey from_raw(Value raw) {
    return raw.is_integer() ? from_index(raw.payload()) : PropertyKey(raw.payload());
  }

  bool is_index() const { return (word_ & 1) != 0; }
  bool is_array_index() const { return is_index() && index() < kMaxArrayLength; }
  bool is_symbol() const { return !is_index() && name()->kind == static_cast<uint8_t>(CellKind::Symbol); }
  bool is_private() const { return is_symbol() && symbol()->role == Symbol::Role::Private; }

  uint64_t index() const { return word_ >> 1; }
  String* name() const { return std::bit_cast<String*>(word_); }
  Symbol* symbol() const { return std::bit_cast<Symbol*>(word_); }
  // The key as a hash part stores it: an integer, or a name with Tag::String, even if that is a symbol.
  Value raw() const { return is_index() ? Value(Tag::Integer, index()) : Value(name()); }
  Value to_value(Thread& thread) const;        // A string or a symbol.
  std::string describe(Thread& thread) const;  // For messages.

  bool operator==(const PropertyKey&) const = default;

 private:
  explicit PropertyKey(uint64_t word) : word_(word) {}

  uint64_t word_ = 1;
};

inline constexpr Attributes kConstant = kReadOnly | kHidden | kPermanent;

// A field that is absent is nil, or an empty optional.
struct PropertyDescriptor {
  // A complete descriptor. With kAccessor, the value must be an Accessor.
  static PropertyDescriptor of(Value value, Attributes attributes = kPlain);

  bool is_accessor() const { return !getter.is_nil() || !setter.is_nil(); }
  bool is_data() const { return !value.is_nil() || writable.has_value(); }
  bool is_writable() const { return writable.value_or(false); }
  bool is_enumerable() const { return enumerable.value_or(false); }
  bool is_configurable() const { return configurable.value_or(false); }

  Value value, getter, setter;
  std::optional<bool> writable, enumerable, configurable;
};

using OwnProperty = std::optional<PropertyDescriptor>;

}  // namespace weft::js
