// The frame, jumps and calls.
#include <algorithm>
#include <bit>
#include <ranges>

#include "jit/quick/x86_64/generator.h"

namespace weft::jit::quick {
namespace {

constexpr Register kScriptArguments[] = {r12, r13, r14, r15};
constexpr Register kCArguments[] = {rdi, rsi, rdx, rcx, r8, r9};
constexpr RegisterSet kKeptByC = set_of({rbx, r12, r13, r14, r15});
constexpr Register kCallee = rax;  // Holds the target of an indirect call.
constexpr size_t kStackAlignment = 16;

Location in_dwarf_terms(Location location) {
  constexpr uint8_t kFirstEight[] = {0, 2, 1, 3, 7, 6, 4, 5};
  if (location.kind != Location::kRegister) return location;
  return {Location::kRegister,
          location.value < r8 ? kFirstEight[location.value] : location.value + (location.value >= xmm0)};
}

}  // namespace

bool can_round() { return __builtin_cpu_supports("sse4.1") != 0; }

Output generate(Program& program) { return Generator(program).run(); }

Output Generator::run() {
  encoder_.emit_short(form::kPush, 4, rbp);
  mover_.move(in(rbp), in(rsp));
  Encoder::Gap make_frame = encoder_.leave_gap();
  allocator_.enter_function(kScriptArguments);
  uint32_t origin = 0;
  for (uint32_t position = 0; position < program_.instructions.size(); position++) {
    const Instruction& instruction = program_.instructions[position];
    if (instruction.opcode == Opcode::Nothing) continue;
    allocator_.begin_instruction(position);
    if (instruction.opcode == Opcode::Begin)
      origin = 0;
    else if (instruction.origin != origin)
      output_.origins.push_back({encoder_.here(), origin = instruction.origin});
    generate(instruction);
    allocator_.end_definition(instruction.result);
  }
  auto frame_bytes =
      static_cast<int32_t>(__builtin_align_up(allocator_.frame_bytes() + argument_bytes_, kStackAlignment));
  if (frame_bytes != 0) encoder_.fill(make_frame, [&] { emit_with_immediate(form::kSubtract, 8, rsp, frame_bytes); });

  output_.code = encoder_.finish();
  for (StackMap& map : output_.stack_maps) map.return_offset = encoder_.offset_of(map.return_offset);
  for (Output::Origin& row : output_.origins) row.offset = encoder_.offset_of(row.offset);
  std::ranges::sort(output_.origins, {}, &Output::Origin::offset);
  return std::move(output_);
}

void Generator::generate(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Begin:
      encoder_.section = program_.blocks[instruction.number].is_rare ? Encoder::kRare : Encoder::kUsual;
      encoder_.bind(instruction.number);
      return allocator_.begin_block(instruction.number);
    case Opcode::Jump: return jump(instruction, Flags::Always);
    case Opcode::JumpIf: return jump(instruction, test(instruction, prepare_test(instruction)));
    case Opcode::Call:
      return program_.calls[instruction.number].convention == Convention::Rare ? call_rarely(instruction)
                                                                               : call(instruction);
    case Opcode::TailCall:
      pass_arguments(instruction);
      mover_.move_at_once(moves_);
      encoder_.emit_bytes(form::kLeave, 1);
      return transfer(instruction);
    case Opcode::Return:
      moves_ = {{in(rax), allocator_.locate(instruction.inputs[0])},
                {in(rdx), allocator_.locate(instruction.inputs[1])}};
      mover_.move_at_once(moves_);
      encoder_.emit_bytes(form::kLeave, 1);
      return encoder_.emit_bytes(form::kReturn, 1);
    default: return compute(instruction);
  }
}

void Generator::jump(const Instruction& instruction, Flags flags) {
  auto target = static_cast<Encoder::Label>(instruction.number);
  allocator_.plan_jump(target, program_[instruction.list], moves_);
  if (flags == Flags::Always || moves_.empty()) {
    mover_.move_at_once(moves_);
    return encoder_.jump(target, flags);
  }
  Encoder::Label label = encoder_.new_label();
  bool goes_aside = encoder_.section == Encoder::kUsual && program_.blocks[target].is_rare;
  encoder_.jump(label, goes_aside ? flags : opposite(flags));
  if (goes_aside) {
    encoder_.section = Encoder::kRare;
    encoder_.bind(label);
  }
  mover_.move_at_once(moves_);
  encoder_.jump(target);
  if (goes_aside)
    encoder_.section = Encoder::kUsual;
  else
    encoder_.bind(label);
}

