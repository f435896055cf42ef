#include "jit/explain/notes.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/bytecode/source_text.h"
#include "vm/stack/walker.h"

namespace weft::jit {
namespace {

constexpr size_t kMaxLinesReported = 20;
// In slow operations: about the turns that a function then spends in a lower tier before it is compiled again.
constexpr uint64_t kCostOfDeoptimizing = 1500;

std::string with_commas(uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string name_of(const Code& code) {
  if (!code.description.name.empty()) return '`' + printable(code.description.name) + '`';
  return code.description.first_line == 0 ? "the main chunk" : "this function";
}

int line_of_entry(const Code& code, uint32_t entry) {
  return entry != 0 ? code.lines[entry] : std::max(code.description.first_line, 1);
}

}  // namespace

const Helper& Notes::observer() {
  constexpr auto kFunction = +[](GenericSite* site, Value first, Value second) { site->observe(first, second); };
  static const Helper kHelper("observe", kFunction, Helper::writing({&family::kHelpersOwn}));
  return kHelper;
}

Notes::Line& Notes::line_at(const Code& code, int number) {
  const Source& source = *code.description.source;
  auto [entry, is_new] = lines_.try_emplace({source.display_name, number});
  if (is_new) entry->second.text = printable(line_of_text(source.text, number));
  return entry->second;
}

GenericSite& Notes::generic_site(Code& code, uint32_t index) {
  Line& line = line_at(code, code.lines[index]);
  return line.sites.try_emplace({code.description.first_line, index}, code, index).first->second;
}

void Notes::note_exit(Thread& thread, const ExitReason& reason) {
  StackWalker walker(thread);
  Frame& frame = walker.frame();
  Code& code = *frame.code();
  uint32_t index = frame.instruction().value_or(0);
  Operands operands = operands_of(code, code.at(index));
  auto read = [&](std::optional<uint32_t> reg) { return reg ? frame.read(*reg) : Value::absent(); };
  Value first = operands.capture ? frame.function().captures()[*operands.capture]->get() : read(operands.first);
  std::string text = reason.kind == ExitReason::kGuess && reason.code == nullptr
                         ? "a variable of this loop changed its type, or its counter may run past an array"
                         : reason_for_exit(code, index, reason.kind, first, read(operands.second));
  line_at(code, code.lines[index]).events[{Kind::Deoptimized, text}]++;
}

void Notes::note_invalidation(const Code& code, uint32_t entry) {
  std::string text = name_of(code) + " took a global, a method or a captured variable for constant, and it changed";
  line_at(code, line_of_entry(code, entry)).events[{Kind::Deoptimized, text}]++;
}

void Notes::note_refusal(const Code& code, std::string_view why, uint64_t turns) {
  std::string text = fmt::format("{} {}", name_of(code), why);
  line_at(code, line_of_entry(code, 0)).events[{Kind::NotCompiled, text}] += turns;
}

const char* Notes::label_of(Kind kind) {
  switch (kind) {
    case Kind::Deoptimized: return "deoptimized";
    case Kind::Generic: return "stayed generic";
    case Kind::NotCompiled: return "not optimized";
  }
}

Notes::Paragraph Notes::describe(const Line& line) {
  auto events = line.events;
  for (const auto& [key, site] : line.sites) {
    if (site.count > 0) events[{Kind::Generic, site.reason()}] += site.count;
  }
  Paragraph paragraph;
  for (const auto& [event, count] : events) {
    const auto& [kind, reason] = event;
    paragraph.cost += kind == Kind::Deoptimized ? count * kCostOfDeoptimizing : count;
    const char* unit = kind == Kind::NotCompiled ? "calls and loop turns" : "times";
    paragraph.text += fmt::format("    {}, {}: {}\n", label_of(kind),
                                  count == 1 ? "once" : fmt::format("{} {}", with_commas(count), unit), reason);
  }
  return paragraph;
}

std::string Notes::report() const {
  std::multimap<uint64_t, std::string, std::greater<>> by_cost;
  for (const auto& [place, line] : lines_) {
    auto [cost, text] = describe(line);
    if (cost > 0)
      by_cost.emplace(cost, fmt::format("{}:{}: {}\n{}", printable(place.first), place.second, line.text, text));
  }
  std::string text;
  for (size_t listed = 0; const auto& [cost, paragraph] : by_cost) {
    if (listed == kMaxLinesReported)
      return text + fmt::format("{} cooler lines are left out.\n", by_cost.size() - listed);
    text += paragraph;
    listed++;
  }
  return text;
}

}  // namespace weft::jit
