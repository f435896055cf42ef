// V8's .heapprofile, for the Memory panel of DevTools. As there, it has only what is still alive.
#include "profiler/formats/formats.h"
#include "profiler/text.h"

namespace weft::profiler {
namespace {

void write_subtree(const CallTree& tree, const CallTree::Node& node, Output& output) {
  const ProfiledFunction& function = tree.function_of(node);
  output.print(R"({{"id":{},"selfSize":{},"callFrame":{{"functionName":{},"scriptId":"{}","url":{},)"
               R"("lineNumber":{},"columnNumber":{}}},"children":[)",
               node.index + 1, node.alive, json_string(function.name), function.file.empty() ? 0 : node.function,
               json_string(function.file), function.line - 1, function.column - 1);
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
