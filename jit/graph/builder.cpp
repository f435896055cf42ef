// One instruction at a time: operands, frame states, guards, and the generic case.
#include "jit/graph/builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "jit/explain/notes.h"
#include "jit/graph/helpers.h"
#include "jit/graph/history.h"
#include "jit/graph/languages.h"
#include "vm/bytecode/liveness.h"
#include "vm/bytecode/traps.h"
#include "vm/stack/safepoint.h"
#include "vm/stack/script_frame.h"

namespace weft::jit {
namespace {

void observe_slow_path(Builder& builder, GenericSite& site) {
  Compilation& as = builder.as;
  Operands operands = operands_of(builder.instruction());
  auto read = [&](std::optional<uint32_t> reg) { return reg ? builder.get(*reg) : as.constant(Value::absent()); };
  Node* first = operands.capture ? builder.load_box(builder.captured_box(*operands.capture)) : read(operands.first);
  as.call(Notes::observer(), {as.pointer(&site), first, read(operands.second)});
}

}  // namespace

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
  Node* offset = integer(Op::IntMultiply, byte, integer(sizeof(String*)));
  return load(emit(Op::IntAdd, type::kPointer, {pointer(runtime.characters().data()), offset}), field::kStringEntry);
}

std::unique_ptr<Graph> build_graph(Runtime& runtime, const BuildRequest& request) {
  Code& code = code_of(*request.function);
  const CodeDescription& description = code.description;
  auto graph = std::make_unique<Graph>();
  graph->runtime = &runtime;
  graph->entry = {&code, request.loop_head, description.parameter_count, description.is_variadic};
  graph->name = fmt::format("{}:{} {}", description.source->display_name,
                            request.loop_head ? code.lines[*request.loop_head] : description.first_line,
                            request.loop_head ? "(loop)" : description.name);

  if (runtime.profile_probe != nullptr && !runtime.traces_calls)
    graph->origins = {{}, {&code, request.loop_head.value_or(0), 0}};
  Compilation compilation(*graph, runtime, request);
  Node* function = compilation.load(compilation.address(0), field::kFunction);
  if (request.function->is_embedded()) {
    function =
        compilation.emit(Op::IntSubtract, type::kJsObject, {function, compilation.integer(Function::kEmbeddedOffset)});
  }
  Builder(compilation, {&code, function}).build_root();
  return graph;
}

