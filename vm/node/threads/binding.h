// What lib/internal/threads stands on.
#pragma once

#include "vm/js/runtime/function.h"
#include "vm/node/event_loop.h"
#include "vm/node/threads/port.h"

namespace weft::js::node {

std::span<const Native> port_functions();
std::span<const Native> worker_functions();

bool is_piped(Thread& thread, int descriptor);  // Whether this is a worker whose standard stream leads to its parent.

// A script knows a port by the id of a handle, which owns the port until that is closed or transferred.
Result<Value> adopt_port(Thread& thread, std::shared_ptr<Port> port);
std::shared_ptr<Port> release_port(Thread& thread, EventLoop::Id id);  // Null if it has gone.

}  // namespace weft::js::node
