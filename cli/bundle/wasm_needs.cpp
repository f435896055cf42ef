// A module of WebAssembly needs those that it imports from.
#include <fmt/core.h>

#include <set>

#include "cli/bundle/needs.h"
#include "vm/polyglot/wasm/lua_host.h"

namespace weft::cli::bundle {

Needs find_wasm_needs(const std::string& name, std::string bytes, bool is_for_lua) {
  auto [module, error] = wasm::Module::compile(std::move(bytes));
  if (!module) return {.error = fmt::format("cannot compile {}: {}", name, error)};
  Needs needs;
  std::set<std::string_view> seen;
  for (const wasm::Import& import : module->imports) {
    if (!seen.insert(import.module).second || (is_for_lua && import.module == wasm::wasi::kModuleName)) continue;
    std::string_view prefix = is_for_lua ? polyglot::prefix_for_import(import.module) : "";
    needs.list.push_back({is_for_lua ? Need::Require : Need::Import, fmt::format("{}{}", prefix, import.module), 1});
  }
  return needs;
}

}  // namespace weft::cli::bundle
