#include "vm/bytecode/instruction.h"

namespace weft {

std::span<const char* const> operation_names(Opcode opcode) {
  switch (opcode) {
#define WEFT_NAME(name, ...) #name,
#define WEFT_LIST(name, list)                                  \
  case Opcode::name: {                                         \
    static constexpr const char* kNames[] = {list(WEFT_NAME)}; \
    return kNames;                                             \
  }
    WEFT_OPERATION_LISTS(WEFT_LIST)
#undef WEFT_LIST
#undef WEFT_NAME
    default: return {};
  }
}

}  // namespace weft
