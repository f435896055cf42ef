// One instruction at a time: operands, frame states, guards, and the generic case.
#include "jit/graph/builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "jit/explain/notes.h"
#include "jit/graph/front_end.h"
#include "jit/graph/helpers.h"
#include "jit/graph/history.h"
#include "vm/bytecode/liveness.h"
#include "vm/bytecode/traps.h"
#include "vm/stack/safepoint.h"
#include "vm/stack/script_frame.h"

namespace weft::jit {

void Compilation::hold(gc::Cell* cell) {
  if (cell != nullptr) runtime.depend_on(*cell, request.dependent);
}

Node* Compilation::constant(Value value) {
  if (value.is_cell()) hold(value.as_cell());
  return graph().constant(value);
}

Node* Compilation::shape(Shape* shape) {
  hold(shape);
  return pointer(shape);
}

Node* Compilation::character(Node* byte) {
  Node* offset = emit(Op::IntMultiply, {byte, integer(sizeof(String*))});
  return load(emit(Op::Offset, {pointer(runtime.characters().data()), offset}), field::kStringEntry);
}

std::unique_ptr<Graph> build_graph(Runtime& runtime, const BuildRequest& request) {
  Code& code = *request.code;
  const CodeDescription& description = code.description;
  auto graph = std::make_unique<Graph>();
  graph->runtime = &runtime;
  graph->takes_wide_integers = request.takes_wide_integers;
  graph->estimates_work = runtime.estimates_work;
  graph->has_only_exact_integers = graph->has_only_static_types = true;  // Until a frame of another kind is built.
  graph->may_hoist_checks = !History::of(code)->failed_entry_guess;
  graph->fuel = request.fuel;
  graph->entry = {&code, request.loop_head, description.parameter_count, description.is_variadic};
  bool is_resumption = request.loop_head == kResumption;
  uint32_t head = is_resumption ? 0 : request.loop_head.value_or(0);
  graph->name =
      fmt::format("{}:{} {}{}", description.source->display_name, head != 0 ? code.lines[head] : description.first_line,
                  head != 0 ? "(loop)" : description.name, is_resumption ? " (resumed)" : "");

  graph->is_sampled = runtime.profile_probe != nullptr && !runtime.traces_calls;
  // A debugger that stops at the error wants the frame's values.
  graph->may_fault =
      runtime.options.may_catch_faults && runtime.debug_probe == nullptr && front_end_of(code).has_guarded_memory(code);
  if (graph->is_sampled || graph->may_fault) graph->origins = {{}, {&code, head, 0}};
  Compilation compilation(*graph, runtime, request);
  Node* function = compilation.load(compilation.address(0), field::kFunction);
  if (request.is_embedded) {
    Node* owner = compilation.emit(Op::Offset, {function, compilation.integer(-int64_t{Function::kEmbeddedOffset})});
    function = compilation.cast(owner, type::kInstance);
  }
  Builder(compilation, {&code, function}).build_root();
  return graph;
}

Builder::Builder(Compilation& compilation, const Placement& placement)
    : assembler(compilation),
      placement_(placement),
      code_(*placement.code),
      front_end_(front_end_of(code_)),
      loops_(find_loops(code_)),
      base_(placement.arguments),
      registers_(code_.description.frame_size),
      function_(placement.function) {
  assembler.hold(code_.owner);
  assembler.graph().has_only_exact_integers &= front_end_.has_only_exact_integers();
  assembler.graph().has_only_static_types &= front_end_.has_static_types();
  assembler.graph().has_vectors |= front_end_.has_vectors(code_);
  const History* history = History::of(code_);
  if (history != nullptr && history->only_closure != nullptr && placement.boxes == nullptr &&
      unchecked(function_)->op != Op::NewClosure) {
    code_.single_closure.add(assembler.request.dependent);
    function_ = assembler.constant(history->only_closure->value());
  }
}

void Builder::set(uint32_t reg, Node* value) {
  if (reg >= registers_.size()) registers_.resize(reg + 1);
  registers_[reg] = value;
}

FrameState* Builder::state_below(uint32_t register_limit) {
  if (placement_.boxes != nullptr) exit(ExitReason::kPlanned);
  FrameState state{.caller = placement_.caller,
                   .code = &code_,
                   .instruction = index_,
                   .base = static_cast<uint32_t>(base_),
                   .tail_called = placement_.tail_called,
                   .varargs_at_home = varargs_at_home_,
                   .function = function_,
                   .varargs = varargs_};
  const Liveness& liveness = code_.liveness();
  uint32_t limit = std::min<uint32_t>(register_limit, code_.description.frame_size);
  for (uint32_t reg = 0; reg < limit; reg++) {
    if (liveness.is_live(index_, reg)) state.registers.push_back({reg, get(reg)});
  }
  if (instruction_.takes_open && open_.open_count == nullptr) {
    uint32_t first = first_open_register(instruction_);
    state.open_count = open_.size();
    for (uint32_t i = 0; i < open_.size() && first + i < register_limit; i++) {
      state.registers.push_back({first + i, open_.fixed[i]});
    }
  }
  for (uint32_t index = FrameRecord::kFirstSavedArgument; Node * argument : saved_arguments_)
    state.registers.push_back({index++, argument});
  return assembler.graph().add(std::move(state));
}

FrameState* Builder::checkpoint() {
  if (placement_.boxes != nullptr) return assembler.checkpoint = placement_.caller;
  if (assembler.checkpoint == nullptr) assembler.checkpoint = state_below(UINT32_MAX);
  return assembler.checkpoint;
}

size_t Builder::failed_guess_count() const {
  const History* history = History::of(code_);
  return history != nullptr ? history->failed_guesses.count(index_) : 0;
}

void Builder::guess_from_here() { guess_ = {ExitReason::kGuess, &code_, index_}; }

ExitReason Builder::exit_reason() const {
  return guess_.value_or(assembler.request.is_cautious ? ExitReason{ExitReason::kGuess, &code_, index_} : ExitReason{});
}

void Builder::guard(Node* condition) {
  if (condition->type == type::kTrue) return;
  assembler.emit({.op = Op::Guard, .inputs = {condition}, .state = checkpoint(), .reason = exit_reason()});
}

void Builder::require(Node* condition) {
  if (condition->type == type::kTrue) return;
  assembler.emit({.op = Op::Guard, .inputs = {condition}, .state = checkpoint(), .reason = {ExitReason::kPlanned}});
}

// After a fault the frames are rebuilt with empty registers, so faults are allowed only where none of them could catch
// the error.
bool Builder::may_fault() const {
  if (!assembler.graph().may_fault || !front_end_.has_guarded_memory(code_)) return false;
  for (const Builder* frame = this; frame->placement_.inliner != nullptr; frame = frame->placement_.inliner)
    if (&frame->front_end_ != &front_end_ || !frame->function_->is_constant()) return false;
  return true;
}

Node* Builder::check_type(Node* value, Type wanted) {
  if (value->is(wanted)) return value;
  Node* checked = assembler.emit({.op = Op::CheckType,
                                  .inputs = {value},
                                  .payload = Wanted{wanted},
                                  .state = checkpoint(),
                                  .reason = exit_reason()});
  refine(value, checked);
  return checked;
}

// Replaces a value by its checked form in every register that holds it. This is not done inside one arm of a choice,
// since the registers outlive the arm and its check does not.
void Builder::refine(Node* value, Node* better) {
  if (arm_depth_ == 0 && !has_split_) std::ranges::replace(registers_, value, better);
}

void Builder::exit(ExitReason::Kind kind) { assembler.emit({.op = Op::Exit, .state = checkpoint(), .reason = {kind}}); }

Node* Builder::if_else(Node* condition, const Assembler::Arm& if_true, const Assembler::Arm& if_false) {
  FrameState* before = checkpoint();
  bool had_effect = false;
  auto run = [&](const Assembler::Arm& arm) {
    assembler.checkpoint = before;
    Node* value = arm();
    had_effect |= assembler.checkpoint != before;
    return value;
  };
  arm_depth_++;
  Node* result = assembler.if_else(condition, [&] { return run(if_true); }, [&] { return run(if_false); });
  arm_depth_--;
  assembler.checkpoint = had_effect ? nullptr : before;
  return result;
}

Node* Builder::slots_in_use() {
  Node* size = assembler.integer(base_ + code_.description.frame_size);
  if (!instruction_.takes_open) return size;
  return assembler.emit(
      Op::IntAdd, {size, open_.open_count != nullptr ? open_.open_count : assembler.integer(std::ssize(open_.fixed))});
}

Node* Builder::as_generic(const std::function<Node*()>& build) {
  Notes* notes = assembler.request.notes;
  if (notes == nullptr) return build();
  Operands operands = operands_of(code_, instruction_);
  auto read = [&](std::optional<uint32_t> reg) { return reg ? get(*reg) : assembler.constant(Value::absent()); };
  Node* first = operands.capture ? load_box(captured_box(*operands.capture)) : read(operands.first);
  Node* site = assembler.pointer(&notes->generic_site(code_, index_));
  assembler.call(Notes::before_generic(), {site, first, read(operands.second)});
  Node* result = build();
  assembler.call(Notes::after_generic(), {site});
  return result;
}

Node* Builder::call_slow_path() {
  FrameState* state = state_below(UINT32_MAX);
  std::vector<uint16_t> uses = register_effects(code_, instruction_).uses;
  for (FrameState::Register& live : state->registers) {
    if (live.index >= FrameRecord::kFirstSavedArgument) break;
    bool is_open = instruction_.takes_open && live.index >= first_open_register(instruction_);
    if (is_open || std::ranges::count(uses, live.index) != 0) {
      assembler.store_register(assembler.address(slot_of(live.index)), std::exchange(live.value, nullptr));
    }
  }
  assembler.store(assembler.address(base_), field::kFunction, function_);
  if (state->open_count)
    assembler.store(assembler.address(base_), field::kOpenCount, assembler.integer(*state->open_count));
  Node* jumped = as_generic([&] {
    return assembler.emit({.op = Op::SlowPath,
                           .inputs = {slots_in_use()},
                           .payload = SlowInstruction{instruction_.opcode, code_.instructions + index_},
                           .state = state});
  });
  did_effect();
  return jumped;
}

Node* Builder::generic_value() {
  call_slow_path();
  return assembler.load_register(slot_of(instruction_.a));
}

void Builder::build_generic() {
  Node* jumped = call_slow_path();
  if (!falls_through(instruction_.opcode)) return exit(ExitReason::kPlanned);  // It has thrown.
  if (jumps(instruction_.opcode)) jump_if(jumped);
  for (uint16_t reg : register_effects(code_, instruction_).defs) set(reg, assembler.load_register(slot_of(reg)));
  bool is_open = instruction_.opcode == Opcode::LoadVarargs
                     ? instruction_.b == kOpen
                     : instruction_.opcode == Opcode::CallMany && instruction_.c == kOpen;
  if (is_open) open_ = {{}, assembler.load(assembler.address(base_), field::kOpenCount), slot_of(instruction_.a)};
}

void Builder::note_origin() {
  std::vector<Origin>& origins = assembler.graph().origins;
  if (origins.empty()) return;
  assembler.origin = static_cast<uint32_t>(origins.size());
  origins.push_back({&code_, index_, placement_.caller_origin, static_cast<uint32_t>(base_), placement_.tail_called,
                     function_->is_constant() ? function_->constant() : Value::nil()});
}

void Builder::build_instruction() {
  note_origin();
  guess_.reset();
  has_split_ = false;
  if (assembler.request.notes != nullptr) did_effect();  // So that an exit is at the instruction that caused it.
  if (last_index_ && index_ > *last_index_) {
    did_effect();  // Going back to a checkpoint inside the loop could enter this code again.
    return exit(ExitReason::kPlanned);
  }
  if (code_.traps && code_.traps->is_set[index_]) build_trap();
  if (!assembler.is_reachable()) return;
  if (assembler.runtime.options.stress_deopt && info(instruction_.opcode).feedback != FeedbackKind::None) {
    assembler.emit({.op = Op::Guard,
                    .inputs = {assembler.call(helper::survives_stress(),
                                              {assembler.integer(assembler.runtime.options.forced_exit_rarity)})},
                    .state = checkpoint(),
                    .reason = {ExitReason::kPlanned}});
  }
  if (!build_foreign_access(*this)) build_opcode();
}

void Builder::build_opcode() {
  auto name = [&] { return code_.constants()[instruction_.x].as_string(); };
  switch (instruction_.opcode) {
    case Opcode::Move: return set(instruction_.a, get(instruction_.b));
    case Opcode::LoadNil:
      for (uint32_t i = 0; i < instruction_.b; i++) set(instruction_.a + i, assembler.nil());
      return;
    case Opcode::LoadBoolean: return set(instruction_.a, assembler.boolean(instruction_.b != 0));
    case Opcode::LoadInteger: return set(instruction_.a, assembler.integer(instruction_.x));
    case Opcode::LoadConstant: return set(instruction_.a, code_constant(instruction_.x));
    case Opcode::LoadVarargs: return build_load_varargs();
    case Opcode::NewBox: return set(instruction_.a, assembler.emit(Op::NewBox, {get(instruction_.a)}));
    case Opcode::GetBox: return set(instruction_.a, load_box(assembler.cast(get(instruction_.b), type::kBox)));
    case Opcode::SetBox: return store_box(assembler.cast(get(instruction_.a), type::kBox), get(instruction_.b));
    case Opcode::GetCapture: return set(instruction_.a, load_box(captured_box(instruction_.b)));
    case Opcode::SetCapture: return store_box(captured_box(instruction_.b), get(instruction_.a));
    case Opcode::NewClosure: return build_new_closure();
    case Opcode::NewObject: return build_new_object();
    case Opcode::InitField: return build_init_field();
    case Opcode::InitElements: return build_init_elements();
    case Opcode::GetField: return set(instruction_.a, load_property(get(instruction_.b), name()));
    case Opcode::GetCapturedField:
      return set(instruction_.a, load_property(load_box(captured_box(instruction_.b)), name()));
    case Opcode::GetMethod: {
      Node* method = load_property(get(instruction_.b), name());
      set(instruction_.a + kHeaderSlots, get(instruction_.b));
      return set(instruction_.a, method);
    }
    case Opcode::SetField: return store_property(get(instruction_.b), name(), get(instruction_.a));
    case Opcode::SetCapturedField:
      return store_property(load_box(captured_box(instruction_.b)), name(), get(instruction_.a));
    case Opcode::GetIndex: return build_get_index();
    case Opcode::SetIndex: return build_set_index();
    case Opcode::Jump:
    case Opcode::Loop: return jump();
    case Opcode::JumpIfNil: return jump_if(assembler.is_nil(get(instruction_.a)));
    case Opcode::JumpUnlessNil: return jump_if(assembler.negate(assembler.is_nil(get(instruction_.a))));
    case Opcode::Call:
    case Opcode::CallMany:
    case Opcode::TailCall: return build_call_instruction();
    case Opcode::ReturnNone: return deliver(placement_.sink, {});
    case Opcode::Return: return deliver(placement_.sink, {{get(instruction_.a)}});
    case Opcode::ReturnMany: return deliver(placement_.sink, operand_values(instruction_.a));
    case Opcode::Count: assembler.emit(Op::Count, {assembler.pointer(&feedback<Counter>().count)}); return did_effect();
    default: return front_end_.build_instruction(*this);
  }
}

}  // namespace weft::jit
