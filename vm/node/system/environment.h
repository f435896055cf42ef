// `process.env`, which is the environment itself: Lua and child processes see what it is given.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "vm/js/runtime/realm.h"

namespace weft::js::node {

// What a worker has in place of the process's environment.
struct Variables {
  std::map<std::string, std::string> by_name;
};
std::shared_ptr<Variables> make_variables(const std::vector<std::string>& names_and_values);
// Where `own` is null, these two look in the process's environment.
std::optional<std::string> find_variable(const Variables* own, const std::string& name);
std::vector<std::string> list_entries(const Variables* own);  // Each is NAME=VALUE.

Object* create_environment(Thread& thread);

// The text of a .env file: lines of NAME=VALUE, with quotes, comments and `export`. A later line wins.
std::map<std::string, std::string> parse_environment(std::string_view text);
void load_environment(const std::string& text);  // A variable that is set already keeps its value.

}  // namespace weft::js::node
