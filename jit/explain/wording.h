// The words and notation that --explain uses for each language.
#pragma once

#include <optional>
#include <string_view>

#include "jit/graph/type.h"

namespace weft::jit {

enum class Activity : uint8_t { Field, Element, Operator, Call, Loop, Other };

// What one instruction is to a reader of the program. The feedback already tells a Field or a Call.
struct Spelling {
  Activity activity = Activity::Other;
  std::string_view symbol = {};  // An Operator's; or what is written before `operand`.
  bool is_postfix = false;
  std::optional<uint32_t> operand = {};             // The register whose value an Other passes on.
  std::string_view phrase = "a step of this line";  // What an Other is doing.
};

struct Vocabulary {
  std::string_view no_value = "nil", object = "a table", instance = "an object", function = "a function";
  Type own_objects = type::kObject;
  char method_separator = '.';
  std::string_view globals = {};    // The variable whose fields are written as plain names.
  std::string_view receiver = {};   // The name of register 0, where no variable has it.
  std::string_view overrides = {};  // What takes over the reading and writing of its objects.
};

}  // namespace weft::jit
