// Values as text, as Node's `util.inspect` and `util.format` give them.
#pragma once

#include <string>

#include "vm/js/runtime/function.h"

namespace weft::js::node {

struct InspectOptions {
  static Result<InspectOptions> read(Thread& thread, Value options);  // Those of `util.inspect`, if it is an object.
  static Result<InspectOptions> defaults(Thread& thread);             // As a script may have changed them.

  double depth = 2;
  double max_items = 100;
  double max_characters = 10000;
  double line_width = 80;
  double levels_on_one_line = 3;  // With 0, each entry has a line.
  bool has_colors = false;
  bool sorts_keys = false;
  bool shows_hidden = false;
  bool calls_getters = false;
  bool calls_custom = true;
  Value given = Value::undefined();
};

Result<std::string> inspect(Thread& thread, Value value, const InspectOptions& options = {});
Result<std::string> format_values(Thread& thread, std::span<const Value> values, const InspectOptions& options = {});

}  // namespace weft::js::node
