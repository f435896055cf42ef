// The descriptors that the scripts of a guest have opened, so that they can be closed when their runtime is freed.
// Each function may be called from any thread.
#pragma once

namespace weft {
class Runtime;
}

namespace weft::js::node::open_files {

void note(int descriptor, const Runtime& owner);
void forget(int descriptor);  // Before it is closed, or given to something that will close it.
void forget_those_of(const Runtime& owner);
void close_those_of(const Runtime& owner);

}  // namespace weft::js::node::open_files
