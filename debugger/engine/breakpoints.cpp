#include "debugger/engine/breakpoints.h"

#include <algorithm>
#include <charconv>

#include "vm/bytecode/source_map.h"
#include "vm/stack/inspection/summaries.h"
#include "vm/stack/runtime.h"
#include "vm/stack/script_frame.h"

namespace weft::debugger {
namespace {

// Whether the count meets a hit condition such as "3", ">= 3" or "% 3". Nothing if the text is no such condition.
std::optional<bool> meets(uint64_t hits, std::string text) {
  std::erase(text, ' ');
  if (text.empty()) return true;
  std::string_view relation = std::string_view(text).substr(0, text.find_first_of("0123456789"));
  uint64_t number = 0;
  auto [end, error] = std::from_chars(text.data() + relation.size(), text.data() + text.size(), number);
  if (error != std::errc() || *end != '\0') return std::nullopt;
  if (relation.empty() || relation == "=" || relation == "==") return hits == number;
  if (relation == ">" || relation == ">=") return hits > number || (hits == number && relation == ">=");
  if (relation == "<" || relation == "<=") return hits < number || (hits == number && relation == "<=");
  if (relation == "%" && number > 0) return hits % number == 0;
  return std::nullopt;
}

bool has_valid_hit_condition(const BreakpointRequest& request) { return meets(0, request.hit_condition).has_value(); }

// "deposit", "Account.deposit" and "Account:deposit" all name the same method. So do "Account::deposit", and that with
// its parameters, as a compiler of C++ writes it.
bool is_named(const Code& code, std::string wanted) {
  std::string name = code.description.name;
  for (std::string* each : {&name, &wanted}) std::ranges::replace(*each, ':', '.');
  auto matches = [&](std::string_view text) { return text == wanted || text.ends_with('.' + wanted); };
  size_t parameters = name.find('(', 1);
  bool has_parameters = parameters != name.npos && name[parameters - 1] != ' ';
  return !wanted.empty() && (matches(name) || (has_parameters && matches(name.substr(0, parameters))));
}

bool awaits_function(const Breakpoint& breakpoint) {
  return breakpoint.source.is_empty() && breakpoint.bound_line == 0 && has_valid_hit_condition(breakpoint.request);
}

// The position of the brace that closes the one at the start of the message, or npos.
size_t closing_brace(std::string_view message) {
  int depth = 0;
  for (size_t i = 0; i < message.size(); i++) {
    if (message[i] == '{') depth++;
    if (message[i] == '}' && --depth == 0) return i;
  }
  return message.npos;
}

}  // namespace

const Expression& Breakpoints::Site::compiled(Thread& thread, FrameHandle frame, const Language& language,
                                              const std::string& text, Inspector::Use use) {
  return expressions.try_emplace({use, text}, thread, frame, language, text, use).first->second;
}

std::vector<const Breakpoint*> Breakpoints::replace(Thread* thread, const SourceKey& source,
                                                    std::span<const NumberedRequest> requests) {
  std::list<Breakpoint> earlier;
  for (auto each = all_.begin(); each != all_.end();) {
    auto current = each++;
    if (current->source == source) earlier.splice(earlier.end(), all_, current);
  }
  std::vector<const Breakpoint*> result;
  for (const auto& [id, request] : requests) {
    if (auto same = std::ranges::find(earlier, id, &Breakpoint::id); same != earlier.end()) {
      all_.splice(all_.end(), earlier, same);
    } else {
      all_.push_back(
          {id, source, request, 0, source.is_empty() ? "no function has that name yet" : "the file is not loaded yet"});
      if (!has_valid_hit_condition(request))
        all_.back().problem = "a hit condition is a number, alone or after ==, >, >=, <, <= or %";
      if (thread != nullptr) bind(*thread, all_.back(), nullptr);
    }
    result.push_back(&all_.back());
  }
  for (const Breakpoint& breakpoint : earlier) remove_sites(breakpoint);
  return result;
}

void Breakpoints::clear() {
  sites_.clear();
  all_.clear();
  changed.clear();
}

void Breakpoints::bind(Thread& thread, Breakpoint& breakpoint, const Source* only) {
  if (!has_valid_hit_condition(breakpoint.request)) return;
  std::map<const Source*, std::vector<Code*>> by_source;
  for (Code* code = thread.runtime->first_code; code != nullptr; code = code->next) {
    if (only == nullptr || code->description.source.get() == only)
      by_source[code->description.source.get()].push_back(code);
  }
  for (const auto& [source, codes] : by_source) {
    if (breakpoint.source.is_empty()) {
      for (Code* code : codes)
        if (is_named(*code, breakpoint.request.function)) bind_function(thread, breakpoint, *code);
    } else if (SourceRef part = sources_.find_part(codes[0]->description.source, breakpoint.source)) {
      breakpoint.problem = "no code that can still run is on that line or after it";
      int line = breakpoint.request.line;
      for (const Place& place : part.get() == source ? places_for_line(thread, codes, line)
                                                     : places_for_original_line(thread, codes, *part, line))
        add_site(breakpoint, place);
    }
  }
  if (awaits_function(breakpoint)) bind_path(thread, breakpoint, Surroundings::Effort::SearchHeap);
}

void Breakpoints::bind_path(Thread& thread, Breakpoint& breakpoint, Surroundings::Effort effort) {
  constexpr size_t kMaxFrames = 4;
  std::vector<FrameHandle> frames;
  for (StackWalker walker(thread); !walker.done() && frames.size() < kMaxFrames; walker.advance())
    if (walker.frame().code() != nullptr) frames.push_back({&thread, walker.frame().address()});
  if (frames.empty()) frames.emplace_back();
  for (const FrameHandle& frame : frames) {
    Value value = follow_path(thread, frame, breakpoint.request.function, effort);
    const Executable* executable =
        value.is_function() || value.is_callable_instance() ? Function::of(value)->executable : nullptr;
    if (executable != nullptr && executable->is_script())
      return bind_function(thread, breakpoint, code_of(*Function::of(value)));
  }
}

void Breakpoints::bind_function(Thread& thread, Breakpoint& breakpoint, Code& code) {
  Code* compiled = code.is_lazy ? inspector_of(code).compile_lazy(thread, code).value() : &code;
  if (compiled == nullptr || compiled->description.statements.empty()) return;
  const StatementStart& first = compiled->description.statements.front();
  add_site(breakpoint, {compiled, first.instruction, first.line});
}

void Breakpoints::add_site(Breakpoint& breakpoint, const Place& place) {
  breakpoint.bound_line = place.line;
  auto [begin, end] = sites_.equal_range({place.code, place.instruction});
  if (std::any_of(begin, end, [&](const auto& entry) { return entry.second.breakpoint == &breakpoint; })) return;
  sites_.emplace(std::pair(place.code, place.instruction), Site{&breakpoint, {}});
  changed.insert(place.code);
}

void Breakpoints::remove_sites(const Breakpoint& breakpoint) {
  std::erase_if(sites_, [&](const auto& entry) {
    if (entry.second.breakpoint == &breakpoint) changed.insert(entry.first.first);
    return entry.second.breakpoint == &breakpoint;
  });
}

bool Breakpoints::may_concern(const Code& code) const {
  return std::ranges::any_of(all_, [&](const Breakpoint& breakpoint) {
    return breakpoint.source.is_empty() ? awaits_function(breakpoint) || is_named(code, breakpoint.request.function)
                                        : sources_.find_part(code.description.source, breakpoint.source) != nullptr;
  });
}

std::vector<const Breakpoint*> Breakpoints::bind_in(Thread& thread, Code& code) {
  const SourceRef& source = code.description.source;
  (void)SourceMap::of(*source);  // A text that is no file counts as one if it has a map.
  bool is_new_file = sources_.is_new(source);
  std::vector<const Breakpoint*> news;
  for (Breakpoint& breakpoint : all_) {
    std::pair before(breakpoint.bound_line, breakpoint.problem);
    if (breakpoint.source.is_empty() && has_valid_hit_condition(breakpoint.request) &&
        is_named(code, breakpoint.request.function))
      bind_function(thread, breakpoint, code);
    if (awaits_function(breakpoint)) bind_path(thread, breakpoint, Surroundings::Effort::Cheap);
    if (is_new_file && !breakpoint.source.is_empty() && sources_.find_part(source, breakpoint.source))
      bind(thread, breakpoint, source.get());
    if (before != std::pair(breakpoint.bound_line, breakpoint.problem)) news.push_back(&breakpoint);
  }
  return news;
}

std::string Breakpoints::format_log(Thread& thread, FrameHandle frame, const Language& language, Site& site) {
  std::string text;
  for (std::string_view rest = site.breakpoint->request.log_message; !rest.empty();) {
    size_t close = rest.starts_with('{') ? closing_brace(rest) : rest.npos;
    if (close == rest.npos) {
      text += rest[0];
      rest.remove_prefix(1);
      continue;
    }
    auto results = site.compiled(thread, frame, language, std::string(rest.substr(1, close - 1)), Inspector::Use::Value)
                       .run(thread, frame);
    if (const auto& refusal = results.refusal()) text += '<' + refusal->reason + '>';
    if (!results.value().empty()) text += inspection::to_text(thread, results.value()[0], language);
    rest.remove_prefix(close + 1);
  }
  return text + '\n';
}

Breakpoints::Verdict Breakpoints::check(Thread& thread, FrameHandle frame, Code& code, uint32_t index) {
  Verdict verdict;
  const Language& language = *code.description.language;
  for (auto [entry, end] = sites_.equal_range({&code, index}); entry != end; ++entry) {
    Site& site = entry->second;
    Breakpoint& breakpoint = *site.breakpoint;
    const BreakpointRequest& request = breakpoint.request;
    if (!request.condition.empty()) {
      if (site.expressions.empty()) changed.insert(&code);
      auto results =
          site.compiled(thread, frame, language, request.condition, Inspector::Use::Condition).run(thread, frame);
      if (const auto& refusal = results.refusal()) {
        verdict.error = "the condition '" + request.condition + "' failed: " + refusal->reason;
        verdict.stopping.push_back(breakpoint.id);
        continue;
      }
      if (results.value().empty() || results.value()[0].tag() != Tag::True) continue;
    }
    if (!meets(++breakpoint.hits, request.hit_condition).value_or(true)) continue;
    request.log_message.empty() ? verdict.stopping.push_back(breakpoint.id)
                                : void(verdict.log += format_log(thread, frame, language, site));
  }
  return verdict;
}

// A trap can have a condition only if it serves one breakpoint, and nothing else.
void Breakpoints::add_traps(Code& code, Traps& traps) const {
  for (auto entry = sites_.lower_bound({&code, 0}); entry != sites_.end() && entry->first.first == &code; ++entry) {
    uint32_t index = entry->first.second;
    const Site& site = entry->second;
    auto compiled = site.expressions.find({Inspector::Use::Condition, site.breakpoint->request.condition});
    bool is_alone = !traps.is_set[index] && sites_.count(entry->first) == 1;
    traps.is_set[index] = true;
    if (!is_alone || compiled == site.expressions.end()) continue;
    if (std::optional<TrapCondition> condition = compiled->second.as_trap_condition())
      traps.conditions.emplace(index, *condition);
  }
}

void Breakpoints::visit_roots(gc::RootVisitor& visitor) const {
  for (const auto& [place, site] : sites_) visitor.root(place.first->owner);
  for (const Code* code : changed) visitor.root(code->owner);
}

}  // namespace weft::debugger
