// Callgrind's format, for KCachegrind. Every name is numbered, so that none is mistaken for a number.
#include <utility>

#include "profiler/formats/formats.h"

namespace weft::profiler {
namespace {

struct Calls {
  uint64_t count = 0;
  Ticks total = 0;
};

class Names {
 public:
  std::string operator()(const std::string& name) {
    auto [entry, is_new] = numbers_.try_emplace(name, numbers_.size() + 1);
    return is_new ? fmt::format("({}) {}", entry->second, name) : fmt::format("({})", entry->second);
  }

 private:
  std::map<std::string, size_t> numbers_;
};

}  // namespace

void write_callgrind(const Profile& profile, Output& output) {
  const CallTree& tree = profile.tree;
  std::vector<std::map<uint32_t, Calls>> callees(tree.functions.size());
  for (const CallTree::Node& node : tree.nodes()) {
    if (node.parent == nullptr) continue;
    Calls& calls = callees[node.parent->function][node.function];
    calls.count += node.calls;
    calls.total += node.total;
  }

  Names files;
  Names functions;
  auto name = [&](std::string_view prefix, const ProfiledFunction& function) {
    output.print("{}fl={}\n", prefix, files(function.file.empty() ? "???" : function.file));
    output.print("{}fn={}\n", prefix,
                 functions(function.file.empty() ? function.name : fmt::format("{}:{}", function.name, function.line)));
  };
  output.print("# callgrind format\nversion: 1\ncreator: weft\npositions: line\nevents: {}\n",
               profile.counts_bytes() ? "Bytes" : "Nanoseconds");
  uint64_t sum = 0;
  for (const CallTree::Row& row : tree.rows()) {
    const ProfiledFunction& function = tree.functions[row.function];
    output.write("\n");
    name("", function);
    // A line in another file is written as if it had been inlined from there.
    std::string file = function.file;
    auto go_to = [&](const std::string& next) {
      if (std::exchange(file, next) != next) output.print("fi={}\n", files(next.empty() ? "???" : next));
    };
    for (const auto& [line, self] :
         function.by_line.empty() ? std::map<Line, Ticks>{{function.hottest_line(), row.self}} : function.by_line) {
      go_to(line.file);
      output.print("{} {}\n", line.number, profile.clock.nanoseconds(self));
      sum += profile.clock.nanoseconds(self);
    }
    go_to(function.file);
    for (auto [callee, calls] : callees[row.function]) {
      name("c", tree.functions[callee]);
      output.print("calls={} {}\n{} {}\n", std::max<uint64_t>(calls.count, 1), tree.functions[callee].line,
                   function.line, profile.clock.nanoseconds(calls.total));
    }
  }
  output.print("\ntotals: {}\n", sum);
}

}  // namespace weft::profiler
