// The modules that a host has defined. Each runs at most once, whichever language asks for it.
#pragma once

#include <map>
#include <string>

#include "vm/embed/api/weft.h"
#include "vm/js/runtime/modules.h"

namespace weft::embed {

class SuppliedModules {
 public:
  struct Module {
    std::optional<weft_language> language;  // Nothing for one that is a value.
    std::string text;
    weft_value value{};            // That value, or the `module` of CommonJS once it has begun to run.
    js::Module* record = nullptr;  // Of an ECMAScript module, once it has been parsed.
  };

  Result<Value> define(Thread& thread, std::string_view name, Module module);

  Result<Value> require_for_lua(Thread& thread, const std::string& name);
  Result<Value> require_for_javascript(Thread& thread, const std::string& name);  // Nil if there is none.
  Result<js::Module*> record_of(Thread& thread, const std::string& name);         // Null if it is of another kind.

 private:
  std::map<std::string, Module> modules_;
};

}  // namespace weft::embed
