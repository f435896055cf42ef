// What a module's functions and locals are called in traces, profiles and the debugger.
#pragma once

#include "vm/wasm/module.h"

namespace weft::wasm {

// Names each function from the custom section "name", or else after its import or export. This ends the decoding.
void name_functions(Module& module);

std::string name_of_function(const Module& module, uint32_t index);
// By index. Each is an identifier, so that an expression in the debugger can use it.
std::vector<std::string> names_of_locals(const Module& module, const FunctionDeclaration& function, size_t count);

// With '?' for each control character, since a name from a module may hold anything and is written to terminals.
std::string without_controls(std::string text);

}  // namespace weft::wasm
