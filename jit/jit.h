// Both compilers, behind the interface that the VM declares. Making one costs nothing: LLVM starts on first use.
#pragma once

#include <memory>
#include <string>

#include "vm/stack/jit_interface.h"

namespace weft {
class Runtime;
}

namespace weft::jit {

std::unique_ptr<Jit> create(Runtime& runtime);
std::string explain(const Jit& jit);         // The report of --explain, for one that was made here with that option.
std::string perf_map_error(const Jit& jit);  // Why --perf could not write its file, or nothing.

}  // namespace weft::jit
