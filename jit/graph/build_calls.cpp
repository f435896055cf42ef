// Calls and returns. Lists of values stay in nodes wherever their length is known, or can be guessed.
#include <algorithm>

#include "jit/graph/builder.h"
#include "jit/graph/front_end.h"
#include "jit/graph/helpers.h"
#include "vm/stack/builtin.h"

namespace weft::jit {

Values Builder::operand_values(uint32_t first) const {
  Values values;
  for (uint32_t i = 0; i < instruction_.b; i++) values.fixed.push_back(get(first + i));
  if (!instruction_.takes_open) return values;
  values.fixed.insert(values.fixed.end(), open_.fixed.begin(), open_.fixed.end());
  values.open_count = open_.open_count;
  values.open_slot = open_.open_slot;
  return values;
}

// The results of a call are open, but the first is the Call node itself, and has not been written to its slot.
static bool is_call_result(const Values& values) {
  return values.open_count != nullptr && values.open_count->op == Op::ResultCount;
}

static bool is_choice_of_functions(const Node* callee) {
  auto is_function = [](const Node* input) {
    return input->is_constant() && (input->is(type::kFunction) || input->constant().as_cell()->kind ==
                                                                      static_cast<uint8_t>(CellKind::CallableInstance));
  };
  return callee->op == Op::Phi && only_tag(callee->type) && std::ranges::all_of(callee->inputs, is_function);
}

Node* Builder::value_at(const Values& values, size_t index) {
  if (index < values.size()) return values.fixed[index];
  if (values.open_count == nullptr) return assembler.nil();
  auto offset = static_cast<int64_t>(index - values.size());
  if (offset == 0 && is_call_result(values)) return values.open_count->inputs[0];
  return assembler.select(assembler.emit(Op::IntLess, {assembler.integer(offset), values.open_count}),
                          assembler.load_register(values.open_slot + offset), assembler.nil());
}

// Writes all but the first `skip` to their slots from `slot`, and returns the count of all.
Node* Builder::write_values(const Values& values, Op addressing, int64_t slot, size_t skip) {
  auto address = [&](size_t index) {
    return assembler.emit(addressing, {}, StackSlot{slot + static_cast<int64_t>(index)});
  };
  for (size_t i = skip; i < values.size(); i++) assembler.store_register(address(i), values.fixed[i]);
  Node* count = assembler.integer(std::ssize(values.fixed));
  if (values.open_count == nullptr) return count;

  if (is_call_result(values))
    assembler.store_register(assembler.address(values.open_slot), values.open_count->inputs[0]);
  if (addressing != Op::Address || values.open_slot != slot + std::ssize(values.fixed)) {
    int64_t skipped = skip > values.size() ? 1 : 0;
    assembler.if_else(
        assembler.emit(Op::IntLess, {assembler.integer(skipped), values.open_count}),
        [&] {
          assembler.call(helper::move_values(),
                         {address(values.size() + skipped), assembler.address(values.open_slot + skipped),
                          assembler.emit(Op::IntSubtract, {values.open_count, assembler.integer(skipped)})});
          return nullptr;
        },
        [] { return nullptr; });
  }
  // With a constant on the left the sum is never simplified, so `is_call_result` no longer takes the count for a
  // call's. That is right, since the first value is now in its slot.
  return assembler.emit(Op::IntAdd, {count, values.open_count});
}

void Builder::deliver(ResultSink* sink, Values results) {
  if (sink == nullptr) {
    Node* first = value_at(results, 0);
    assembler.emit(Op::Return, {first, write_values(results, Op::ArgumentAddress, -int64_t{kHeaderSlots}, 1)});
    return;
  }
  if (sink->convert != nullptr) {
    guess_ = sink->refusal;
    results = {{sink->convert(*this, value_at(results, 0))}};
  }
  if (sink->wanted) {
    std::vector<Node*> adjusted;
    for (size_t i = 0; i < *sink->wanted; i++) adjusted.push_back(value_at(results, i));
    for (size_t i = 0; i < sink->types.size(); i++) adjusted[i] = assembler.cast(adjusted[i], sink->types[i]);
    results = {std::move(adjusted)};
  }
  if (sink == placement_.sink) trace_exit(placement_.arguments);
  if (assembler.is_reachable())
    sink->arrivals.push_back({assembler.suspend(), std::move(results), assembler.checkpoint});
}

Values Builder::join(ResultSink& sink) {
  if (sink.arrivals.empty()) return {std::vector(sink.wanted.value_or(0), assembler.nil())};
  const Values& first = sink.arrivals[0].results;
  bool is_known = std::ranges::all_of(sink.arrivals, [&](const ResultSink::Arrival& arrival) {
    return arrival.results.open_count == nullptr && arrival.results.size() == first.size();
  });
  std::vector<Block*> blocks;
  std::vector<Node*> counts;
  FrameState* common = sink.arrivals[0].checkpoint;
  for (ResultSink::Arrival& arrival : sink.arrivals) {
    if (!is_known) {
      assembler.join({arrival.block});
      counts.push_back(write_values(arrival.results, Op::Address, sink.slot));
      arrival.block = assembler.suspend();
    }
    blocks.push_back(arrival.block);
    if (arrival.checkpoint != common || !is_known) common = nullptr;
  }
  assembler.join(blocks);
  assembler.checkpoint = common;
  if (!is_known) return {{}, assembler.phi(std::move(counts)), sink.slot};
  Values joined;
  for (size_t i = 0; i < first.size(); i++) {
    std::vector<Node*> values;
    for (const ResultSink::Arrival& arrival : sink.arrivals) values.push_back(arrival.results.fixed[i]);
    joined.fixed.push_back(assembler.phi(std::move(values)));
  }
  return joined;
}

Node* Builder::executable_of(Node* function) {
  bool is_settled = !function->is(type::kInstance);
  if (function->is_constant() && (function->is(type::kFunction) || function->constant().is_callable_instance())) {
    const Executable* executable = Function::of(function->constant())->executable;
    is_settled = !executable->is_script() || !static_cast<const Code*>(executable)->is_lazy;
  }
  return assembler.load(function, is_settled ? field::kExecutable : field::kLazyExecutable, body_offset(function));
}

// For a constant function the answer must be a constant too. Otherwise `target` would be inlined on a path that never
// runs, and would read captures that the function does not have. The executable of a constant is unknown only if it has
// never run, and then it is no target that a cache has seen.
Node* Builder::has_executable(Node* function, const Executable& target) {
  Node* executable = executable_of(function);
  if (function->is_constant() && !executable->is_constant()) return assembler.boolean(false);
  return assembler.identical(executable, assembler.pointer(&target));
}

Values Builder::emit_call(int64_t slot, Node* callee, const Values& arguments, FrameState* state, bool is_tail) {
  Node* count = write_values(arguments, Op::Address, slot + kHeaderSlots);
  Node* call = assembler.emit({.op = Op::Call,
                               .inputs = {assembler.integer(slot), callee, executable_of(callee),
                                          assembler.address(slot + kHeaderSlots), count},
                               .payload = CallKind{is_tail},
                               .state = state});
  did_effect();
  return {{}, assembler.emit(Op::ResultCount, {call}), slot};
}

// The result of a real tail call would reach the other language with no frame left to convert it.
bool Builder::refuses_tail_call() {
  if (instruction_.opcode != Opcode::TailCall || placement_.sink == nullptr || placement_.sink->convert == nullptr)
    return false;
  assembler.emit({.op = Op::Exit, .state = checkpoint(), .reason = placement_.sink->refusal});
  return true;
}

void Builder::call_directly(uint32_t call_register, Node* callee, const Values& arguments, ResultSink* sink) {
  if (refuses_tail_call()) return;
  deliver(sink, emit_call(slot_of(call_register), callee, arguments, state_below(call_register), false));
}

void Builder::tail_call_script(Node* callee, const Values& arguments) {
  if (refuses_tail_call()) return;
  if (placement_.sink == nullptr) {
    assembler.emit(Op::TailCall, {callee, executable_of(callee), write_values(arguments, Op::ArgumentAddress, 0)});
    return;
  }
  deliver(placement_.sink, emit_call(placement_.arguments - kHeaderSlots, callee, arguments, placement_.caller, true));
}

void Builder::call_target(uint32_t call_register, Node* callee, const Executable& target, const Values& arguments,
                          ResultSink* sink) {
  if (!target.is_script()) {
    const auto& builtin = static_cast<const Builtin&>(target);
    if (auto forwarded =
            front_end_.forward_call(*this, builtin, callee, arguments, slot_of(call_register + kHeaderSlots))) {
      if (!assembler.is_reachable()) return;
      // This site's cache knows only the built-in.
      Node* executable = executable_of(forwarded->callee);
      if (!executable->is_constant())
        return call_directly(call_register, forwarded->callee, forwarded->arguments, sink);
      return call_target(call_register, forwarded->callee,
                         *static_cast<Executable*>(executable->constant().as_pointer()), forwarded->arguments, sink);
    }
    std::optional<Values> results;
    if (failed_guess_count() < 2) results = front_end_.build_intrinsic(*this, builtin, callee, arguments);
    if (!results) return call_directly(call_register, callee, arguments, sink);
    // The call is traced only now, when no guard can exit and make it run again.
    trace_enter(target, slot_of(call_register + kHeaderSlots));
    return deliver(sink, *results);
  }
  auto& script = static_cast<Code&>(const_cast<Executable&>(target));
  assembler.hold(script.owner);
  if (should_inline(script, arguments)) return inline_call(call_register, callee, script, arguments, sink);
  inline_base_case(call_register, callee, script, arguments, sink);
  if (!assembler.is_reachable()) return;
  Values padded = arguments;
  if (padded.open_count == nullptr && padded.size() < script.description.parameter_count) {
    padded.fixed.resize(script.description.parameter_count, assembler.constant({script.description.padding, 0}));
  }
  if (instruction_.opcode == Opcode::TailCall) return tail_call_script(callee, padded);
  call_directly(call_register, callee, padded, sink);
}

// Builds a call on the path where the condition holds. That path ends in its sink, and the next starts from the same
// state.
void Builder::call_if(Node* condition, const std::function<void()>& build) {
  FrameState* before = checkpoint();
  Block* taken = assembler.fork(condition);
  if (taken == nullptr) return;
  Block* otherwise = assembler.suspend();
  assembler.join({taken});
  has_split_ = true;
  build();
  assembler.checkpoint = before;
  if (otherwise != nullptr) assembler.join({otherwise});
}

// A method that was found by shape. LLVM threads these tests into the ones that chose it.
void Builder::call_each_constant(uint32_t call_register, Node* phi, const Values& arguments, ResultSink* sink) {
  std::vector<Node*> callees;
  for (Node* input : phi->inputs) {
    if (std::ranges::count(callees, input) == 0) callees.push_back(input);
  }
  for (Node* callee : callees) {
    call_if(callee == callees.back() ? assembler.boolean(true) : assembler.identical(phi, callee),
            [&] { build_call(call_register, callee, arguments, sink); });
  }
}

void Builder::build_call(uint32_t call_register, Node* callee, const Values& arguments, ResultSink* sink) {
  if (is_choice_of_functions(callee)) return call_each_constant(call_register, callee, arguments, sink);
  Node* executable = executable_of(callee);
  if (executable->is_constant()) {
    return call_target(call_register, callee, *static_cast<Executable*>(executable->constant().as_pointer()), arguments,
                       sink);
  }
  if (info(instruction_.opcode).feedback != FeedbackKind::Call)
    return call_directly(call_register, callee, arguments, sink);
  const auto& cache = feedback<CallCache>();
  bool covers_all =
      !cache.megamorphic && (cache.seen & CallCache::kLazy) == 0 && may_guess() && !front_end_.has_static_types();
  std::vector<const Executable*> targets;
  for (const Executable* target : cache.targets) {
    if (target == nullptr || cache.megamorphic) continue;
    const Code* script = target->is_script() ? static_cast<const Code*>(target) : nullptr;
    if (script != nullptr ? should_inline(*script, arguments) || count_frames(script) > 0 : may_guess()) {
      targets.push_back(target);
    } else {
      covers_all = false;
    }
  }
  for (const Executable* target : targets) {
    assembler.hold(target->owner);
    Node* matches = has_executable(callee, *target);
    if (covers_all && target == targets.back()) {
      guard(matches);
      matches = assembler.boolean(true);
    }
    call_if(matches, [&] { call_target(call_register, callee, *target, arguments, sink); });
  }
  if (!assembler.is_reachable()) return;

  if (instruction_.opcode == Opcode::TailCall) {
    Node* is_script = assembler.identical(assembler.load(executable, field::kRole),
                                          assembler.integer(static_cast<int>(Executable::Role::Script)));
    if ((cache.seen & CallCache::kBuiltin) == 0 && may_guess())
      guard(std::exchange(is_script, assembler.boolean(true)));
    call_if(is_script, [&] { tail_call_script(callee, arguments); });
  }
  if (assembler.is_reachable()) call_directly(call_register, callee, arguments, sink);
}

Values Builder::call_for(size_t wanted, uint32_t call_register, Node* callee, const Values& arguments) {
  ResultSink sink{slot_of(call_register), wanted};
  build_call(call_register, callee, arguments, &sink);
  return join(sink);
}

Values Builder::call_for(std::vector<Type> results, uint32_t call_register, Node* callee, const Values& arguments) {
  ResultSink sink{.slot = slot_of(call_register), .wanted = results.size(), .types = std::move(results)};
  build_call(call_register, callee, arguments, &sink);
  return join(sink);
}

Node* Builder::call_accessor(Node* callee, const Values& arguments) {
  return call_for(1, code_.description.frame_size, callee, arguments).fixed[0];
}

// The guard exits to the instruction that takes the values, since the call cannot be made again.
void Builder::guess_open_count(uint32_t first, const CallCache& cache) {
  constexpr uint8_t kManyResults = 1U << 7;
  assembler.store(assembler.address(base_), field::kOpenCount, open_.open_count);
  if (!std::has_single_bit(cache.result_counts) || cache.result_counts == kManyResults || !may_guess()) return;
  int count = std::countr_zero(cache.result_counts);
  ExitReason reason{ExitReason::kGuess, &code_, index_};
  instruction_ = code_.at(++index_);
  assembler.emit({.op = Op::Guard,
                  .inputs = {assembler.identical(open_.open_count, assembler.integer(count))},
                  .state = state_below(UINT32_MAX),
                  .reason = reason});
  open_ = {};
  for (int i = 0; i < count; i++) open_.fixed.push_back(assembler.load_register(slot_of(first + i)));
}

// A value that is no function is called through its handler.
void Builder::call_value(const Values& arguments, ResultSink* sink) {
  Node* callee = get(instruction_.a);
  if ((feedback<CallCache>().seen & CallCache::kCallable) != 0) {
    call_if(assembler.negate(assembler.has_type(callee, type::kFunction)), [&] {
      Values with_callee = arguments;
      with_callee.fixed.insert(with_callee.fixed.begin(), callee);
      guess_from_here();
      Node* handler = check_type(assembler.call(*front_end_.call_handler_finder(), {callee}), type::kFunction);
      if (assembler.is_reachable()) build_call(instruction_.a, handler, with_callee, sink);
    });
  }
  if (assembler.is_reachable()) callee = check_type(callee, type::kFunction);
  if (assembler.is_reachable()) build_call(instruction_.a, callee, arguments, sink);
}

void Builder::take_results(ResultSink& sink) {
  uint32_t first = instruction_.a;
  Values results = join(sink);
  if (sink.wanted) {
    for (uint32_t i = 0; i < results.size(); i++) set(first + i, results.fixed[i]);
    return;
  }
  open_ = results;
  if (open_.open_count != nullptr) guess_open_count(first, feedback<CallCache>());
}

void Builder::build_call_instruction() {
  const auto& cache = feedback<CallCache>();
  if (cache.calls == 0) return exit(ExitReason::kUnreached);
  bool is_tail = instruction_.opcode == Opcode::TailCall;
  Values arguments = operand_values(instruction_.a + kHeaderSlots);
  if ((cache.seen & CallCache::kForeign) != 0 && build_foreign_call(*this)) return;
  // Shifting open values for a handler could overwrite them.
  bool can_call_handler = front_end_.call_handler_finder() != nullptr && may_guess() && arguments.open_count == nullptr;
  bool needs_lower_tier =
      (cache.seen & CallCache::kForeign) != 0 || ((cache.seen & CallCache::kCallable) != 0 && !can_call_handler);
  if (needs_lower_tier && !is_tail) return build_generic();
  if (needs_lower_tier) {
    did_effect();
    return exit(ExitReason::kPlanned);
  }
  ResultSink sink = sink_for_call();
  call_value(arguments, is_tail ? placement_.sink : &sink);
  if (!is_tail) take_results(sink);
}

ResultSink Builder::sink_for_call() const {
  ResultSink sink{slot_of(instruction_.a), instruction_.opcode == Opcode::CallMany ? instruction_.c : 1};
  if (sink.wanted == kOpen) sink.wanted.reset();
  return sink;
}

}  // namespace weft::jit
