// What a debugger asks of optimized code.
//
// A trap is an exit to the interpreter, which calls the debugger. If it has a condition, that is inlined in front of
// the exit. The condition gets no frame: wherever it would need one, it takes the same exit, and the debugger evaluates
// it.
#include "jit/graph/builder.h"
#include "vm/bytecode/traps.h"

namespace weft::jit {

// They cost no instruction: they are only named in frame states.
void Builder::save_arguments() {
  if (as.runtime.debug_probe == nullptr) return;
  for (uint32_t reg = 0; reg < code_.description.parameter_count; reg++) saved_arguments_.push_back(get(reg));
}

Node* Builder::box_at(const VariableHome& home) {
  switch (home.kind) {
    case VariableHome::kRegister: return as.emit(Op::NewBox, type::kBox, {get(home.index)});
    case VariableHome::kBoxInRegister: return as.as(get(home.index), type::kBox);
    case VariableHome::kCapture: return captured_box(home.index);
    case VariableHome::kFixedBox: break;
  }
  return as.constant(home.box);
}

void Builder::build_trap() {
  auto found = code_.traps->conditions.find(index_);
  if (found == code_.traps->conditions.end()) return exit(ExitReason::kPlanned);
  const TrapCondition& condition = found->second;
  std::vector<Node*> boxes;
  for (const VariableHome& home : condition.captures) boxes.push_back(box_at(home));

  ResultSink sink{slot_of(code_.description.frame_size), 1};
  Placement placement{.code = condition.code,
                      .function = as.nil(),
                      .arguments = sink.slot + kHeaderSlots,
                      .caller = checkpoint(),
                      .sink = &sink,
                      .inliner = this,
                      .caller_origin = as.origin,
                      .boxes = &boxes};
  Builder(as, placement).build_inlined({});
  Node* is_met = join(sink).fixed[0];
  as.origin = placement.caller_origin;
  as.checkpoint = placement.caller;
  as.emit({.op = Op::Guard,
           .inputs = {as.has_type(is_met, type::kFalse)},
           .state = checkpoint(),
           .reason = {ExitReason::kPlanned}});
}

}  // namespace weft::jit
