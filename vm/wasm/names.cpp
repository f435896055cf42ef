#include "vm/wasm/names.h"

#include <fmt/core.h>

#include <algorithm>

namespace weft::wasm {
namespace {

// Gives the bytes that it has skipped. Only a debugger needs them decoded.
std::string_view skip_local_names(const Module& module, Reader& names) {
  uint32_t begin = names.offset();
  for (uint32_t left = names.count("names", UINT32_MAX); left > 0; left--) names.u32(), names.name();
  return std::string_view(module.bytes).substr(begin, names.offset() - begin);
}

// A flaw in a custom section must not make the module invalid, so what was read before it simply stays.
void read_name_section(Module& module, Reader names) {
  constexpr uint8_t kModule = 0, kFunctions = 1, kLocals = 2;
  while (!names.is_at_end()) {
    uint8_t id = names.byte();
    std::string_view contents = names.bytes(names.u32());
    if (names.has_failed()) return;
    Reader part = module.reader_of(contents);
    if (id == kModule) module.name = part.name();
    for (uint32_t left = id == kFunctions || id == kLocals ? part.u32() : 0; left > 0; left--) {
      uint32_t index = part.index("function", module.functions.size());
      if (part.has_failed()) break;
      if (id == kFunctions) module.functions[index].name = part.name();
      if (id == kLocals) module.functions[index].local_names = skip_local_names(module, part);
    }
  }
}

}  // namespace

void name_functions(Module& module) {
  auto names = std::ranges::find(module.custom_sections, "name", &CustomSection::name);
  if (names != module.custom_sections.end()) read_name_section(module, module.reader_of(names->bytes));
  auto name_after = [&](const auto& entry) {
    if (entry.kind == ExternalKind::Function && module.functions[entry.index].name.empty())
      module.functions[entry.index].name = entry.name;
  };
  std::ranges::for_each(module.imports, name_after);
  std::ranges::for_each(module.exports, name_after);
}

std::string name_of_function(const Module& module, uint32_t index) {
  std::string_view name = module.functions[index].name;
  return name.empty() ? fmt::format("wasm-function[{}]", index) : without_controls(std::string(name));
}

std::vector<std::string> names_of_locals(const Module& module, const FunctionDeclaration& function, size_t count) {
  std::vector<std::string> names;
  for (size_t index = 0; index < count; index++) names.push_back(fmt::format("var{}", index));
  if (function.local_names.empty()) return names;
  Reader reader = module.reader_of(function.local_names);
  for (uint32_t left = reader.count("names", UINT32_MAX); left > 0; left--) {
    uint32_t index = reader.u32();
    std::string name(reader.name());
    std::ranges::replace_if(name, [](unsigned char byte) { return std::isalnum(byte) == 0; }, '_');
    if (index < count && !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0) names[index] = name;
  }
  return names;
}

std::string without_controls(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, '?');
  return text;
}

}  // namespace weft::wasm
