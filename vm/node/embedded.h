// The scripts of lib/, which the build puts into the executable. They are strict.
#pragma once

#include <span>
#include <string_view>

namespace weft::js::node {

struct EmbeddedScript {
  std::string_view name;  // Such as "fs/promises".
  std::string_view text;
};

std::span<const EmbeddedScript> embedded_scripts();

}  // namespace weft::js::node
