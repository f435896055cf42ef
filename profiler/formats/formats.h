// The output formats, one to a file.
#pragma once

#include "profiler/listener.h"

namespace weft::profiler {

void write_table(const Profile& profile, Output& output);
void write_allocation_table(const Profile& profile, Output& output);  // The table, for a profile of allocations.
void write_heap_profile(const Profile& profile, Output& output);
void write_folded(const Profile& profile, Output& output);
void write_cpu_profile(const Profile& profile, Output& output);
void write_callgrind(const Profile& profile, Output& output);
void write_flame_graph(const Profile& profile, Output& output);

// The JSON object by which .cpuprofile and .heapprofile both name a node's function.
std::string v8_call_frame(const CallTree& tree, const CallTree::Node& node);

std::unique_ptr<Listener> make_chrome_trace(std::unique_ptr<Output> output);
std::unique_ptr<Listener> make_android_trace(std::unique_ptr<Output> output);

}  // namespace weft::profiler
