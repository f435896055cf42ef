// Both compilers, behind the interface that the VM declares. Making one costs nothing: LLVM starts on first use.
#pragma once

#include <memory>

#include "vm/stack/jit_interface.h"

namespace weft {
class Runtime;
}

namespace weft::jit {

std::unique_ptr<Jit> create(Runtime& runtime);

}  // namespace weft::jit
