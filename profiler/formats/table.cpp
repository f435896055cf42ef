// The report for a person: functions by self time, the hottest paths, and what was not the program's own time.
#include <algorithm>

#include "profiler/formats/columns.h"
#include "profiler/formats/formats.h"

namespace weft::profiler {
namespace {

constexpr size_t kShownRows = 25, kShownPaths = 5;

class Table : Page {
 public:
  Table(const Profile& profile, Output& output) : Page(output), profile_(profile), tree_(profile.tree) {}

  void write() {
    if (profile_.is_sampled()) {
      line(fmt::format("{} samples over {:.1f} ms", profile_.samples, ms(profile_.total())));
    } else {
      line(fmt::format("{} calls in {:.1f} ms: {} returned, {} ended by errors", profile_.enters, ms(profile_.total()),
                       profile_.exits, profile_.unwinds));
    }
    write_functions();
    warn_of_other_paths();
    write_paths();
    write_shares();
  }

 private:
  double ms(Ticks ticks) const { return profile_.clock.milliseconds(ticks); }
  double percent(Ticks ticks) const {
    return 100.0 * static_cast<double>(ticks) / static_cast<double>(std::max<Ticks>(profile_.total(), 1));
  }

  void write_functions() {
    std::vector<CallTree::Row> rows = tree_.rows();
    size_t hidden = is_file ? 0 : rows.size() - std::min(rows.size(), kShownRows);
    rows.resize(rows.size() - hidden);
    size_t name_width = 8, place_width = 8, calls_width = 5;
    for (const CallTree::Row& row : rows) {
      name_width = std::max(name_width, width_of(tree_.functions[row.function].name));
      place_width = std::max(place_width, width_of(shortened(tree_.functions[row.function].hottest_line().text())));
      calls_width = std::max(calls_width, std::to_string(row.calls).size());
    }
    auto counts = [&](std::string_view text) {
      return profile_.is_sampled() ? "" : fmt::format(" {:>{}}", text, calls_width);
    };
    std::string head = fmt::format("{:>8} {:>6} {:>8}{} ", "self ms", "self", "total ms", counts("calls"));
    constexpr size_t kKindWidth = 16;
    share_room(head.size() + kKindWidth + 3, name_width, place_width);

    line("");
    line(fmt::format("{} {} {} {}", head, fitted("function", name_width),
                     fitted(profile_.is_sampled() ? "hot line" : "defined", place_width), "language, tier"));
    for (const CallTree::Row& row : rows) {
      const ProfiledFunction& function = tree_.functions[row.function];
      line(fmt::format("{:8.1f} {:5.1f}% {:8.1f}{}  {} {} {}{}{}", ms(row.self), percent(row.self), ms(row.total),
                       counts(std::to_string(row.calls)), fitted(function.name, name_width),
                       fitted(shortened(function.hottest_line().text()), place_width), function.language,
                       function.file.empty() ? "" : fmt::format(" {}", function.tier()),
                       profile_.is_mostly_overhead(row) ? " *" : ""));
    }
    if (hidden > 0) line(fmt::format("and {} more; a file named *.txt gets them all", hidden));
    if (std::ranges::any_of(rows, [&](const CallTree::Row& row) { return profile_.is_mostly_overhead(row); }))
      line("* mostly the cost of measuring: --sample has its true time");
  }

  // Time that is filed there has lost its callers.
  void warn_of_other_paths() {
    for (const CallTree::Node& node : tree_.nodes()) {
      if (node.depth != 1 || tree_.function_of(node).name != CallTree::kOtherPaths) continue;
      line(
          fmt::format("Too many paths: {:.1f}% of the time is missing from its callers' totals.", percent(node.total)));
      line(profile_.is_sampled() ? "Self times are right."
                                 : "Self times and calls are right; --sample has the totals.");
    }
  }

  void write_paths() {
    std::vector<const CallTree::Node*> nodes;
    for (const CallTree::Node& node : tree_.nodes()) {
      if (node.self > 0 && tree_.function_of(node).language != "runtime") nodes.push_back(&node);
    }
    std::ranges::sort(nodes, std::greater(), &CallTree::Node::self);
    nodes.resize(std::min(nodes.size(), kShownPaths));
    line("\nHottest paths, by self time:");
    for (const CallTree::Node* node : nodes) {
      std::string path;
      for (const CallTree::Node* step : tree_.path_to(*node))
        path += (path.empty() ? "" : " > ") + tree_.function_of(*step).name;
      line(fmt::format("{:5.1f}%  {}", percent(node->self), is_file ? path : fitted(path, width - 8)));
    }
  }

  void write_shares() {
    line("");
    line(fmt::format("Collector: {:.1f} ms ({:.1f}%)", ms(profile_.collecting), percent(profile_.collecting)));
    line(fmt::format("Compilers: {:.1f} ms ({:.1f}%), and {:.1f} ms in the background", ms(profile_.compiling),
                     percent(profile_.compiling), std::max(profile_.all_compiling_ms - ms(profile_.compiling), 0.0)));
    if (!profile_.is_sampled())
      line(fmt::format("Tracing: {:.1f} ms more, subtracted from the times above", ms(profile_.overhead)));
  }

  const Profile& profile_;
  const CallTree& tree_;
};

}  // namespace

void write_table(const Profile& profile, Output& output) {
  profile.counts_bytes() ? write_allocation_table(profile, output) : Table(profile, output).write();
}

}  // namespace weft::profiler
