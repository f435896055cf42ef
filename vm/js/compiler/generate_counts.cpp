// The sites that coverage counts: see vm/bytecode/counting.h. In a text that is not covered, none of this emits.
#include "vm/js/compiler/generator.h"

namespace weft::js::compiler {

CountedSite Generator::site_at(CountedSite::Kind kind, uint32_t position) {
  if (!is_counted()) return {};
  auto [line, column] = compilation_.unit->position_of(position);
  return {line, column, kind, function_.header.begin, site_count_++};
}

void Generator::count(CountedSite site, uint32_t way) {
  if (!is_counted()) return;
  site.way = way;
  if (builder_.add_site(site)) emit(Opcode::Count);
}

// Counts the entry to a function, if the source has it as one.
void Generator::count_entry() {
  const FunctionHeader& header = function_.header;
  bool is_whole_text = compilation_.unit->body_parameters && header.form == Form::Plain && header.parameters_begin == 0;
  if (is_whole_text || header.is_program() || body_.is_default_constructor) return;
  if (is_one_of(header.form, Form::Initializer, Form::StaticBlock)) return;
  // A constructor's header begins with its class.
  count(site_at(CountedSite::kFunction, header.is_class_constructor() ? header.parameters_begin : header.begin));
}

void Generator::begin_counted_statement(StatementStart::Kind kind) {
  begin_statement(kind);
  count(site_at(CountedSite::kStatement, position_));
}

// Counts the jumps that have been made to `label` so far, by routing them through a counter emitted here. They must all
// come from `choice`, and no code may fall through to this point.
void Generator::count_jumps_to(Label& label, const CountedSite& choice, uint32_t way) {
  if (!is_counted()) return;
  bind(label);
  count(choice, way);
  jump(Opcode::Jump, label);
}

}  // namespace weft::js::compiler
