// A script that is part of the host, and so must work whatever the program has done to the global object.
#pragma once

#include "vm/js/runtime/scripts.h"

namespace weft::js {

// As compile_function_body, but a free name that is a property of `fixed_globals` means that property. Its value is
// compiled in as a constant, unless it is an accessor. The caller keeps the object alive, and its values unchanged.
Result<Function*> compile_host_script(Thread& thread, SourceRef source, std::span<const std::string_view> parameters,
                                      Object& fixed_globals);

}  // namespace weft::js
