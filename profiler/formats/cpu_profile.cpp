// V8's .cpuprofile. The tree has no order in time, so each node is one sample that lasts for its self time. Some
// readers weigh a node by its hits instead, so it has one for each microsecond.
#include <cmath>

#include "profiler/formats/formats.h"
#include "profiler/text.h"

namespace weft::profiler {
namespace {

using Node = CallTree::Node;

int64_t duration_of(const Profile& profile, const Node& node) {
  return std::llround(profile.clock.microseconds(node.self));
}

void write_node(const Profile& profile, const Node& node, Output& output) {
  output.print(R"({{"id":{},"hitCount":{},"callFrame":{},"children":[)", node.index + 1, duration_of(profile, node),
               v8_call_frame(profile.tree, node));
  for (const Node* child = node.first_child; child != nullptr; child = child->next_sibling) {
    output.print("{}{}", child == node.first_child ? "" : ",", child->index + 1);
  }
  output.write("]}");
}

}  // namespace

std::string v8_call_frame(const CallTree& tree, const Node& node) {
  const ProfiledFunction& function = tree.function_of(node);
  return fmt::format(R"({{"functionName":{},"scriptId":"{}","url":{},"lineNumber":{},"columnNumber":{}}})",
                     json_string(function.name), function.file.empty() ? 0 : node.function, json_string(function.file),
                     function.line - 1, function.column - 1);
}

void write_cpu_profile(const Profile& profile, Output& output) {
  output.write(R"({"nodes":[)");
  for (const Node& node : profile.tree.nodes()) {
    output.write(node.parent != nullptr ? ",\n" : "\n");
    write_node(profile, node, output);
  }

  // Depth first, so that a viewer's chart shows each path once. A delta is the time before its sample.
  std::string samples;
  std::string deltas = "0";
  int64_t end = 0;
  for (std::vector<const Node*> pending{&profile.tree.nodes().front()}; !pending.empty();) {
    const Node& node = *pending.back();
    pending.pop_back();
    for (const Node* child = node.first_child; child != nullptr; child = child->next_sibling) pending.push_back(child);
    int64_t duration = duration_of(profile, node);
    if (duration == 0) continue;
    samples += fmt::format("{},", node.index + 1);
    deltas += fmt::format(",{}", duration);
    end += duration;
  }
  output.print("],\n\"startTime\":0,\"endTime\":{},\n\"samples\":[{}1],\n\"timeDeltas\":[{}]}}\n", end, samples,
               deltas);
}

}  // namespace weft::profiler
