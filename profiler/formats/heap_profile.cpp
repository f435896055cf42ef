// V8's .heapprofile, for the Memory panel of DevTools. As there, it has only what is still alive.
#include "profiler/formats/formats.h"

namespace weft::profiler {
namespace {

void write_subtree(const CallTree& tree, const CallTree::Node& node, Output& output) {
  output.print(R"({{"id":{},"selfSize":{},"callFrame":{},"children":[)", node.index + 1, node.alive,
               v8_call_frame(tree, node));
  for (const CallTree::Node* child = node.first_child; child != nullptr; child = child->next_sibling) {
    output.write(child == node.first_child ? "\n" : ",\n");
    write_subtree(tree, *child, output);
  }
  output.write("]}");
}

}  // namespace

void write_heap_profile(const Profile& profile, Output& output) {
  output.write(R"({"head":)");
  write_subtree(profile.tree, profile.tree.nodes().front(), output);
  output.write(",\n\"samples\":[");
  size_t count = 0;
  for (const CallTree::Node& node : profile.tree.nodes()) {
    if (node.alive == 0) continue;
    count++;
    output.print(R"({}{{"size":{},"nodeId":{},"ordinal":{}}})", count == 1 ? "\n" : ",\n", node.alive, node.index + 1,
                 count);
  }
  output.write("]}\n");
}

}  // namespace weft::profiler
