#include "vm/js/runtime/property_key.h"

#include "vm/js/runtime/conversions.h"
#include "vm/js/runtime/numbers.h"
#include "vm/js/runtime/realm.h"

namespace weft {

Symbol* Symbol::create(Thread& thread, String* description, Role role) {
  auto* symbol = static_cast<Symbol*>(js::allocate_cell(thread, sizeof(Symbol)));
  symbol->kind = static_cast<uint8_t>(CellKind::Symbol);
  symbol->cached_hash = std::max(hash_addresses(symbol, nullptr), 1U);
  symbol->description = description ? js::flatten(thread, description) : nullptr;
  symbol->role = role;
  return symbol;
}

Accessor* Accessor::create(Thread& thread, Value getter, Value setter) {
  auto* accessor = static_cast<Accessor*>(js::allocate_cell(thread, sizeof(Accessor)));
  accessor->kind = static_cast<uint8_t>(CellKind::Accessor);
  accessor->getter = getter;
  accessor->setter = setter;
  return accessor;
}

}  // namespace weft

namespace weft::js {
namespace {

std::optional<uint64_t> parse_index(const String& flat) {
  constexpr size_t kMaxDigits = 16;
  std::string_view text = flat.view();
  if (flat.is_wide() || text.empty() || text.size() > kMaxDigits || (text[0] == '0' && text.size() > 1))
    return std::nullopt;
  uint64_t index = 0;
  for (char digit : text) {
    if (digit < '0' || digit > '9') return std::nullopt;
    index = index * 10 + static_cast<uint64_t>(digit - '0');
  }
  return index <= kMaxSafeInteger ? std::optional(index) : std::nullopt;
}

}  // namespace

PropertyKey PropertyKey::from_string(Thread& thread, String* string) {
  if (!string->is_interned()) return from_name(thread.runtime->intern_long(*flatten(thread, string)));
  std::optional<uint64_t> index = parse_index(*string);
  return index ? from_index(*index) : from_name(string);
}

PropertyKey PropertyKey::from_utf8(Thread& thread, std::string_view text) {
  return from_string(thread, js::from_utf8(thread, text));
}

Value PropertyKey::to_value(Thread& thread) const {
  if (is_index()) return number_to_string(thread, raw());
  return is_symbol() ? Value(symbol()) : Value(name());
}

std::string PropertyKey::describe(Thread& thread) const {
  if (is_index()) return std::to_string(index());
  if (is_private() && symbol()->description) return to_utf8(thread, symbol()->description);
  return to_utf8(thread, is_symbol() ? describe_symbol(thread, *symbol()) : name());
}

PropertyDescriptor PropertyDescriptor::of(Value value, Attributes attributes) {
  PropertyDescriptor result{.enumerable = !(attributes & kHidden), .configurable = !(attributes & kPermanent)};
  if (attributes & kAccessor) {
    result.getter = value.as_accessor()->getter;
    result.setter = value.as_accessor()->setter;
  } else {
    result.value = value;
    result.writable = !(attributes & kReadOnly);
  }
  return result;
}

}  // namespace weft::js
