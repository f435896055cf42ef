// What is inlined. The budget is in nodes, since LLVM's time grows with them.
#include <algorithm>

#include "jit/graph/builder.h"
#include "jit/graph/helpers.h"
#include "vm/bytecode/traps.h"

namespace weft::jit {
namespace {

constexpr uint32_t kTinySize = 24, kSmallSize = 70, kMaxSize = 220;  // In instructions.
constexpr size_t kNodeBudget = 1800, kNodeBudgetForTiny = 3500;
constexpr size_t kMaxDepth = 10, kMaxArguments = 32;
constexpr double kRare = 0.02, kOften = 0.5;

}  // namespace

double Builder::call_frequency() const {
  if (info(instruction_.opcode).feedback != FeedbackKind::Call) return placement_.frequency;
  return placement_.frequency * feedback<CallCache>().calls / std::max(code_.entries, 1U);
}

bool Builder::should_inline(const Code& callee, const Values& arguments) const {
  if (arguments.open_count != nullptr || arguments.size() > kMaxArguments || callee.entries == 0) return false;
  if (placement_.boxes != nullptr || (callee.traps && callee.traps->are_for_a_step)) return false;
  // A variadic physical frame cannot give its place to another.
  if (instruction_.opcode == Opcode::TailCall && varargs_at_home_) return false;
  size_t depth = 0;
  size_t recursions = 0;
  for (const Builder* frame = this; frame != nullptr; frame = frame->placement_.inliner) {
    depth++;
    if (&frame->code_ == &callee) recursions++;
  }
  uint32_t size = callee.instruction_count;
  if (depth > kMaxDepth || recursions > (size <= kSmallSize ? 1 : 0)) return false;

  size_t nodes = as.graph().node_count() - as.peeled_nodes;
  // With its closure inlined in turn, `list:each(function ... end)` becomes a plain loop.
  bool takes_closure =
      std::ranges::any_of(arguments.fixed, [](const Node* value) { return value->op == Op::NewClosure; });
  if (size <= kTinySize || (takes_closure && size <= kSmallSize))
    return nodes < kNodeBudgetForTiny && call_frequency() > kRare / 4;
  return nodes < kNodeBudget && size <= kMaxSize && call_frequency() >= (size <= kSmallSize ? kRare * 5 : kOften);
}

void Builder::inline_call(uint32_t call_register, Node* callee, Code& target, const Values& arguments,
                          ResultSink* sink) {
  Placement placement{
      .code = &target, .function = callee, .sink = sink, .inliner = this, .frequency = call_frequency()};
  if (instruction_.opcode == Opcode::TailCall && target.description.language == code_.description.language) {
    placement.arguments = placement_.arguments;
    placement.caller = placement_.caller;
    placement.tail_called = true;
    placement.caller_origin = placement_.caller_origin;
  } else {
    placement.arguments = slot_of(call_register + kHeaderSlots);
    placement.caller = state_below(call_register);
    placement.caller_origin = as.origin;
  }
  uint32_t origin = as.origin;
  trace_enter(target, placement.arguments);
  Builder(as, placement).build_inlined(arguments.fixed);
  as.origin = origin;
}

void Builder::trace_enter(const Executable& callee, int64_t arguments) {
  if (!as.runtime.traces_calls) return;
  as.call(helper::trace_enter(), {as.pointer(&callee), as.address(arguments), as.address(base_)});
  did_effect();
}

void Builder::trace_exit(int64_t arguments) {
  if (!as.runtime.traces_calls || placement_.boxes != nullptr) return;
  as.call(helper::trace_exit(), {as.address(arguments)});
  did_effect();
}

Code* Builder::foreign_target() const {
  const auto& cache = feedback<CallCache>();
  const Executable* only = cache.targets[1] == nullptr ? cache.targets[0] : nullptr;
  if (only == nullptr || !only->is_script() || !may_guess()) return nullptr;
  auto* target = static_cast<Code*>(const_cast<Executable*>(only));
  bool is_foreign = target->description.language != code_.description.language;
  return is_foreign && should_inline(*target, operand_values(instruction_.a + kHeaderSlots)) ? target : nullptr;
}

void Builder::inline_foreign_call(Node* callee, Code& target, const Values& arguments,
                                  decltype(ResultSink::convert) convert) {
  if (refuses_tail_call()) return;
  ResultSink sink = sink_for_call();
  sink.convert = convert;
  sink.refusal = {ExitReason::kGuess, &code_, index_};
  as.hold(target.owner);
  if (as.is_reachable()) inline_call(instruction_.a, callee, target, arguments, &sink);
  if (instruction_.opcode != Opcode::TailCall) return take_results(sink);
  deliver(placement_.sink, join(sink));
}

}  // namespace weft::jit
