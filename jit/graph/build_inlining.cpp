// What is inlined. The budget is in nodes, since LLVM's time grows with them.
#include <algorithm>

#include "jit/graph/builder.h"
#include "jit/graph/front_end.h"
#include "jit/graph/helpers.h"
#include "vm/bytecode/traps.h"

namespace weft::jit {
namespace {

constexpr uint32_t kTinySize = 24, kSmallSize = 70, kMaxSize = 220, kMaxMixedSize = 1000;  // In instructions.
constexpr size_t kNodeBudget = 1800, kNodeBudgetForTiny = 3500;
constexpr size_t kMaxDepth = 10, kMaxArguments = 32;
constexpr double kRare = 0.02, kOften = 0.5;

}  // namespace

double Builder::call_frequency() const {
  if (info(instruction_.opcode).feedback != FeedbackKind::Call) return placement_.frequency;
  return placement_.frequency * feedback<CallCache>().calls / std::max(code_.entries, 1U);
}

// Counts this frame and those that it is inlined in; with `only`, just the frames of that function.
size_t Builder::count_frames(const Code* only) const {
  size_t count = 0;
  for (const Builder* frame = this; frame != nullptr; frame = frame->placement_.inliner)
    count += only == nullptr || &frame->code_ == only;
  return count;
}

bool Builder::can_inline(const Code& callee, const Values& arguments) const {
  if (arguments.open_count != nullptr || arguments.size() > kMaxArguments || callee.entries == 0) return false;
  if (placement_.boxes != nullptr || (callee.traps && callee.traps->are_for_a_step)) return false;
  const FrontEnd& front_end = front_end_of(callee);
  if ((assembler.request.is_quick && front_end.has_vectors(callee)) || front_end.max_instructions(callee) == 0)
    return false;
  // One frame with dynamic types would put the whole graph through every pass.
  const Code& root = *assembler.request.code;
  if (front_end_of(root).has_static_types() && !front_end.has_static_types() && root.instruction_count > kMaxMixedSize)
    return false;
  // A variadic physical frame cannot give its place to another.
  return (instruction_.opcode != Opcode::TailCall || !varargs_at_home_) && count_frames() <= kMaxDepth;
}

bool Builder::should_inline(const Code& callee, const Values& arguments) const {
  uint32_t size = callee.uncounted_size();
  if (!can_inline(callee, arguments) || count_frames(&callee) > (size <= kSmallSize ? 1 : 0)) return false;

  // The compiler that made a function with static types has already inlined what it thought worth while.
  if (front_end_of(callee).has_static_types() && front_end_of(*assembler.request.code).has_static_types() &&
      size > (assembler.request.is_quick ? kTinySize : kSmallSize))
    return false;

  size_t nodes = assembler.graph().node_count() - assembler.peeled_nodes;
  // With its closure inlined in turn, `list:each(function ... end)` becomes a plain loop.
  bool takes_closure =
      std::ranges::any_of(arguments.fixed, [](const Node* value) { return value->op == Op::NewClosure; });
  if (size <= kTinySize || (takes_closure && size <= kSmallSize))
    return nodes < kNodeBudgetForTiny && call_frequency() > kRare / 4;
  return nodes < kNodeBudget && size <= kMaxSize && call_frequency() >= (size <= kSmallSize ? kRare * 5 : kOften);
}

void Builder::inline_call(uint32_t call_register, Node* callee, Code& target, const Values& arguments, ResultSink* sink,
                          std::optional<BaseCase> base_case) {
  WEFT_CHECK(!callee->is_constant() || Function::of(callee->constant())->executable == &target);
  Placement placement{.code = &target,
                      .function = callee,
                      .sink = sink,
                      .inliner = this,
                      .frequency = call_frequency(),
                      .base_case = base_case};
  // A call whose result must be converted has a sink of its own, and so needs this frame.
  if (instruction_.opcode == Opcode::TailCall && sink == placement_.sink) {
    placement.arguments = placement_.arguments;
    placement.caller = placement_.caller;
    placement.tail_called = true;
    placement.caller_origin = placement_.caller_origin;
  } else {
    placement.arguments = slot_of(call_register + kHeaderSlots);
    placement.caller = state_below(call_register);
    placement.caller_origin = assembler.origin;
  }
  uint32_t origin = assembler.origin;
  trace_enter(target, placement.arguments);
  Builder(assembler, placement).build_inlined(arguments.fixed);
  assembler.origin = origin;
}

// Inlines only the base case of a recursive callee. The current block is then the path that needs a real call.
void Builder::inline_base_case(uint32_t call_register, Node* callee, Code& target, const Values& arguments,
                               ResultSink* sink) {
  bool is_wanted = count_frames(&target) > 0 && assembler.graph().node_count() < kNodeBudgetForTiny;
  std::optional<BaseCase> base_case =
      is_wanted && can_inline(target, arguments) ? find_base_case(target) : std::nullopt;
  if (!base_case) return;
  // The test gets no frame, like a trap's condition: its guards exit to before the call.
  const std::vector<Node*> no_boxes;
  FrameState* before = checkpoint();
  uint32_t origin = assembler.origin;
  Builder tester(assembler,
                 {.code = &target, .function = callee, .caller = before, .caller_origin = origin, .boxes = &no_boxes});
  Block* base = tester.fork_to_base_case(*base_case, arguments.fixed);
  Block* further = assembler.suspend();
  assembler.origin = origin;
  assembler.checkpoint = before;
  if (base != nullptr) {
    has_split_ = true;
    assembler.join({base});
    inline_call(call_register, callee, target, arguments, sink, base_case);
  }
  assembler.checkpoint = before;
  if (further != nullptr) assembler.join({further});
}

Block* Builder::fork_to_base_case(BaseCase base_case, const std::vector<Node*>& arguments) {
  set_parameters(arguments);
  arrive_at(base_case.test);
  build_instruction();
  std::vector<Block*> jumps;
  for (const Edge& edge : edges_[index_ + instruction_.x]) jumps.push_back(edge.block);
  Block* next = assembler.suspend();
  assembler.join(jumps);
  if (!base_case.is_at_target) return next;
  Block* target = assembler.suspend();
  if (next != nullptr) assembler.join({next});
  return target;
}

void Builder::trace_enter(const Executable& callee, int64_t arguments) {
  if (!assembler.runtime.traces_calls) return;
  assembler.call(helper::trace_enter(),
                 {assembler.pointer(&callee), assembler.address(arguments), assembler.address(base_)});
  did_effect();
}

void Builder::trace_exit(int64_t arguments) {
  if (!assembler.runtime.traces_calls || placement_.boxes != nullptr) return;
  assembler.call(helper::trace_exit(), {assembler.address(arguments)});
  did_effect();
}

Code* Builder::only_inlinable_target() const {
  const auto& cache = feedback<CallCache>();
  const Executable* only = cache.targets[1] == nullptr && !cache.megamorphic ? cache.targets[0] : nullptr;
  if (only == nullptr || !only->is_script() || failed_guess_count() > 1) return nullptr;
  auto* target = static_cast<Code*>(const_cast<Executable*>(only));
  return should_inline(*target, operand_values(instruction_.a + kHeaderSlots)) ? target : nullptr;
}

void Builder::inline_foreign_call(Node* callee, Code& target, const Values& arguments,
                                  decltype(ResultSink::convert) convert) {
  if (refuses_tail_call()) return;
  ResultSink sink = sink_for_call();
  sink.convert = convert;
  sink.refusal = {ExitReason::kGuess, &code_, index_};
  assembler.hold(target.owner);
  if (assembler.is_reachable()) inline_call(instruction_.a, callee, target, arguments, &sink);
  if (instruction_.opcode != Opcode::TailCall) return take_results(sink);
  deliver(placement_.sink, join(sink));
}

}  // namespace weft::jit
