#include "vm/wasm/translator.h"

#include <algorithm>

#include "vm/ops/interpreter.h"
#include "vm/support/one_of.h"

namespace weft::wasm {
namespace {

constexpr ValueType kI32 = ValueType::I32, kI64 = ValueType::I64;

// The locals that may be read before they are assigned, which alone must be cleared on entry. A branch may skip an
// assignment, so one counts only until the end of its block. On the way, this notes whether any operator is on vectors.
std::vector<bool> find_unassigned(Reader reader, size_t local_count, bool& has_vectors) {
  using enum Action;
  std::vector<bool> is_assigned(local_count), is_unassigned(local_count);
  std::vector<uint32_t> assignments;
  // For each open block, how many assignments came before it. A loop has no count, since no branch goes to its end.
  std::vector<std::optional<size_t>> blocks{0};
  for (Decoded decoded; !reader.is_at_end();) {
    reader.instruction(decoded);
    Action action = decoded.row->action;
    has_vectors |= decoded.row->is_vector;
    if (action == GetLocal && !is_assigned[decoded.index]) is_unassigned[decoded.index] = true;
    if (is_one_of(action, SetLocal, TeeLocal) && !is_assigned[decoded.index])
      is_assigned[assignments.emplace_back(decoded.index)] = true;
    if (opens_block(action)) blocks.push_back(action != Loop ? std::optional(assignments.size()) : std::nullopt);
    if (!ends_part(action)) continue;
    for (; assignments.size() > blocks.back().value_or(SIZE_MAX); assignments.pop_back())
      is_assigned[assignments.back()] = false;
    if (closes_block(action)) blocks.pop_back();
  }
  return is_unassigned;
}

Opcode opcode_for(const Operator& row) {
  using enum Action;
  bool is_narrow = type_of(row.in) == kI32;
  if (row.may_trap()) return Opcode::WasmComputeOrTrap;
  if (is_float(row.in) || is_float(row.out)) {
    if (row.in != Lane::F64 || !is_one_of(row.action, Add, Multiply)) return Opcode::WasmCompute;
    return row.action == Add ? Opcode::WasmFloatAdd : Opcode::WasmFloatMultiply;
  }
  switch (row.action) {
    case And: return Opcode::WasmAnd;
    case Or: return Opcode::WasmOr;
    case Xor: return Opcode::WasmXor;
    case Add: return is_narrow ? Opcode::WasmAdd32 : Opcode::WasmAdd64;
    case Convert: return row.in == Lane::U32 ? Opcode::WasmZeroExtend : Opcode::WasmWrap;
    case Subtract: return is_narrow ? Opcode::WasmSubtract32 : Opcode::WasmCompute;
    case Multiply: return is_narrow ? Opcode::WasmMultiply32 : Opcode::WasmCompute;
    case ShiftLeft: return is_narrow ? Opcode::WasmShiftLeft32 : Opcode::WasmCompute;
    case ShiftRight:
      if (!is_narrow) return Opcode::WasmCompute;
      return is_signed(row.in) ? Opcode::WasmShiftRight32 : Opcode::WasmShiftRightUnsigned32;
    default: return Opcode::WasmCompute;
  }
}

const Operator& scalar_access(Action action, Lane lane) {
  return find_operator(action, lane, type_of(lane) == kI64 ? Lane::I64 : Lane::I32, false);
}

const Operator& vector_operator(Action action, Lane lane) { return find_operator(action, lane, lane, true); }

WEFT_CONVENTION Returned enter_lazily(Thread* thread, Value* arguments, uintptr_t count, Executable* lazy) {
  Executable* code = &translate(*thread, *static_cast<Code*>(lazy));
  [[clang::musttail]] return code->entry(thread, arguments, count, code);
}

}  // namespace

Function* create_lazy_function(Thread& thread, ModuleInstance& instance, uint32_t index) {
  CodeDescription description = describe_function(instance, FunctionInfo::Role::Body, index);
  instance.lines->describe_briefly(instance.module().functions[index], description);
  Code* code = CodeBuilder::make_empty(*thread.runtime, enter_lazily, std::move(description));
  code->is_lazy = true;
  return Function::create(*thread.runtime, code, 0);
}

Code& translate(Thread& thread, Code& lazy) {
  if (!lazy.description.children.empty()) return *lazy.description.children[0];
  ModuleInstance& instance = ModuleInstance::of(lazy);
  uint32_t index = FunctionInfo::of(lazy).index;
  Code& code = Translator(thread, instance, index).run();
  thread.runtime->heap.will_change(*lazy.owner);
  lazy.description.children.push_back(&code);
  thread.runtime->heap.will_change(*instance.functions[index]);
  instance.functions[index]->executable = &code;
  return code;
}

Translator::Translator(Thread& thread, ModuleInstance& instance, uint32_t index)
    : thread_(thread),
      instance_(instance),
      module_(instance.module()),
      function_(module_.functions[index]),
      reader_(module_.reader_of(function_)) {
  builder_.description = describe_function(instance, FunctionInfo::Role::Body, index);
  info_ = static_cast<FunctionInfo*>(builder_.description.language_data.get());
  lines_ = instance.lines->describe(function_, builder_.description);
}

Code& Translator::run() {
  begin_function();
  while (!blocks_.empty()) {
    reader_.instruction(decoded_);
    int line = lines_.line_at(decoded_.offset);
    if (std::exchange(line_, line) != line && is_reachable_) builder_.begin_statement(line);
    is_reachable_ ? translate_instruction() : skip_instruction();
  }
  for (uint16_t reg = 0; thread_.runtime->options.keeps_scopes && reg < info_->locals.size(); reg++)
    builder_.description.locals.push_back({"", reg, blocks_begin_, builder_.next_index()});
  return finish_code(thread_, builder_);
}

void Translator::begin_function() {
  constexpr uint32_t kGapWorthAnInstruction = 3;
  read_locals(reader_, *function_.signature, local_types_);
  for (ValueType type : local_types_) {
    local_registers_.push_back(static_cast<uint16_t>(info_->locals.size()));
    append_registers(info_->locals, type);
    info_->has_vectors |= type == ValueType::V128;
  }
  reserve_registers(next_home() + 1);
  if (instance_.memory != nullptr) constant(Value::pointer(instance_.memory));
  line_ = builder_.description.first_line;
  emit(Opcode::Enter, builder_.description.parameter_count);

  std::vector<bool> is_unassigned = find_unassigned(reader_, local_types_.size(), info_->has_vectors);
  for (size_t local = function_.signature->parameters.size(); local < local_types_.size(); local++) {
    if (!is_unassigned[local] && !thread_.runtime->options.keeps_scopes) continue;
    uint32_t reg = local_registers_[local];
    const Instruction& last = builder_.at(builder_.next_index() - 1);
    if (last.opcode != Opcode::WasmZero || reg >= last.a + last.b + kGapWorthAnInstruction) emit(Opcode::WasmZero, reg);
    Instruction& zero = builder_.at(builder_.next_index() - 1);
    zero.b = static_cast<uint16_t>(reg + registers_for(local_types_[local]) - zero.a);
  }
  blocks_begin_ = builder_.next_index();
  blocks_.push_back({Action::Block, {}, function_.signature->results, 0, next_home(), blocks_begin_});
  builder_.begin_statement(line_);
}

void Translator::translate_instruction() {
  using enum Action;
  const Operator& row = *decoded_.row;
  uint32_t index = decoded_.index, second = decoded_.second_index;
  switch (row.action) {
    case Nop: return;
    case Drop: return void(pop());
    case Select:
    case SelectTyped: return select();
    case GetLocal: return push_register(local_types_[index], local_registers_[index]);
    case SetLocal: return set_local(index);
    case TeeLocal: set_local(index); return push_register(local_types_[index], local_registers_[index]);
    case GetGlobal: return get_global(*instance_.globals[index]);
    case SetGlobal: return set_global(*instance_.globals[index]);
    case Null: return emit_result(decoded_.type, Opcode::LoadNil, 1);
    case IsNull: return test_for_null();
    case FunctionReference:
      return emit_result(ValueType::FuncRef, Opcode::LoadConstant, 0, 0, constant(instance_.functions[index]));
    case GetElement: return take_step(RareStep::GetElement, 1, {index}, only(module_.tables[index].element));
    case SetElement: return take_step(RareStep::SetElement, 2, {index});
    case InitTable: return take_step(RareStep::InitTable, 3, {index, second});
    case DropElements: return take_step(RareStep::DropElements, 0, {index});
    case CopyTable: return take_step(RareStep::CopyTable, 3, {index, second});
    case GrowTable: return take_step(RareStep::GrowTable, 2, {index}, only(kI32));
    case TableSize: return take_step(RareStep::TableSize, 0, {index}, only(kI32));
    case FillTable: return take_step(RareStep::FillTable, 3, {index});
    case MemorySize: return take_step(RareStep::MemorySize, 0, {}, only(kI32));
    case GrowMemory: return take_step(RareStep::GrowMemory, 1, {}, only(kI32));
    case InitMemory: return take_step(RareStep::InitMemory, 3, {index});
    case DropData: return take_step(RareStep::DropData, 0, {index});
    case CopyMemory: return take_step(RareStep::CopyMemory, 3, {});
    case FillMemory: return take_step(RareStep::FillMemory, 3, {});
    case Load:
    case LoadVector: return load(row);
    case Store:
    case StoreVector: return store(row);
    case Constant: return push(row.result, Operand::kConstant, decoded_.bits);
    default:
      if (row.action < Drop) return translate_control();
      if (is_access(row.action)) return access_lanes(row);
      return row.is_vector ? compute_vector(row) : compute(row);
  }
}

void Translator::set_local(uint32_t index) {
  Operand value = pop();
  settle_registers(local_registers_[index]);
  move(value, local_registers_[index]);
}

void Translator::get_global(Global& global) {
  auto [type, is_mutable] = global.type;
  if (is_reference(type)) return take_step(RareStep::GetGlobal, 0, {decoded_.index}, only(type));
  ValueType part = type == ValueType::V128 ? kI64 : type;
  for (uint64_t& bits : std::span(global.bits, registers_for(type))) {
    is_mutable
        ? emit_result(part, Opcode::WasmGetGlobal, static_cast<uint32_t>(part), 0, constant(Value::pointer(&bits)))
        : push(part, Operand::kConstant, bits);
  }
  if (type == ValueType::V128) join_halves();
}

void Translator::set_global(Global& global) {
  if (is_reference(global.type.type)) return take_step(RareStep::SetGlobal, 1, {decoded_.index});
  uint32_t reg = register_of(pop());
  for (uint64_t& bits : std::span(global.bits, registers_for(global.type.type)))
    emit(Opcode::WasmSetGlobal, reg++, 0, 0, constant(Value::pointer(&bits)));
}

void Translator::select() {
  uint16_t condition = register_of(pop()), second = register_of(pop());
  settle_top(1);
  for (uint32_t half = 0; half < registers_for(stack_.back().type); half++)
    emit(Opcode::WasmSelect, stack_.back().home + half, second + half, condition);
}

void Translator::test_for_null() {
  uint16_t reference = register_of(pop()), answer = next_home() + 1;
  reserve_registers(answer + 1);
  copy({kI32, Operand::kConstant, 0, 1}, answer);
  std::vector jumps{emit(Opcode::JumpIfNil, reference)};
  copy({kI32, Operand::kConstant, 0, 0}, answer);
  bind(jumps);
  emit_result(kI32, Opcode::Move, answer);
}

void Translator::load(const Operator& row) {
  using enum Opcode;
  constexpr Opcode kByLane[] = {WasmLoadVector, WasmLoadI8, WasmLoadU8, WasmLoadI16, WasmLoadU16, WasmLoadI32,
                                WasmLoadU32,    WasmLoad64, WasmLoad64, WasmLoadI32, WasmLoad64};
  uint16_t address = register_of(pop());
  emit_result(row.result, kByLane[row.is_vector ? 0 : static_cast<size_t>(row.in)], address, row.code(),
              decoded_.index);
}

void Translator::store(const Operator& row) {
  using enum Opcode;
  constexpr Opcode kBySize[] = {WasmStore8, WasmStore16, WasmStore32, WasmStore64};
  uint16_t value = register_of(pop()), address = register_of(pop());
  emit(row.is_vector ? WasmStoreVector : kBySize[std::countr_zero(bytes_of(row.in))], value, address, row.code(),
       decoded_.index);
}

// These need no instruction of their own: each is a load or store of one number, and an operator on the vector.
void Translator::access_lanes(const Operator& row) {
  switch (row.action) {
    case Action::LoadSplat:
      load(scalar_access(Action::Load, row.in));
      return compute_vector(vector_operator(Action::Splat, row.in));
    case Action::LoadExtend:
      load(scalar_access(Action::Load, Lane::I64));
      compute_vector(vector_operator(Action::Splat, Lane::I64));
      return compute_vector(find_operator(Action::Convert, row.in, widened(row.in), true));
    case Action::LoadZero:
      load(find_operator(Action::Load, row.in == Lane::I32 ? Lane::U32 : row.in, Lane::I64, false));
      push(kI64, Operand::kConstant, 0);
      return join_halves();
    case Action::StoreLane:
      compute_vector(vector_operator(Action::ExtractLane, row.in));
      return store(scalar_access(Action::Store, row.in));
    default: {
      push_register(kI32, register_of(stack_.end()[-2]));
      load(scalar_access(Action::Load, row.in));
      compute_vector(vector_operator(Action::ReplaceLane, row.in));
      Operand vector = pop();
      move(vector, pop().home);
      push(ValueType::V128);
    }
  }
}

void Translator::compute(const Operator& row) {
  if (compute_with_integer(row) || defer_comparison(row)) return;
  uint16_t right = register_of(pop()), left = row.operand_count == 2 ? register_of(pop()) : right;
  emit_result(row.result, opcode_for(row), left, right, row.code());
}

bool Translator::compute_with_integer(const Operator& row) {
  using enum Action;
  if (row.in != Lane::I32 || !is_one_of(row.action, Add, Subtract, And, ShiftLeft) ||
      stack_.back().place != Operand::kConstant)
    return false;
  uint64_t integer = pop().source;
  Opcode opcode = row.action == And         ? Opcode::WasmAndInteger
                  : row.action == ShiftLeft ? Opcode::WasmShiftLeftInteger
                                            : Opcode::WasmAddInteger;
  emit_result(kI32, opcode, register_of(pop()), 0, static_cast<int64_t>(row.action == Subtract ? -integer : integer));
  return true;
}

// A comparison of integers that a branch follows at once is not emitted. The branch does the comparing instead.
bool Translator::defer_comparison(const Operator& row) {
  using enum Action;
  if ((row.action != IsZero && !is_comparison(row.action)) || is_float(row.in) ||
      !is_one_of(kOperators[reader_.peek()].action, If, BranchIf))
    return false;
  uint16_t right = register_of(pop()), left = row.operand_count == 2 ? register_of(pop()) : right;
  Opcode less = is_signed(row.in) ? Opcode::WasmIfLess : Opcode::WasmIfBelow;
  if (is_one_of(row.action, Greater, LessEqual)) std::swap(left, right);
  Opcode opcode = row.action == IsZero                     ? Opcode::WasmIfZero
                  : is_one_of(row.action, Equal, NotEqual) ? Opcode::WasmIfEqual
                                                           : less;
  deferred_condition_ = {with_sense(opcode, !is_one_of(row.action, NotEqual, LessEqual, GreaterEqual)), left, right};
  return true;
}

void Translator::compute_vector(const Operator& row) {
  size_t count = row.operand_count;
  auto add = [&](ValueType type, uint64_t bits) { push(type, Operand::kConstant, bits), count++; };
  if (row.immediates == Immediates::Lane) add(kI32, decoded_.lane);
  if (row.immediates == Immediates::Vector) add(kI64, decoded_.bits), add(kI64, decoded_.high_bits);
  replace_operands(Opcode::WasmVector, static_cast<int32_t>(row.code()), count, row.results());
}

void Translator::join_halves() {
  const Operator& row = vector_operator(Action::FromHalves, Lane::I64);
  replace_operands(Opcode::WasmVector, static_cast<int32_t>(row.code()), 2, row.results());
}

void Translator::take_step(RareStep step, size_t operand_count, std::initializer_list<uint32_t> immediates,
                           Types results) {
  for (uint32_t immediate : immediates) push(kI32, Operand::kConstant, immediate);
  replace_operands(Opcode::WasmRareStep, static_cast<int32_t>(step), operand_count + immediates.size(), results);
}

void Translator::replace_operands(Opcode opcode, int32_t x, size_t count, Types results) {
  settle_top(count);
  uint16_t end = next_home();
  stack_.resize(stack_.size() - count);
  emit(opcode, next_home(), end - next_home(), registers_for(results), x);
  push(results);
}

}  // namespace weft::wasm
