// Checks the bodies of a module's functions. All that runs them later trusts what this has passed.
#pragma once

#include "vm/wasm/module.h"

namespace weft::wasm {

std::string validate_functions(const Module& module);  // The first flaw, or nothing.

}  // namespace weft::wasm
