// A runtime as a program uses it: with all three tiers, and in sight of the engine's tools. It is cheap to make, and
// gives everything back when it is destroyed.
#pragma once

#include <memory>
#include <optional>

#include "vm/polyglot/languages.h"
#include "vm/stack/runtime.h"

namespace weft::embed {

class Engine;

class Runtime {
 public:
  static std::unique_ptr<Runtime> create();  // From any thread. Null if the system has no memory for it.
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  weft::Runtime& core() { return core_; }
  // Lets its scripts use both languages, and the module `weft`. Each language is set up when it is first needed.
  polyglot::Languages& offer_languages(polyglot::LuaOptions lua, js::node::HostOptions javascript);

 private:
  explicit Runtime(Engine& engine);

  Engine& engine_;
  std::optional<polyglot::Languages> languages_;  // Cells use it until the last has died.
  weft::Runtime core_;
};

}  // namespace weft::embed
