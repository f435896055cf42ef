// What a user may have meant by an option or a command that does not exist.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace weft::cli {

// weft's equivalent of an option of node, luajit or the like. Empty if none is known.
std::string_view counterpart_of(std::string_view option);

// "; did you mean 'name'?", with the names that are nearest to what was typed. Empty if none is near.
std::string suggestion_for(std::string_view typed, std::span<const std::string_view> names);

}  // namespace weft::cli
