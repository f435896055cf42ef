// What a module asks for, as its syntax tree shows it. Nothing is run.
#pragma once

#include <string>
#include <vector>

#include "vm/stack/thread.h"

namespace weft::cli::bundle {

// Stands for a part of a text that only the running program knows.
inline constexpr char kUnknown = '\1';

struct Need {
  enum Kind : uint8_t {
    Require,
    Import,
    Locate,    // By require.resolve, so it may be data.
    Computed,  // The name is not known.
    Provided,  // Lua itself puts it in package.preload or package.loaded.
    LuaPath,   // The name is a new value for package.path, in which kFormerPath is the old one.
    LuaCPath,  // Likewise for package.cpath.
  };
  static constexpr char kFormerPath = '\2';

  Kind kind;
  std::string name;
  int line = 0;
  bool is_guarded = false;  // The program is ready for it to be missing.
  bool is_guess = false;    // The call may not be a real request for a module.
  bool is_in_function = false;
};

struct Needs {
  std::vector<Need> list;  // In the order of the text.
  std::string error;       // Why the text cannot be parsed, with its name and line.
  std::string source_map = {};
};

// `module_name` is what the chunk gets for `...`; it is empty if that is not known.
Needs find_lua_needs(Thread& thread, const std::string& name, std::string text, const std::string& module_name);
Needs find_javascript_needs(Thread& thread, const std::string& name, std::string text);
Needs find_wasm_needs(const std::string& name, std::string bytes, bool is_for_lua);

}  // namespace weft::cli::bundle
