// `process.env`, which is the environment itself: Lua and child processes see what it is given.
#pragma once

#include <map>

#include "vm/js/runtime/realm.h"

namespace weft::js::node {

Object* create_environment(Thread& thread);

// The text of a .env file: lines of NAME=VALUE, with quotes, comments and `export`. A later line wins.
std::map<std::string, std::string> parse_environment(std::string_view text);
void load_environment(const std::string& text);  // A variable that is set already keeps its value.

}  // namespace weft::js::node
