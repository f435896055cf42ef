// `weft --dap` with an `attach` request: the engine is in the other process, and this one passes messages on.
#pragma once

#include "debugger/protocol/inbox.h"
#include "debugger/protocol/json.h"

namespace weft::debugger {

// `answered` are the requests that the client has made so far. They are made again, and their answers kept from it.
[[noreturn]] void relay(Inbox& inbox, Connection& client, int program, const std::vector<Json>& answered,
                        const Json& attach);

}  // namespace weft::debugger
