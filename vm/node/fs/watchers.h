// The natives of `fs.watch` and `fs.watchFile`. Each gives the id of a handle in the event loop, or a failure.
#pragma once

#include "vm/node/binding.h"

namespace weft::js::node {

std::span<const Native> watcher_functions();

}  // namespace weft::js::node
