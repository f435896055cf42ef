// Values as text, as Node's `util.inspect` and `util.format` give them.
#pragma once

#include <string>

#include "vm/js/runtime/function.h"

namespace weft::js::node {

inline constexpr double kDefaultDepth = 2;

Result<std::string> inspect(Thread& thread, Value value, double depth = kDefaultDepth);
Result<std::string> format_values(Thread& thread, std::span<const Value> values);

}  // namespace weft::js::node