// It only adds to the pending moves, and emits none.
void Generator::pass_arguments(const Instruction& instruction) {
  const Call& call = program_.calls[instruction.number];
  std::span<const Register> general = kCArguments;
  if (call.convention == Convention::Script) general = kScriptArguments;
  size_t general_count = 0, float_count = 0, stack_bytes = 0;
  for (Id id : program_[instruction.list].first(call.argument_count)) {
    Location place;
    if (is_float(id)) {
      place = in(static_cast<Register>(xmm0 + float_count++));
    } else if (general_count < general.size()) {
      place = in(general[general_count++]);
    } else {
      WEFT_CHECK(call.convention == Convention::C);
      place = {Location::kFromStackPointer,
               static_cast<int64_t>(std::exchange(stack_bytes, stack_bytes + sizeof(uint64_t)))};
    }
    moves_.push_back({place, allocator_.locate(id)});
  }
  argument_bytes_ = std::max(argument_bytes_, stack_bytes);
  if (call.target == nullptr) moves_.push_back({in(kCallee), allocator_.locate(instruction.inputs[0])});
}

void Generator::transfer(const Instruction& instruction) {
  bool returns = instruction.opcode == Opcode::Call;
  if (const void* target = program_.calls[instruction.number].target)
    return encoder_.refer(returns ? form::kCall : form::kJump, target);
  encoder_.emit(form::kIndirect, 4, returns ? form::kCallIndirectly : form::kJumpIndirectly, kCallee);
}

// Just after the call.
void Generator::map_frame_state(const Instruction& instruction) {
  const Call& call = program_.calls[instruction.number];
  if (call.safepoint == kNever) return;
  StackMap& map = output_.stack_maps.emplace_back(StackMap{call.safepoint, encoder_.here(), {}});
  map.operands.reserve(instruction.list.count - call.argument_count);
  for (Id id : program_[instruction.list].subspan(call.argument_count))
    map.operands.push_back(in_dwarf_terms(allocator_.locate(id)));
}

void Generator::call(const Instruction& instruction) {
  const Call& call = program_.calls[instruction.number];
  pass_arguments(instruction);
  for (Id id : program_[instruction.list].subspan(call.argument_count)) allocator_.spill(id);
  allocator_.vacate(call.convention == Convention::C ? kAllRegisters & ~kKeptByC : kAllRegisters);
  mover_.move_at_once(moves_);
  transfer(instruction);
  map_frame_state(instruction);
  if (allocator_.is_needed(instruction.result))
    allocator_.define_in(instruction.result, is_float(instruction.result) ? xmm0 : rax);
  if (!allocator_.is_needed(call.second_result)) return;
  allocator_.define_in(call.second_result, rdx);
  allocator_.end_definition(call.second_result);
}

// Spilling for a rare call would cost the usual path a store. So the rare path itself saves the few registers that it
// changes.
void Generator::call_rarely(const Instruction& instruction) {
  pass_arguments(instruction);
  RegisterSet changed = instruction.result != kNoId ? set_of({rax}) : 0;
  for (const Move& move : moves_) changed |= move.to == move.from ? 0 : set_of({static_cast<Register>(move.to.value)});
  Register result = allocator_.is_needed(instruction.result) ? allocator_.define(instruction.result, rax) : rax;
  if (allocator_.is_needed(instruction.result)) changed &= ~set_of({result});
  std::vector<Register> saved;
  for (changed &= allocator_.outliving(); changed != 0; changed &= changed - 1)
    saved.push_back(static_cast<Register>(std::countr_zero(changed)));
  WEFT_ASSERT(saved.empty() || (saved.back() < xmm0 && program_.calls[instruction.number].safepoint == kNever));
  if (saved.size() % 2 != 0) saved.push_back(kScratch);

  for (Register reg : saved) encoder_.emit_short(form::kPush, 4, reg);
  mover_.move_at_once(moves_);
  transfer(instruction);
  map_frame_state(instruction);
  mover_.move(in(result), in(rax));
  for (Register reg : saved | std::views::reverse) encoder_.emit_short(form::kPop, 4, reg);
}

}  // namespace weft::jit::quick
