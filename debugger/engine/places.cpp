#include "debugger/engine/places.h"

#include <algorithm>
#include <map>
#include <set>

#include "vm/bytecode/liveness.h"
#include "vm/stack/inspection/inspector.h"
#include "vm/stack/inspection/places.h"

namespace weft::debugger {
namespace {

std::vector<Code*> compiled_around(Thread& thread, std::vector<Code*>& codes, int line) {
  std::set<Code*> seen;
  std::vector<Code*> around;
  for (size_t i = 0; i < codes.size(); i++) {
    Code& code = *codes[i];
    if (!inspector_of(code).may_have_line(code, line) || !seen.insert(&code).second) continue;
    if (code.is_lazy && inspector_of(code).compile_lazy(thread, code).threw()) continue;
    if (!code.is_lazy && !code.description.statements.empty()) around.push_back(&code);
    std::ranges::copy(code.description.children, std::back_inserter(codes));
  }
  return around;
}

const StatementStart* statement_around(const Code& code, uint32_t instruction) {
  const std::vector<StatementStart>& statements = code.description.statements;
  auto next = std::ranges::upper_bound(statements, instruction, {}, &StatementStart::instruction);
  return next == statements.begin() ? nullptr : &next[-1];
}

// Whoever points at a function's first line means its body, and not the making of its closure.
bool only_defines_function(const Code& code, const StatementStart& statement) {
  bool defines = false;
  const StatementStart* own = statement_around(code, statement.instruction);
  for (uint32_t i = statement.instruction; i < code.instruction_count && statement_around(code, i) == own; i++) {
    Instruction instruction = code.at(i);
    if (info(instruction.opcode).feedback == FeedbackKind::Call) return false;
    if (info(instruction.opcode).x == Operand::Child)
      defines |= code.description.children[instruction.x]->description.first_line == statement.line;
  }
  return defines;
}

struct LineStart {
  StatementStart statement;
  const Source* source;  // That its line is in.
};

std::vector<LineStart> starts_of_lines(const Code& code, bool in_originals) {
  std::set<uint32_t> loop_heads;
  for (uint32_t i = 0; i < code.instruction_count; i++) {
    Instruction instruction = code.at(i);
    if (jumps(instruction.opcode) && instruction.x <= 0) loop_heads.insert(i + instruction.x);
  }
  in_originals = in_originals && inspection::useful_map_of(*code.description.source) != nullptr;
  std::vector<LineStart> starts;
  std::optional<LineStart> previous;
  for (const StatementStart& statement : code.description.statements) {
    LineStart start{statement, code.description.source.get()};
    if (in_originals) {
      std::optional<SourcePlace> origin = inspection::origin_of(inspection::generated_place_of(code, statement));
      if (!origin) continue;
      start.statement.line = origin->line;
      start.source = origin->source.get();
    }
    if (!previous || previous->statement.line != start.statement.line || previous->source != start.source ||
        loop_heads.upper_bound(previous->statement.instruction) != loop_heads.upper_bound(statement.instruction))
      starts.push_back(start);
    previous = start;
  }
  return starts;
}

void add_places_on_line(Code& code, const Source& source, int line, std::vector<Place>& places) {
  std::vector<StatementStart> starts;
  for (const LineStart& start : starts_of_lines(code, &source != code.description.source.get()))
    if (start.source == &source) starts.push_back(start.statement);
  for (auto start = starts.begin(); start != starts.end(); ++start) {
    bool has_body_on_line =
        start->kind == StatementStart::kLoopHeader && start + 1 != starts.end() && start[1].line == line;
    if (start->line == line && !has_body_on_line &&
        !only_defines_function(code, *statement_around(code, start->instruction)))
      places.push_back({&code, start->instruction, line});
  }
}

// A generator may have folded the line's statement into an expression, as `a && b()` for `if (a) b()`.
void add_place_inside_statement(Code& code, const Source& original, int line, std::vector<Place>& places) {
  auto is_on_line = [&](const SourcePlace& generated) {
    std::optional<SourcePlace> origin = inspection::origin_of(generated);
    return origin && origin->source.get() == &original && origin->line == line;
  };
  auto begins_there = [&](const Code* child) {
    return child->description.name != Capture::kKeeperName &&
           is_on_line(inspection::generated_place_of_definition(*child));
  };
  if (std::ranges::any_of(code.description.children, begins_there)) return;
  for (uint32_t i = code.description.statements.front().instruction; i < code.instruction_count; i++) {
    if (info(code.at(i).opcode).feedback == FeedbackKind::None || code.at(i).opcode == Opcode::Count) continue;
    if (is_on_line(inspection::generated_place_of(code, i))) return places.push_back({&code, i, line});
  }
}

std::optional<int> next_line_with_code(const Code& code, int line) {
  std::optional<int> next;
  auto consider = [&](int other) {
    if (other > line && (!next || other < *next)) next = other;
  };
  for (const StatementStart& statement : code.description.statements) consider(statement.line);
  for (const Code* child : code.description.children) consider(child->description.first_line);
  return next;
}

}  // namespace

std::vector<StatementStart> line_starts(const Code& code) {
  std::vector<StatementStart> starts;
  for (const auto& [statement, source] : starts_of_lines(code, true)) starts.push_back(statement);
  return starts;
}

const StatementStart* statement_at(const Code& code, uint32_t instruction) {
  const StatementStart* statement = statement_around(code, instruction);
  return statement != nullptr && statement->instruction == instruction ? statement : nullptr;
}

std::vector<Place> places_for_line(Thread& thread, std::vector<Code*> codes, int line) {
  for (std::optional<int> wanted = line; wanted;) {
    std::vector<Code*> around = compiled_around(thread, codes, *wanted);
    std::vector<Place> places;
    for (Code* code : around) add_places_on_line(*code, *code->description.source, *wanted, places);
    if (!places.empty() || around.empty()) return places;

    Code& innermost = **std::ranges::max_element(around, {}, [](const Code* code) {
      return std::pair(code->description.first_line, -code->description.last_line);
    });
    for (uint32_t i = 0; i < innermost.instruction_count; i++) {
      const StatementStart* statement = innermost.lines[i] == *wanted ? statement_around(innermost, i) : nullptr;
      if (statement != nullptr) return {{&innermost, statement->instruction, statement->line}};
    }
    wanted = next_line_with_code(innermost, *wanted);
  }
  return {};
}

std::vector<Place> places_for_original_line(Thread& thread, std::vector<Code*> codes, const Source& original,
                                            int line) {
  const SourceMap& map = *SourceMap::of(*codes.at(0)->description.source);
  std::map<int, std::set<int>> generated_lines;  // By the original's.
  for (const SourceMap::Segment& segment : map.segments) {
    if (segment.original >= 0 && map.originals[segment.original].get() == &original && segment.original_line >= line)
      generated_lines[segment.original_line].insert(segment.line);
  }
  std::vector<Place> places;
  for (auto next = generated_lines.begin(); next != generated_lines.end() && places.empty(); ++next) {
    std::set<Code*> around;
    for (int generated : next->second) {
      std::vector<Code*> known = codes;
      std::ranges::copy(compiled_around(thread, known, generated), std::inserter(around, around.end()));
    }
    for (Code* code : around) add_places_on_line(*code, original, next->first, places);
    if (!places.empty()) break;
    for (Code* code : around) add_place_inside_statement(*code, original, next->first, places);
  }
  return places;
}

}  // namespace weft::debugger
