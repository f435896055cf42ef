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
  // From any thread. Null if the system has no memory for it. Its options are the engine's, but for a limit given here.
  static std::unique_ptr<Runtime> create(std::optional<size_t> max_heap = {});
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  weft::Runtime& core() { return core_; }
  // Lets its scripts use both languages, and the module `weft`. Each language is set up when it is first needed.
  polyglot::Languages& offer_languages(polyglot::LuaOptions lua, js::node::HostOptions javascript);

 private:
  Runtime(Engine& engine, const Options& options);

  Engine& engine_;
  std::optional<polyglot::Languages> languages_;  // Cells use it until the last has died.
  weft::Runtime core_;
};

}  // namespace weft::embed
