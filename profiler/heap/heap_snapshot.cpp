// V8's .heapsnapshot format.
#include "profiler/heap/heap_graph.h"
#include "profiler/output.h"
#include "profiler/text.h"

namespace weft::profiler {
namespace {

constexpr size_t kNodeFields = 7;
constexpr std::string_view kMeta = R"({
"node_fields":["type","name","id","self_size","edge_count","trace_node_id","detachedness"],
"node_types":[["hidden","array","string","object","code","closure","regexp","number","native","synthetic",
"concatenated string","sliced string","symbol","bigint"],"string","number","number","number","number","number"],
"edge_fields":["type","name_or_index","to_node"],
"edge_types":[["context","element","property","internal","hidden","shortcut","weak"],"string_or_number","node"],
"trace_function_info_fields":["function_id","name","script_name","script_id","line","column"],
"trace_node_fields":["id","function_info_index","count","size","children"],
"sample_fields":["timestamp_us","last_assigned_id"],
"location_fields":["object_index","script_id","line","column"]})";

template <class Items, class Show>
void write_list(Output& output, std::string_view key, const Items& items, Show show) {
  output.print(",\n\"{}\":[", key);
  for (const auto& item : items) output.print("{}{}\n", &item == items.data() ? "" : ",", show(item));
  output.write("]");
}

}  // namespace

// DevTools reads the keys in this order.
void write_heap_snapshot(const HeapGraph& graph, Output& output) {
  output.print(R"({{"snapshot":{{"meta":{},"node_count":{},"edge_count":{},"trace_function_count":0}})", kMeta,
               graph.nodes.size(), graph.edges.size());
  write_list(output, "nodes", graph.nodes, [](const HeapGraph::Node& node) {
    return fmt::format("{},{},{},{},{},0,0", static_cast<int>(node.type), node.name, node.id, node.bytes,
                       node.edge_count);
  });
  write_list(output, "edges", graph.edges, [](const HeapGraph::Edge& edge) {
    return fmt::format("{},{},{}", static_cast<int>(edge.type), edge.label, edge.target * kNodeFields);
  });
  output.write(R"(,
"trace_function_infos":[],
"trace_tree":[],
"samples":[],
"locations":[])");
  write_list(output, "strings", graph.strings, json_string);
  output.write("}\n");
}

}  // namespace weft::profiler