Builder::Builder(Compilation& compilation, const Placement& placement)
    : as(compilation),
      placement_(placement),
      code_(*placement.code),
      loops_(find_loops(code_)),
      base_(placement.arguments),
      registers_(code_.description.frame_size),
      function_(placement.function) {
  as.hold(code_.owner);
  const History* history = History::of(code_);
  if (history != nullptr && history->only_closure != nullptr && placement.boxes == nullptr &&
      unchecked(function_)->op != Op::NewClosure) {
    code_.single_closure.add(as.request.dependent);
    function_ = as.constant(history->only_closure->value());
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
  return as.graph().add(std::move(state));
}

FrameState* Builder::checkpoint() {
  if (placement_.boxes != nullptr) return as.checkpoint = placement_.caller;
  if (as.checkpoint == nullptr) as.checkpoint = state_below(UINT32_MAX);
  return as.checkpoint;
}

bool Builder::may_guess() const {
  const History* history = History::of(code_);
  return history == nullptr || !history->failed_guesses.contains(index_);
}

void Builder::guess_from_here() { guess_ = {ExitReason::kGuess, &code_, index_}; }

ExitReason Builder::exit_reason() const {
  return guess_.value_or(as.request.is_cautious ? ExitReason{ExitReason::kGuess, &code_, index_} : ExitReason{});
}

void Builder::guard(Node* condition) {
  if (condition->type == type::kTrue) return;
  as.emit({.op = Op::Guard, .inputs = {condition}, .state = checkpoint(), .reason = exit_reason()});
}

Node* Builder::check_type(Node* value, Type wanted) {
  if (value->is(wanted)) return value;
  Node* checked = as.emit(
      {.op = Op::CheckType, .inputs = {value}, .number = wanted, .state = checkpoint(), .reason = exit_reason()});
  refine(value, checked);
  return checked;
}

// What one arm has checked does not hold after it.
void Builder::refine(Node* value, Node* better) {
  if (arm_depth_ == 0 && !has_split_) std::ranges::replace(registers_, value, better);
}

void Builder::exit(ExitReason::Kind kind) { as.emit({.op = Op::Exit, .state = checkpoint(), .reason = {kind}}); }

Node* Builder::if_else(Node* condition, const Assembler::Arm& if_true, const Assembler::Arm& if_false) {
  FrameState* before = checkpoint();
  bool had_effect = false;
  auto run = [&](const Assembler::Arm& arm) {
    as.checkpoint = before;
    Node* value = arm();
    had_effect |= as.checkpoint != before;
    return value;
  };
  arm_depth_++;
  Node* result = as.if_else(condition, [&] { return run(if_true); }, [&] { return run(if_false); });
  arm_depth_--;
  as.checkpoint = had_effect ? nullptr : before;
  return result;
}

Node* Builder::slots_in_use() {
  Node* size = as.integer(base_ + code_.description.frame_size);
  if (!instruction_.takes_open) return size;
  return as.integer(Op::IntAdd, size,
                    open_.open_count != nullptr ? open_.open_count : as.integer(std::ssize(open_.fixed)));
}

Node* Builder::call_slow_path() {
  if (Notes* notes = as.request.notes) observe_slow_path(*this, notes->generic_site(code_, index_));
  FrameState* state = state_below(UINT32_MAX);
  std::vector<uint16_t> uses = register_effects(code_, instruction_).uses;
  for (FrameState::Register& live : state->registers) {
    if (live.index >= FrameRecord::kFirstSavedArgument) break;
    bool is_open = instruction_.takes_open && live.index >= first_open_register(instruction_);
    if (is_open || std::ranges::count(uses, live.index) != 0) {
      as.store_register(as.address(slot_of(live.index)), std::exchange(live.value, nullptr));
    }
  }
  as.store(as.address(base_), field::kFunction, function_);
  if (state->open_count) as.store(as.address(base_), field::kOpenCount, as.integer(*state->open_count));
  Node* jumped = as.emit({.op = Op::SlowPath,
                          .type = type::kBoolean,
                          .inputs = {slots_in_use()},
                          .number = static_cast<int64_t>(instruction_.opcode),
                          .pointer = code_.instructions + index_,
                          .state = state});
  did_effect();
  return jumped;
}

Node* Builder::generic_value() {
  call_slow_path();
  return as.load_register(slot_of(instruction_.a));
}

void Builder::build_generic() {
  Node* jumped = call_slow_path();
  if (!falls_through(instruction_.opcode)) return exit(ExitReason::kPlanned);  // It has thrown.
  if (jumps(instruction_.opcode)) jump_if(jumped);
  for (uint16_t reg : register_effects(code_, instruction_).defs) set(reg, as.load_register(slot_of(reg)));
  bool is_open = instruction_.opcode == Opcode::LoadVarargs
                     ? instruction_.b == kOpen
                     : instruction_.opcode == Opcode::CallMany && instruction_.c == kOpen;
  if (is_open) open_ = {{}, as.load(as.address(base_), field::kOpenCount), slot_of(instruction_.a)};
}

void Builder::note_origin() {
  std::vector<Origin>& origins = as.graph().origins;
  if (origins.empty()) return;
  as.origin = static_cast<uint32_t>(origins.size());
  origins.push_back({&code_, index_, placement_.caller_origin});
}

void Builder::build_instruction() {
  note_origin();
  guess_.reset();
  has_split_ = false;
  if (as.request.notes != nullptr) did_effect();  // So that an exit is at the instruction that caused it.
  if (last_index_ && index_ > *last_index_) {
    did_effect();  // Going back to a checkpoint inside the loop could enter this code again.
    return exit(ExitReason::kPlanned);
  }
  if (code_.traps && code_.traps->is_set[index_]) build_trap();
  if (!as.is_reachable()) return;
  if (as.runtime.options.stress_deopt && info(instruction_.opcode).feedback != FeedbackKind::None) {
    as.emit({.op = Op::Guard,
             .inputs = {as.call(helper::survives_stress(), {})},
             .state = checkpoint(),
             .reason = {ExitReason::kPlanned}});
  }
  if (instruction_.opcode >= Opcode::JsAdd) return build_js_instruction(*this);
  if (instruction_.opcode > Opcode::Probe) return build_lua_instruction(*this);
  build_common_instruction();
}

void Builder::build_common_instruction() {
  const Instruction& in = instruction_;
  auto name = [&] { return code_.constants()[in.x].as_string(); };
  switch (in.opcode) {
    case Opcode::Move: return set(in.a, get(in.b));
    case Opcode::LoadNil:
      for (uint32_t i = 0; i < in.b; i++) set(in.a + i, as.nil());
      return;
    case Opcode::LoadBoolean: return set(in.a, as.boolean(in.b != 0));
    case Opcode::LoadInteger: return set(in.a, as.integer(in.x));
    case Opcode::LoadConstant: return set(in.a, code_constant(in.x));
    case Opcode::LoadVarargs: return build_load_varargs();
    case Opcode::NewBox: return set(in.a, as.emit(Op::NewBox, type::kBox, {get(in.a)}));
    case Opcode::GetBox: return set(in.a, load_box(as.as(get(in.b), type::kBox)));
    case Opcode::SetBox: return store_box(as.as(get(in.a), type::kBox), get(in.b));
    case Opcode::GetCapture: return set(in.a, load_box(captured_box(in.b)));
    case Opcode::SetCapture: return store_box(captured_box(in.b), get(in.a));
    case Opcode::NewClosure: return build_new_closure();
    case Opcode::NewObject: return build_new_object();
    case Opcode::InitField: return build_init_field();
    case Opcode::InitElements: return build_init_elements();
    case Opcode::GetField: return set(in.a, load_property(get(in.b), name()));
    case Opcode::GetCapturedField: return set(in.a, load_property(load_box(captured_box(in.b)), name()));
    case Opcode::GetMethod: {
      Node* method = load_property(get(in.b), name());
      set(in.a + kHeaderSlots, get(in.b));
      return set(in.a, method);
    }
    case Opcode::SetField: return store_property(get(in.b), name(), get(in.a));
    case Opcode::SetCapturedField: return store_property(load_box(captured_box(in.b)), name(), get(in.a));
    case Opcode::GetIndex: return build_get_index();
    case Opcode::SetIndex: return build_set_index();
    case Opcode::Jump:
    case Opcode::Loop: return jump();
    case Opcode::JumpIfNil: return jump_if(as.is_nil(get(in.a)));
    case Opcode::JumpUnlessNil: return jump_if(as.negate(as.is_nil(get(in.a))));
    case Opcode::Call:
    case Opcode::CallMany:
    case Opcode::TailCall: return build_call_instruction();
    case Opcode::ReturnNone: return deliver(placement_.sink, {});
    case Opcode::Return: return deliver(placement_.sink, {{get(in.a)}});
    case Opcode::ReturnMany: return deliver(placement_.sink, operand_values(in.a));
    default: WEFT_CHECK(false);
  }
}

}  // namespace weft::jit
