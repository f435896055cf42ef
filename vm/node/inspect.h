// Values as text, as Node's `util.inspect` and `util.format` give them. The code is in inspect/.
// The text is UTF-8, except that a lone surrogate of a string is kept, encoded as if it were a character.
#pragma once

#include <string>

#include "vm/js/runtime/function.h"

namespace weft::js::node {

struct InspectOptions {
  enum class Getters : uint8_t { None, All, ReadOnly, WithSetter };

  static Result<InspectOptions> defaults(Thread& thread);  // As a script may have changed them.
  // The defaults, overridden by the options of `util.inspect` if that is an object.
  static Result<InspectOptions> read(Thread& thread, Value options);
  Result<void> override_with(Thread& thread, Value options);

  double depth = 2;
  double max_items = 100;
  double max_characters = 10000;
  double line_width = 80;
  double levels_on_one_line = 3;  // With 0, each entry has a line.
  bool is_packed = false;         // `compact: true`, the layout of old versions of Node.
  bool has_colors = false;
  bool shows_hidden = false;
  bool shows_proxies = false;
  bool calls_custom = true;
  bool separates_digits = false;
  Getters getters = Getters::None;     // Which are called.
  Value order = Value::undefined();    // If it is truthy, entries are sorted. It may be a comparator.
  Value stylize = Value::undefined();  // A function that paints a piece of text, unless there are colours.
  Value given = Value::undefined();    // The object that these were read from.
};

Result<std::string> inspect(Thread& thread, Value value, const InspectOptions& options = {});
Result<std::string> format_values(Thread& thread, std::span<const Value> values, const InspectOptions& options = {});

}  // namespace weft::js::node
