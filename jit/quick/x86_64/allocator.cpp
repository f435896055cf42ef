#include "jit/quick/x86_64/allocator.h"

#include <algorithm>
#include <bit>

namespace weft::jit::quick {
namespace {

constexpr RegisterSet kGeneralRegisters = kAllRegisters & (set_of({xmm0}) - 1);

Register first_of(RegisterSet set) { return static_cast<Register>(std::countr_zero(set)); }
bool contains(RegisterSet set, Register reg) { return reg != kNoRegister && (set & set_of({reg})) != 0; }

}  // namespace

Allocator::Allocator(Program& program, Encoder& encoder)
    : program_(program),
      lifetimes_(program),
      encoder_(encoder),
      homes_(program.variables.size()),
      at_entry_(program.blocks.size()) {}

void Allocator::enter_function(std::span<const Register> parameters) {
  for (size_t i = 0; Id id : program_[program_.blocks[0].parameters]) {
    homes_[id].defined_in = parameters[i++];
    at_entry_[0][homes_[id].defined_in] = id;
  }
}

void Allocator::begin_block(uint32_t index) {
  // A dead end is placed last but runs earlier, while variables that now look dead still own their slots.
  if (now_ == program_.dead_ends_begin) std::ranges::fill(slots_, kNever);
  for (Id id : lifetimes_.inputs_of(index)) lifetimes_.keep_for_ever(id);

  if (holders_ != at_entry_[index]) {
    for (Id id : holders_) homes_[id].reg = kNoRegister;
    holders_ = at_entry_[index];
    for (uint8_t reg = 0; reg < kRegisterCount; reg++)
      if (holders_[reg] != kNoId) homes_[holders_[reg]].reg = static_cast<Register>(reg);
  }
  for (Id id : program_[program_.blocks[index].parameters]) end_definition(id);
}

void Allocator::begin_instruction(uint32_t position) {
  now_ = position;
  pinned_ = 0;
}

void Allocator::end_definition(Id id) {
  if (is_needed(id) && homes_[id].reg != kNoRegister) homes_[id].store = encoder_.leave_gap();
}

RegisterSet Allocator::registers_for(Id id) const {
  return program_.variables[id].bank == Bank::Integer ? kGeneralRegisters : kAllRegisters & ~kGeneralRegisters;
}

// The registers that hold nothing needed at `from` or later.
RegisterSet Allocator::free_registers(uint32_t from) const {
  RegisterSet free = 0;
  for (uint8_t reg = 0; reg < kRegisterCount; reg++)
    free |= RegisterSet{lifetimes_.end_of(holders_[reg]) < from} << reg;
  return free & kAllRegisters;
}

RegisterSet Allocator::outliving() const { return kAllRegisters & ~free_registers(now_ + 1); }

Location Allocator::locate(Id id) const {
  const Variable& variable = program_.variables[id];
  if (variable.is_constant) return {Location::kConstant, static_cast<int64_t>(variable.bits)};
  if (homes_[id].reg != kNoRegister) return in(homes_[id].reg);
  WEFT_ASSERT(homes_[id].slot != 0);
  return {Location::kFromFramePointer, homes_[id].slot};
}

Register Allocator::least_wanted(const Holders& holders, RegisterSet among) {
  Register best = kNoRegister;
  std::pair<uint32_t, bool> most{};
  for (; among != 0; among &= among - 1) {
    Id id = holders[first_of(among)];
    std::pair merit{lifetimes_.next_use(id, now_), homes_[id].slot != 0};
    if (best == kNoRegister || merit > most) best = first_of(among), most = merit;
  }
  return best;
}

Register Allocator::choose(Id id, RegisterSet free, RegisterSet may_evict, Register wish) {
  free &= registers_for(id);
  for (Register wished : {homes_[lifetimes_.parameter_fed_by(id)].defined_in, wish})
    if (contains(free, wished)) return wished;
  if (free != 0) return first_of(free);
  Register victim = least_wanted(holders_, may_evict & registers_for(id));
  spill(holders_[victim]);
  return victim;
}

void Allocator::assign(Id id, Register reg) {
  homes_[holders_[reg]].reg = kNoRegister;
  holders_[reg] = id;
  if (id != kNoId) homes_[id].reg = reg;
}

Register Allocator::load(Id id) {
  Register reg = homes_[id].reg;
  if (reg == kNoRegister) {
    reg = choose(id, free_registers(now_) & ~pinned_, ~pinned_, kNoRegister);
    mover_.move(in(reg), locate(id));
    assign(program_.variables[id].is_constant ? kNoId : id, reg);
  }
  pinned_ |= set_of({reg});
  return reg;
}

Operand Allocator::operand(Id id) {
  bool stays_in_memory = homes_[id].reg == kNoRegister &&
                         (program_.variables[id].is_constant || lifetimes_.next_use(id, now_ + 1) == kNever);
  return stays_in_memory ? mover_.operand_for(locate(id)) : load(id);
}

void Allocator::define_in(Id id, Register reg) {
  assign(id, reg);
  homes_[id].defined_in = reg;
  pinned_ |= set_of({reg});
}

Register Allocator::define(Id id, Register wish) {
  Register reg = choose(id, free_registers(now_ + 1), ~pinned_, wish);
  define_in(id, reg);
  return reg;
}

Register Allocator::define_as_copy(Id id, Id source) {
  Register reg = homes_[source].reg;
  if (!can_overwrite(source)) {
    Location from = locate(source);
    hold(source);
    reg = choose(id, free_registers(now_) & ~pinned_, ~pinned_, kNoRegister);
    mover_.move(in(reg), from);
  }
  define_in(id, reg);
  return reg;
}

void Allocator::vacate(RegisterSet registers) {
  RegisterSet free = free_registers(now_) & ~registers & ~pinned_;
  for (; registers != 0; registers &= registers - 1) {
    Register reg = first_of(registers);
    Id id = holders_[reg];
    assign(kNoId, reg);
    if (lifetimes_.end_of(id) <= now_) continue;
    RegisterSet refuges = free & registers_for(id);
    if (refuges == 0 || lifetimes_.next_use(id, now_ + 1) == kNever) {
      spill(id);
      continue;
    }
    mover_.move(in(first_of(refuges)), in(reg));
    assign(id, first_of(refuges));
    free &= ~set_of({first_of(refuges)});
  }
}

// A parameter's slot may be written by any jump to its block.
int32_t Allocator::take_slot(Id id) {
  const Block* block = homes_[id].block;
  uint32_t from = block != nullptr ? block->first_edge : program_.variables[id].defined_at;
  auto slot = std::ranges::find_if(slots_, [&](uint32_t taken_until) { return taken_until < from; });
  if (slot == slots_.end()) slot = slots_.insert(slot, 0);
  *slot = std::max(lifetimes_.end_of(id), block != nullptr ? block->loop_end : 0);
  return -static_cast<int32_t>((slot - slots_.begin() + 1) * sizeof(uint64_t));
}

void Allocator::spill(Id id) {
  Home& home = homes_[id];
  if (home.slot != 0 || program_.variables[id].is_constant) return;
  home.slot = take_slot(id);
  if (home.defined_in != kNoRegister)
    encoder_.fill(home.store, [&] { mover_.move({Location::kFromFramePointer, home.slot}, in(home.defined_in)); });
}

void Allocator::settle(uint32_t index, std::span<const Id> arguments) {
  const Block& block = program_.blocks[index];
  Holders& holders = at_entry_[index];
  if (block.is_dead_end) {
    for (Id id : lifetimes_.inputs_of(index))
      if (homes_[id].reg != kNoRegister) holders[homes_[id].reg] = id;
    return;
  }
  RegisterSet free = free_registers(block.position);
  for (RegisterSet rest = kAllRegisters & ~free; rest != 0; rest &= rest - 1) {
    Id id = holders_[first_of(rest)];
    // A value that the block does not use gives up its register, or every other way in would have to load it there.
    bool is_idle = block.is_loop()
                       ? lifetimes_.next_use(id, now_ + 1) > block.loop_end
                       : block.edge_count > 1 && homes_[id].slot != 0 && lifetimes_.next_use(id, now_ + 1) == kNever;
    if (is_idle) spill(id), free |= set_of({first_of(rest)});
    if (!is_idle) holders[first_of(rest)] = id;
  }

  std::span<const Id> parameters = program_[block.parameters];
  auto give = [&](Id parameter, Register reg) {
    holders[reg] = parameter;
    homes_[parameter].defined_in = reg;
    free &= ~set_of({reg});
  };
  RegisterSet of_others = kAllRegisters & ~free;
  for (size_t i = 0; i < parameters.size(); i++) {
    homes_[parameters[i]].block = &block;
    if (is_needed(parameters[i]) && contains(free, homes_[arguments[i]].reg))
      give(parameters[i], homes_[arguments[i]].reg);
  }
  for (Id parameter : parameters) {
    if (!is_needed(parameter) || homes_[parameter].defined_in != kNoRegister) continue;
    RegisterSet own = registers_for(parameter);
    if ((free & own) != 0) {
      give(parameter, first_of(free & own));
    } else if (Register victim = least_wanted(holders, of_others & own);
               victim != kNoRegister &&
               lifetimes_.next_use(holders[victim], now_) > lifetimes_.next_use(parameter, now_)) {
      spill(holders[victim]);
      of_others &= ~set_of({victim});
      give(parameter, victim);
    } else {
      spill(parameter);
    }
  }
}

void Allocator::plan_jump(uint32_t index, std::span<const Id> arguments, std::vector<Move>& moves) {
  const Block& block = program_.blocks[index];
  if (block.first_edge == now_) settle(index, arguments);
  auto add = [&](Location to, Location from) {
    if (to != from) moves.push_back({to, from});
  };
  for (uint8_t reg = 0; reg < kRegisterCount; reg++) {
    Id id = at_entry_[index][reg];
    if (id == kNoId || id == holders_[reg] || homes_[id].block == &block) continue;
    // One that is nowhere was defined on another path only, and so is not really needed there.
    if (homes_[id].reg != kNoRegister || homes_[id].slot != 0) add(in(static_cast<Register>(reg)), locate(id));
  }
  for (size_t i = 0; Id parameter : program_[block.parameters]) {
    const Home& home = homes_[parameter];
    if (is_needed(parameter))
      add(home.defined_in != kNoRegister ? in(home.defined_in) : Location{Location::kFromFramePointer, home.slot},
          locate(arguments[i]));
    i++;
  }
}

}  // namespace weft::jit::quick
