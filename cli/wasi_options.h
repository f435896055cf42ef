#pragma once

#include "cli/command_line.h"
#include "vm/wasm/wasi/system.h"

namespace weft::cli {

wasm::wasi::Options wasi_options_of(const CommandLine& line);  // What `weft program.wasm` gives the program.

}  // namespace weft::cli
