#include "debugger/engine/places.h"

#include <algorithm>
#include <set>

#include "vm/bytecode/liveness.h"
#include "vm/stack/inspection/inspector.h"

namespace weft::debugger {
namespace {

// The top level of a file may have no range of its own.
bool spans(const Code& code, int line) {
  const CodeDescription& description = code.description;
  return description.first_line == 0 || (description.first_line <= line && line <= description.last_line);
}

std::vector<Code*> compiled_around(Thread& thread, std::vector<Code*>& codes, int line) {
  std::set<Code*> seen;
  std::vector<Code*> around;
  for (size_t i = 0; i < codes.size(); i++) {
    Code& code = *codes[i];
    if (!spans(code, line) || !seen.insert(&code).second) continue;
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

void add_places_on_line(Code& code, int line, std::vector<Place>& places) {
  std::vector<StatementStart> starts = line_starts(code);
  for (auto start = starts.begin(); start != starts.end(); ++start) {
    bool has_body_on_line =
        start->kind == StatementStart::kLoopHeader && start + 1 != starts.end() && start[1].line == line;
    if (start->line == line && !has_body_on_line && !only_defines_function(code, *start))
      places.push_back({&code, start->instruction, line});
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
  std::set<uint32_t> loop_heads;
  for (uint32_t i = 0; i < code.instruction_count; i++) {
    Instruction instruction = code.at(i);
    if (jumps(instruction.opcode) && instruction.x <= 0) loop_heads.insert(i + instruction.x);
  }
  std::vector<StatementStart> starts;
  const StatementStart* previous = nullptr;
  for (const StatementStart& statement : code.description.statements) {
    if (previous == nullptr || previous->line != statement.line ||
        loop_heads.upper_bound(previous->instruction) != loop_heads.upper_bound(statement.instruction))
      starts.push_back(statement);
    previous = &statement;
  }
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
    for (Code* code : around) add_places_on_line(*code, *wanted, places);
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

}  // namespace weft::debugger
