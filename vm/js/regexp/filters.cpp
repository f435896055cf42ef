// Finds for each instruction what the next code unit can be if a match is to go on from there: a backward data flow.
#include <bit>
#include <map>

#include "vm/js/regexp/program.h"

namespace weft::js::regexp {

Filter Filter::everything() {
  Filter filter;
  filter.words_.fill(~uint64_t{0});
  return filter;
}

Filter Filter::of(const CharacterSet& set) {
  Filter filter;
  for (auto [first, last] : set.ranges()) {
    for (uint32_t entry = entry_for(first); entry <= entry_for(last); ++entry) filter.add(entry);
    if (last >= kWide) break;
  }
  return filter;
}

std::optional<uint32_t> Filter::only_entry() const {
  int count = 0;
  uint32_t entry = 0;
  for (size_t index = 0; index < words_.size(); ++index) {
    count += std::popcount(words_[index]);
    if (words_[index]) entry = index * 64 + std::countr_zero(words_[index]);
  }
  return count == 1 ? std::optional(entry) : std::nullopt;
}

Filter Filter::operator|(Filter other) const {
  for (size_t index = 0; index < words_.size(); ++index) other.words_[index] |= words_[index];
  return other;
}

Filter Filter::operator&(Filter other) const {
  for (size_t index = 0; index < words_.size(); ++index) other.words_[index] &= words_[index];
  return other;
}

namespace {

Filter allowed_by(Assertion assertion) {
  if (assertion != Assertion::InputEnd && assertion != Assertion::LineEnd) return Filter::everything();
  Filter filter = assertion == Assertion::LineEnd ? Filter::of(CharacterSet::line_terminators()) : Filter();
  filter.add(Filter::kEnd);
  return filter;
}

Filter transfer(const Program& program, const std::vector<Filter>& before, size_t at) {
  const Instruction& instruction = program.code[at];
  auto set = [&] { return program.sets[instruction.operand].filter; };
  switch (instruction.op) {
    case Op::Unit: {
      Filter filter;
      filter.add(Filter::entry_for(instruction.operand));
      return filter;
    }
    case Op::Set: return set();
    case Op::Span:
    case Op::PossessiveSpan:
    case Op::LazySpan: return instruction.min > 0 ? set() : set() | before[at + 2];
    case Op::Fork: return before[at + 1] | before[instruction.target];
    case Op::CountedLoop: return before[at + 1] | before[at + 2] | before[instruction.target];
    case Op::Jump:
    case Op::BeginNegativeLook: return before[instruction.target];
    case Op::BeginLook:
      return instruction.backward ? before[instruction.target] : before[instruction.target] & before[at + 1];
    case Op::Assert: return before[at + 1] & allowed_by(Assertion(instruction.operand));
    case Op::Mark:
    case Op::Clear:
    case Op::ResetCount:
    case Op::Increment:
    case Op::CheckProgress: return before[at + 1];
    default: return Filter::everything();
  }
}

std::vector<Filter> solve(const Program& program) {
  std::vector<Filter> before(program.code.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t at = before.size(); at-- > 0;) {
      Filter filter = transfer(program, before, at);
      changed |= filter != before[at];
      before[at] = filter;
    }
  }
  return before;
}

// If a pattern opens with an unbounded span and fails, it has already tried every end that a later start within the
// same span could try. So those starts can be skipped, unless a back reference could tell them apart.
std::optional<int32_t> find_leading_set(const Program& program) {
  if (std::ranges::count(program.code, Op::BackReference, &Instruction::op) > 0) return std::nullopt;
  const Instruction* first = program.code.data();
  while (first->op == Op::Mark && first->operand < int32_t(2 * program.group_count)) ++first;
  bool is_span = first->op == Op::Span || first->op == Op::PossessiveSpan;
  return is_span && first->max == kUnbounded ? std::optional(first->operand) : std::nullopt;
}

// The units with which every match begins.
std::u16string find_prefix(const Program& program) {
  std::u16string prefix;
  for (const Instruction& instruction : program.code) {
    if (instruction.op == Op::Unit) {
      prefix += char16_t(instruction.operand);
    } else if (instruction.op != Op::Mark && instruction.op != Op::Assert) {
      break;
    }
  }
  std::optional<uint32_t> only = program.start_filter.only_entry();
  if (prefix.empty() && only && *only < Filter::kWide) prefix += char16_t(*only);
  return prefix;
}

}  // namespace

void add_filters(Program& program) {
  std::vector<Filter> before = solve(program);
  std::map<Filter, uint32_t> indices;
  auto filter_at = [&](size_t at) {
    auto [entry, is_new] = indices.try_emplace(before[at], program.filters.size());
    if (is_new) program.filters.push_back(before[at]);
    return entry->second;
  };

  for (size_t at = 0; at < program.code.size(); ++at) {
    Instruction& instruction = program.code[at];
    if (instruction.op == Op::Fork || instruction.op == Op::GiveBack) instruction.filter = filter_at(at + 1);
    if (instruction.op == Op::Fork) instruction.target_filter = filter_at(instruction.target);
    if (instruction.op == Op::LazySpan) instruction.filter = filter_at(at + 2);
    if (instruction.op == Op::Span) {
      bool is_disjoint = (program.sets[instruction.operand].filter & before[at + 2]) == Filter();
      if (is_disjoint || instruction.min == instruction.max) instruction.op = Op::PossessiveSpan;
    }
  }

  program.leading_set = find_leading_set(program);
  program.start_filter = before[0];
  program.prefix = find_prefix(program);
}

}  // namespace weft::js::regexp
