#include "jit/explain/notes.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "vm/bytecode/source_text.h"
#include "vm/stack/inspection/inspector.h"
#include "vm/stack/inspection/original_name.h"
#include "vm/stack/inspection/places.h"
#include "vm/stack/slowdown.h"
#include "vm/stack/walker.h"

namespace weft::jit {
namespace {

using inspection::generated_place_of;
using inspection::generated_place_of_definition;

std::string name_of(const Code& code) {
  if (!code.description.name.empty()) return '`' + printable(inspection::original_name_of(code)) + '`';
  return code.description.first_line == 0 ? "the main chunk" : "this function";
}

// Nothing for code that is not the user's to change.
std::optional<SourcePlace> place_to_report(const Code& code, const SourcePlace& generated) {
  if (inspector_of(code).is_hosts_own(code)) return std::nullopt;
  return inspection::original_or_same(generated);
}

std::optional<SourcePlace> place_of_running_script(Thread& thread) {
  for (StackWalker walker(thread); !walker.done(); walker.advance()) {
    const Code* code = walker.frame().code();
    if (code == nullptr) continue;
    if (auto place = place_to_report(*code, generated_place_of(*code, walker.frame().instruction().value_or(0))))
      return place;
  }
  return std::nullopt;
}

// Only a sampler could time a function in the lower tiers. This assumes that a call runs half of its instructions, and
// that loops are short.
double guess_milliseconds(const Code& code, uint64_t turns) {
  constexpr double kMillisecondsPerInstruction = 1e-6, kInstructionsPerIteration = 20;
  auto calls = static_cast<double>(std::min<uint64_t>(code.entries, turns));
  double iterations = static_cast<double>(turns) - calls;
  return (calls * code.instruction_count / 2 + iterations * kInstructionsPerIteration) * kMillisecondsPerInstruction;
}

}  // namespace

const Helper& Notes::before_generic() {
  constexpr auto kFunction = +[](GenericSite* site, Value first, Value second) { site->observe(first, second); };
  static const Helper kHelper("before_generic", kFunction, Helper::writing({&family::kHelpersOwn}));
  return kHelper;
}

const Helper& Notes::after_generic() {
  constexpr auto kFunction = +[](GenericSite* site) { site->timer.stop(); };
  static const Helper kHelper("after_generic", kFunction, Helper::writing({&family::kHelpersOwn}));
  return kHelper;
}

GenericSite& Notes::generic_site(Code& code, uint32_t index) {
  SourcePlace definition = generated_place_of_definition(code);
  std::pair key{Spot{definition.source->display_name, definition.line, definition.column}, index};
  auto entry = sites_.find(key);
  if (entry == sites_.end())
    entry = sites_.emplace(key, Site{place_to_report(code, generated_place_of(code, index)), {code, index}}).first;
  return entry->second.seen;
}

Finding* Notes::finding_at(const Code& code, const SourcePlace& generated, Finding::Kind kind, Reason reason) {
  std::optional<SourcePlace> place = place_to_report(code, generated);
  if (!place) return nullptr;
  std::tuple key{place->source->display_name, place->line, kind, reason};
  return &events_.try_emplace(std::move(key), Finding{*place, kind, std::move(reason)}).first->second;
}

void Notes::note_exit(Thread& thread, const ExitReason& reason, double milliseconds) {
  StackWalker walker(thread);
  Frame& frame = walker.frame();
  if (frame.code() == nullptr) return;  // It is a built-in's twin.
  Code& code = *frame.code();
  uint32_t index = frame.instruction().value_or(0);
  Operands operands = operands_of(code, code.at(index));
  auto read = [&](std::optional<uint32_t> reg) { return reg ? frame.read(*reg) : Value::absent(); };
  Value first = operands.capture ? frame.function().captures()[*operands.capture]->get() : read(operands.first);
  Reason why = reason.kind == ExitReason::kGuess && reason.code == nullptr
                   ? Reason{"a variable of this loop changed its type, or its counter may run past an array",
                            "start each variable with the type that it will keep, and stay within the array"}
                   : reason_for_exit(code, index, reason.kind, first, read(operands.second));
  if (Finding* finding =
          finding_at(code, generated_place_of(code, index), Finding::Kind::Deoptimized, std::move(why))) {
    finding->count++;
    finding->milliseconds += milliseconds;
  }
}

void Notes::note_invalidation(const Code& code, uint32_t entry, double milliseconds) {
  Reason why{name_of(code) + " took a global, a method or a captured variable for constant, and it changed",
             "set those before the work begins, and keep what changes in a field of an object"};
  SourcePlace place = entry != 0 ? generated_place_of(code, entry) : generated_place_of_definition(code);
  if (Finding* finding = finding_at(code, place, Finding::Kind::Deoptimized, std::move(why))) {
    finding->count++;
    finding->milliseconds += milliseconds;
  }
}

void Notes::note_refusal(const Code& code, std::string_view why, std::string_view advice, uint64_t turns) {
  Reason reason{fmt::format("{} {}", name_of(code), why), std::string(advice)};
  if (Finding* finding =
          finding_at(code, generated_place_of_definition(code), Finding::Kind::NotCompiled, std::move(reason))) {
    finding->count += turns;
    finding->milliseconds = guess_milliseconds(code, finding->count);
  }
}

void Notes::note_slowdown(Thread& thread, const Slowdown& slowdown, bool is_certain) {
  Suspect& suspect = slowdowns_[&slowdown];
  if (suspect.is_certain) return;
  if (!is_certain || !suspect.place) suspect.place = place_of_running_script(thread);
  suspect.is_certain = is_certain && suspect.place;
}

Explanation Notes::report() const {
  std::vector<Finding> findings;
  for (const auto& [slowdown, suspect] : slowdowns_) {
    if (suspect.is_certain && suspect.place)
      findings.push_back(
          {*suspect.place, Finding::Kind::Slowdown, {std::string(slowdown->cause), std::string(slowdown->advice)}});
  }
  for (const auto& [key, finding] : events_) findings.push_back(finding);
  for (const auto& [key, site] : sites_) {
    if (site.place && site.seen.count > 0)
      findings.push_back(
          {*site.place, Finding::Kind::Generic, site.seen.reason(), site.seen.count, site.seen.timer.milliseconds()});
  }
  return explain(std::move(findings), 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

}  // namespace weft::jit
