// What a debugger asks of optimized code.
//
// A trap is an exit to the interpreter, which calls the debugger. If it has a condition, that is inlined in front of
// the exit. The condition gets no frame of its own. Wherever it would need one, it takes the same exit, and the
// debugger then evaluates it.
#include "jit/graph/builder.h"
#include "jit/graph/front_end.h"
#include "vm/bytecode/traps.h"

namespace weft::jit {

// A debugger may restart a frame with the arguments that it was given. Naming them in each frame state keeps them.
void Builder::save_arguments() {
  if (assembler.runtime.debug_probe == nullptr) return;
  for (uint32_t reg = 0; reg < code_.description.parameter_count; reg++) saved_arguments_.push_back(get(reg));
}

Node* Builder::box_at(const VariableHome& home) {
  switch (home.kind) {
    case VariableHome::kRegister: return assembler.emit(Op::NewBox, {get(home.index)});
    case VariableHome::kBoxInRegister: return assembler.cast(get(home.index), type::kBox);
    case VariableHome::kCapture: return captured_box(home.index);
    case VariableHome::kFixedBox: break;
  }
  return assembler.constant(home.box);
}

void Builder::build_trap() {
  auto found = code_.traps->conditions.find(index_);
  if (found == code_.traps->conditions.end() || front_end_.has_static_types()) return exit(ExitReason::kPlanned);
  const TrapCondition& condition = found->second;
  std::vector<Node*> boxes;
  for (const VariableHome& home : condition.captures) boxes.push_back(box_at(home));

  ResultSink sink{slot_of(code_.description.frame_size), 1};
  Placement placement{.code = condition.code,
                      .function = assembler.nil(),
                      .arguments = sink.slot + kHeaderSlots,
                      .caller = checkpoint(),
                      .sink = &sink,
                      .inliner = this,
                      .caller_origin = assembler.origin,
                      .boxes = &boxes};
  Builder(assembler, placement).build_inlined({});
  Node* is_met = join(sink).fixed[0];
  assembler.origin = placement.caller_origin;
  assembler.checkpoint = placement.caller;
  assembler.emit({.op = Op::Guard,
                  .inputs = {assembler.has_type(is_met, type::kFalse)},
                  .state = checkpoint(),
                  .reason = {ExitReason::kPlanned}});
}

}  // namespace weft::jit
