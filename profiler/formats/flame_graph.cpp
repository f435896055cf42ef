// One self-contained page: flame_graph.html, with the profile as JSON in place of its marker.
#include <utility>

#include "profiler/formats/formats.h"
#include "profiler/text.h"

namespace weft::profiler {
namespace {

constexpr std::string_view kPage =
#include "flame_graph_page.inc"
    ;
constexpr std::string_view kMarker = "{PROFILE}";

}  // namespace

void write_flame_graph(const Profile& profile, Output& output) {
  auto ms = [&](Ticks ticks) { return profile.clock.milliseconds(ticks); };
  auto separator = [is_first = true](bool restarts = false) mutable {
    return std::exchange(is_first, restarts) ? "\n" : ",\n";
  };
  output.write(kPage.substr(0, kPage.find(kMarker)));
  output.print(R"({{"sampled":{},"bytes":{},"samples":{},"overhead":{:.3f},"functions":[)", profile.is_sampled(),
               profile.counts_bytes(), profile.samples, ms(profile.overhead));
  for (const ProfiledFunction& function : profile.tree.functions) {
    output.print(R"({}[{},{},"{}","{}"])", separator(), json_string(function.name), json_string(function.place()),
                 function.language, function.tier());
  }
  separator(true);
  output.write(R"(],"rows":[)");
  for (const CallTree::Row& row : profile.tree.rows())
    output.print("{}[{},{:.4f},{:.4f},{},{}]", separator(), row.function, ms(row.self), ms(row.total), row.calls,
                 profile.is_mostly_overhead(row));
  separator(true);
  output.write(R"(],"nodes":[)");
  for (const CallTree::Node& node : profile.tree.nodes()) {
    output.print("{}[{},{},{:.4f},{:.4f},{},{:.4f}]", separator(), node.parent != nullptr ? node.parent->index : 0,
                 node.function, ms(node.self), ms(node.total), node.calls, ms(node.alive));
  }
  output.write("]}");
  output.write(kPage.substr(kPage.find(kMarker) + kMarker.size()));
}

}  // namespace weft::profiler
