// `weft --dap` with an `attach` request: the engine is in the other process, and this one passes messages on.
#pragma once

#include "debugger/protocol/inbox.h"
#include "debugger/protocol/json.h"

namespace weft::debugger {

// `answered` holds the requests that this process has already answered. They are sent to the program too, and its
// answers to them are dropped.
[[noreturn]] void relay(Inbox& inbox, Connection& client, int program, const std::vector<Json>& answered,
                        const Json& attach);

}  // namespace weft::debugger
