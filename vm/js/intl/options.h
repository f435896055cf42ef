// The options that a constructor is given, and those that it resolves them to.
#pragma once

#include <optional>
#include <variant>

#include "vm/js/intl/icu.h"
#include "vm/js/runtime/object.h"

namespace weft::js::intl {

using Choices = std::initializer_list<std::string_view>;

class Options {
 public:
  // Both treat undefined as an object without properties. `coerce`, for the older constructors, also takes a primitive.
  static Result<Options> from(Thread& thread, Value value);
  static Result<Options> coerce(Thread& thread, Value value);

  Result<Value> get(std::string_view name) const;
  Result<std::optional<bool>> flag(std::string_view name) const;
  Result<std::optional<int>> number(std::string_view name, int least, int most) const;
  Result<std::optional<int>> to_number(std::string_view name, Value value, int least, int most) const;
  // These give the fallback, or an empty text, for undefined.
  Result<std::string> choice(std::string_view name, Choices choices, std::string_view fallback = {}) const;
  Result<std::string> text(std::string_view name, bool (*is_valid)(std::string_view)) const;
  Result<void> skip_matcher() const;  // Checks `localeMatcher`, whose two values mean the same here.

  Thrown throw_invalid(std::string_view name, std::string_view value) const;

  Thread* thread = nullptr;

 private:
  Value object_;
};

// What `resolvedOptions` shows, in order.
class Settings {
 public:
  using Setting = std::variant<std::string, int, bool, Texts>;

  void add(std::string_view name, Setting value);  // Skips an empty text. The name must be static.
  Object* to_object(Thread& thread) const;

 private:
  std::vector<std::pair<std::string_view, Setting>> entries_;
};

Value to_array(Thread& thread, const Texts& texts);

// Finds a name in a table of pairs, which must have it.
template <class Meaning>
Meaning look_up(std::string_view name, std::initializer_list<std::pair<std::string_view, Meaning>> table) {
  for (const auto& [known, meaning] : table)
    if (known == name) return meaning;
  WEFT_CHECK(false);
}

}  // namespace weft::js::intl
