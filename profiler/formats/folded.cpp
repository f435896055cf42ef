// One stack a line, with its self time in microseconds or its bytes, for flamegraph.pl and its kin.
#include <algorithm>
#include <cmath>

#include "profiler/formats/formats.h"

namespace weft::profiler {

void write_folded(const Profile& profile, Output& output) {
  std::vector<std::string> labels;
  for (const ProfiledFunction& function : profile.tree.functions) {
    std::string& label = labels.emplace_back(
        function.file.empty() ? function.name : fmt::format("{} ({})", function.name, function.place()));
    std::ranges::replace(label, ';', ',');
  }
  for (const CallTree::Node& node : profile.tree.nodes()) {
    if (node.parent == nullptr || (node.self == 0 && node.calls == 0)) continue;
    for (const CallTree::Node* step : profile.tree.path_to(node))
      output.print("{}{}", step->depth > 1 ? ";" : "", labels[step->function]);
    double amount = profile.counts_bytes() ? static_cast<double>(node.self) : profile.clock.microseconds(node.self);
    output.print(" {}\n", std::max(std::llround(amount), 1LL));
  }
}

}  // namespace weft::profiler
