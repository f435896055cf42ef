#include "jit/explain/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "vm/bytecode/source_text.h"

namespace weft::jit {
namespace {

using enum Finding::Kind;

constexpr size_t kMaxFindings = 20;
// A large program deoptimizes in hundreds of places while it warms up, and those would crowd out what stays slow.
constexpr size_t kMaxDeoptimizations = 5;
constexpr double kLeastPercent = 0.2;

// The costliest of the findings that have one cause, with the cost of them all.
struct Group {
  const Finding* first;
  size_t others = 0;
  double milliseconds = 0;
};

std::string with_commas(uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string time_of(double milliseconds) {
  return milliseconds < 100 ? fmt::format("{:.1f} ms", milliseconds)
                            : with_commas(static_cast<uint64_t>(milliseconds)) + " ms";
}

std::vector<Group> group_by_cause(std::vector<Finding>& findings) {
  std::ranges::sort(findings, std::greater(), &Finding::milliseconds);
  std::vector<Group> groups;
  std::map<std::string_view, size_t> by_cause;
  for (const Finding& finding : findings) {
    const std::string& cause = finding.reason.shared_cause;
    size_t index = cause.empty() ? groups.size() : by_cause.try_emplace(cause, groups.size()).first->second;
    if (index == groups.size()) groups.push_back({&finding});
    groups[index].others += groups[index].first != &finding ? 1 : 0;
    groups[index].milliseconds += finding.milliseconds;
  }
  // What slows the whole program may be the cause of the rest.
  std::ranges::sort(groups, std::greater(),
                    [](const Group& group) { return std::pair(group.first->kind == Slowdown, group.milliseconds); });
  return groups;
}

std::string headline_of(const Finding& finding) {
  auto times = [&](const char* unit) {
    return finding.count == 1 ? "once" : fmt::format("{} {}", with_commas(finding.count), unit);
  };
  switch (finding.kind) {
    case Slowdown: return "slowed the whole program";
    case Deoptimized: return "deoptimized, " + times("times");
    case Generic: return "stayed generic, " + times("times");
    case NotCompiled: return "not optimized, " + times("calls and loop turns");
  }
}

std::string cost_of(const Group& group, double milliseconds_of_run) {
  const Finding& finding = *group.first;
  if (finding.kind == Slowdown) return "spread over other lines, and not measured";
  std::string text =
      fmt::format("{}{} ({:.1f}%){}", finding.kind == NotCompiled ? "roughly " : "", time_of(group.milliseconds),
                  100 * group.milliseconds / milliseconds_of_run, finding.kind == Deoptimized ? " of compiling" : "");
  if (group.others == 0) return text;
  return fmt::format("{}, of which {} here and the rest at {} more {} {}", text, time_of(finding.milliseconds),
                     with_commas(group.others), group.others == 1 ? "access to" : "accesses to",
                     finding.reason.shared_cause);
}

// The findings that are not listed.
struct Remainder {
  void add(const Group& group) {
    count += 1 + group.others;
    milliseconds += group.milliseconds;
    if (group.first->kind == Deoptimized) compiling += group.milliseconds;
  }

  std::string as_text(double milliseconds_of_run) const {
    if (count == 0) return {};
    return fmt::format("Left out: {} lesser finding{}, with {} of the run's {} together, {} of it compiling.\n",
                       with_commas(count), count == 1 ? "" : "s", time_of(milliseconds), time_of(milliseconds_of_run),
                       time_of(compiling));
  }

  size_t count = 0;
  double milliseconds = 0, compiling = 0;
};

}  // namespace

Explanation explain(std::vector<Finding> findings, double milliseconds_of_run) {
  std::vector<std::pair<std::string, std::string>> paragraphs;  // A line of the program, and what was found there.
  size_t listed = 0, deoptimizations = 0;
  Remainder remainder;
  for (const Group& group : group_by_cause(findings)) {
    const Finding& finding = *group.first;
    bool matters = finding.kind == Slowdown || 100 * group.milliseconds >= kLeastPercent * milliseconds_of_run;
    if (finding.kind == Deoptimized && ++deoptimizations > kMaxDeoptimizations) matters = false;
    if (!matters || listed == kMaxFindings) {
      remainder.add(group);
      continue;
    }
    listed++;
    const Source& source = *finding.place.source;
    std::string heading = fmt::format("{}:{}: {}\n", printable(source.display_name), finding.place.line,
                                      printable(line_of_text(source.text, finding.place.line)));
    auto paragraph = std::ranges::find(paragraphs, heading, &std::pair<std::string, std::string>::first);
    if (paragraph == paragraphs.end()) paragraph = paragraphs.emplace(paragraph, heading, "");
    paragraph->second += fmt::format("    {}: {}\n      cost: {}\n      change: {}\n", headline_of(finding),
                                     finding.reason.text, cost_of(group, milliseconds_of_run), finding.reason.advice);
  }

  Explanation explanation;
  for (const auto& [heading, body] : paragraphs) explanation.findings += heading + body;
  explanation.remainder = remainder.as_text(milliseconds_of_run);
  return explanation;
}

}  // namespace weft::jit
