// For a heap snapshot at exit, when every module's top level has returned and its variables would be gone.
//
// While a runtime keeps top-level variables, the compiler gives each a box. The top level then stores a keeper of those
// boxes (see Capture::kKeeperName) in the module's *home*, a box that is a root. A module that runs again replaces its
// keeper. At most one runtime of the process does this, and only its system thread may begin and end it.
#pragma once

#include <string>

#include "vm/stack/runtime.h"

namespace weft::top_levels {

void begin_keeping(Runtime& runtime);
void end_keeping(Runtime& runtime);

Box* home_for(Runtime& runtime, const std::string& module);  // Null unless the runtime keeps them.
void visit_homes(Runtime& runtime, gc::RootVisitor& visitor);

}  // namespace weft::top_levels
