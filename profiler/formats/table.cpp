// The report for a person: functions by self time, the hottest paths, and what was not the program's own time.
#include <algorithm>
#include <cstdlib>

#include "profiler/formats/formats.h"
#include "vm/support/utf8.h"

namespace weft::profiler {
namespace {

constexpr size_t kShownRows = 25, kShownPaths = 5;
constexpr size_t kDefaultWidth = 120, kLeastWidth = 60;

bool begins_character(char byte) { return !is_continuation_byte(byte); }
size_t width_of(std::string_view text) { return std::ranges::count_if(text, begins_character); }

// Keeps the end, where a path has its file and a call path its leaf.
std::string fitted(std::string_view text, size_t width) {
  if (width_of(text) <= width) return std::string(text).append(width - width_of(text), ' ');
  for (size_t excess = width_of(text) - width + 2; excess > 0 || !begins_character(text[0]); text.remove_prefix(1)) {
    if (begins_character(text[0])) excess--;
  }
  return ".." + std::string(text);
}

class Table {
 public:
  Table(const Profile& profile, Output& output) : profile_(profile), tree_(profile.tree), output_(output) {
    const char* columns = std::getenv("COLUMNS");
    int width = output.terminal_width() > 0 ? output.terminal_width() : columns != nullptr ? std::atoi(columns) : 0;
    width_ = width > 0 ? std::max<size_t>(width, kLeastWidth) : kDefaultWidth;
    is_file_ = output.path().ends_with(".txt");
  }

  void write() {
    if (profile_.is_sampled) {
      line(fmt::format("{} samples over {:.1f} ms", profile_.samples, ms(profile_.total())));
    } else {
      line(fmt::format("{} calls in {:.1f} ms: {} returned, {} ended by errors", profile_.enters, ms(profile_.total()),
                       profile_.exits, profile_.unwinds));
    }
    write_functions();
    write_paths();
    write_shares();
  }

 private:
  double ms(Ticks ticks) const { return profile_.clock.milliseconds(ticks); }
  double percent(Ticks ticks) const {
    return 100.0 * static_cast<double>(ticks) / static_cast<double>(std::max<Ticks>(profile_.total(), 1));
  }
  void line(std::string_view text) { output_.print("{}\n", text.substr(0, text.find_last_not_of(' ') + 1)); }

  std::string place_of(const ProfiledFunction& function) const {
    return function.file.empty() ? "" : fmt::format("{}:{}", function.file, function.hottest_line());
  }

  void write_functions() {
    std::vector<CallTree::Row> rows = tree_.rows();
    size_t hidden = is_file_ ? 0 : rows.size() - std::min(rows.size(), kShownRows);
    rows.resize(rows.size() - hidden);
    size_t name_width = 8, place_width = 8, calls_width = 5;
    for (const CallTree::Row& row : rows) {
      name_width = std::max(name_width, width_of(tree_.functions[row.function].name));
      place_width = std::max(place_width, width_of(place_of(tree_.functions[row.function])));
      calls_width = std::max(calls_width, std::to_string(row.calls).size());
    }
    auto counts = [&](std::string_view text) {
      return profile_.is_sampled ? "" : fmt::format(" {:>{}}", text, calls_width);
    };
    std::string head = fmt::format("{:>8} {:>6} {:>8}{} ", "self ms", "self", "total ms", counts("calls"));
    constexpr size_t kKindWidth = 15, kLeastColumn = 4;
    size_t room = std::max(width_ - std::min(width_, head.size() + kKindWidth + 3), 2 * kLeastColumn);
    if (!is_file_ && name_width + place_width > room) {
      name_width = std::min(name_width, std::max(room / 2, room - std::min(room, place_width)));
      place_width = room - name_width;
    }

    line("");
    line(fmt::format("{} {} {} {}", head, fitted("function", name_width),
                     fitted(profile_.is_sampled ? "hot line" : "defined", place_width), "language, tier"));
    for (const CallTree::Row& row : rows) {
      const ProfiledFunction& function = tree_.functions[row.function];
      line(fmt::format("{:8.1f} {:5.1f}% {:8.1f}{}  {} {} {} {}", ms(row.self), percent(row.self), ms(row.total),
                       counts(std::to_string(row.calls)), fitted(function.name, name_width),
                       fitted(place_of(function), place_width), function.language, function.tier()));
    }
    if (hidden > 0) line(fmt::format("and {} more; a file named *.txt gets them all", hidden));
  }

  void write_paths() {
    std::vector<const CallTree::Node*> nodes;
    for (const CallTree::Node& node : tree_.nodes()) {
      if (node.self > 0 && tree_.function_of(node).language != "runtime") nodes.push_back(&node);
    }
    std::ranges::sort(nodes, std::greater(), &CallTree::Node::self);
    nodes.resize(std::min(nodes.size(), kShownPaths));
    output_.write("\nHottest paths, by self time:\n");
    for (const CallTree::Node* node : nodes) {
      std::string path;
      for (const CallTree::Node* step : tree_.path_to(*node))
        path += (path.empty() ? "" : " > ") + tree_.function_of(*step).name;
      line(fmt::format("{:5.1f}%  {}", percent(node->self), is_file_ ? path : fitted(path, width_ - 8)));
    }
  }

  void write_shares() {
    line("");
    line(fmt::format("Collector: {:.1f} ms ({:.1f}%)", ms(profile_.collecting), percent(profile_.collecting)));
    line(fmt::format("Compilers: {:.1f} ms ({:.1f}%), and {:.1f} ms in the background", ms(profile_.compiling),
                     percent(profile_.compiling), std::max(profile_.all_compiling_ms - ms(profile_.compiling), 0.0)));
    if (!profile_.is_sampled)
      line(fmt::format("Tracing: {:.1f} ms more, subtracted from the times above", ms(profile_.overhead)));
  }

  const Profile& profile_;
  const CallTree& tree_;
  Output& output_;
  size_t width_;
  bool is_file_;
};

}  // namespace

void write_table(const Profile& profile, Output& output) { Table(profile, output).write(); }

}  // namespace weft::profiler
