#pragma once

#include "vm/node/host_options.h"

namespace weft::embed {

// For HostOptions::run_in_new_runtime. With a limit of SIZE_MAX, the heap has the engine's.
bool run_worker_runtime(js::node::HostOptions options, size_t max_heap, const std::function<void(Thread&)>& body);

}  // namespace weft::embed
