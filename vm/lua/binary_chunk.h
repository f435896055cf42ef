// What string.dump writes: a function's source text and its surroundings, never bytecode. See
// docs/internals/dump-format.md.
#pragma once

#include <string>
#include <string_view>

#include "vm/lua/compiler/compiler.h"

namespace weft::lua {

inline constexpr char kBinaryChunkMark = '\x1b';

std::string write_binary_chunk(const CompilationUnit& unit);

// Fills in `unit` and `source`, all but the display name. Returns what is wrong with the chunk, or nothing.
std::string_view read_binary_chunk(std::string_view bytes, CompilationUnit& unit, Source& source);

}  // namespace weft::lua
