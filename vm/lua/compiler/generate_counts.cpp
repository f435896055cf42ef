// The sites that coverage counts: see vm/bytecode/counting.h. In a text that is not covered, none of this emits.
#include "vm/lua/compiler/generator.h"

namespace weft::lua {

CountedSite Generator::site_at(CountedSite::Kind kind, int line) {
  return {line, 0, kind, function_offset_, site_count_++};
}

void Generator::count(CountedSite site, uint32_t way) {
  site.way = way;
  if (!is_counted() || !builder_.add_site(site)) return;
  uint32_t index = builder_.emit({.opcode = Opcode::Count}, previous_line());
  share_next_line(lineless_.value_or(index));
}

void Generator::begin_counted_statement(int line, StatementStart::Kind kind) {
  builder_.begin_statement(line, kind);
  count(site_at(CountedSite::kStatement, line));
}

// Like `branch`, for an operand of `and` or `or` that is not the last. Its first way goes on to the next operand.
void Generator::branch_on_operand(const Expression& operand, bool when, JumpList& target,
                                  std::optional<Register> carry) {
  if (!is_counted()) return branch(operand, when, target, carry);
  CountedSite choice = site_at(CountedSite::kWay, operand.use.line);
  JumpList decided, goes_on;
  branch(operand, when, decided, carry);
  emit_jump(goes_on, previous_line());
  bind(decided);
  count(choice, 1);
  emit_jump(target, previous_line());
  bind(goes_on);
  count(choice, 0);
}

}  // namespace weft::lua
