// Gives variables their registers while the code is being written, from first to last.
//
// A variable that must give up its register is *spilled*: it gets a stack slot, and a store to that is put in where the
// variable was defined. So the slot is right on every path, and all that differs from one path to another is what the
// registers hold. The first jump to a block settles that for the block, and later ones move things to fit.
#pragma once

#include "jit/quick/lifetimes.h"
#include "jit/quick/x86_64/mover.h"

namespace weft::jit::quick {

using RegisterSet = uint32_t;
constexpr RegisterSet set_of(std::initializer_list<Register> registers) {
  RegisterSet set = 0;
  for (Register reg : registers) set |= RegisterSet{1} << reg;
  return set;
}
inline constexpr RegisterSet kAllRegisters = ~set_of({rsp, rbp, kScratch, kFloatScratch});

class Allocator {
 public:
  Allocator(Program& program, Encoder& encoder);

  void enter_function(std::span<const Register> parameters);
  void begin_block(uint32_t index);
  void begin_instruction(uint32_t position);
  void end_definition(Id id);  // Once its register has the value.
  size_t frame_bytes() const { return slots_.size() * sizeof(uint64_t); }

  bool is_needed(Id id) const { return id != kNoId && lifetimes_.is_needed(id); }
  bool can_overwrite(Id id) const { return homes_[id].reg != kNoRegister && lifetimes_.end_of(id) <= now_; }
  RegisterSet outliving() const;  // Those whose variables are needed after this instruction.
  Location locate(Id id) const;

  // These three keep an input in place until the instruction ends. Call them before defining any result.
  void hold(Id id) { pinned_ |= homes_[id].reg != kNoRegister ? set_of({homes_[id].reg}) : 0; }
  Register load(Id id);
  Operand operand(Id id);

  Register define(Id id, Register wish = kNoRegister);  // May reuse the register of an input that is dead.
  Register define_as_copy(Id id, Id source);            // May reuse the source's register, but no other input's.
  void define_in(Id id, Register reg);                  // The register must have been vacated.

  // Finds other places for what must outlive this instruction. The registers keep their contents for now.
  void vacate(RegisterSet registers);
  void spill(Id id);

  // Adds what must be moved on the way to the block.
  void plan_jump(uint32_t index, std::span<const Id> arguments, std::vector<Move>& moves);

 private:
  using Holders = std::array<Id, kRegisterCount>;
  struct Home {
    Register reg = kNoRegister;
    Register defined_in = kNoRegister;  // None for a parameter that is passed in its slot.
    int32_t slot = 0;                   // Its offset in the frame.
    Encoder::Gap store{};
    const Block* block = nullptr;  // Of a parameter.
  };

  RegisterSet registers_for(Id id) const;
  RegisterSet free_registers(uint32_t from) const;
  Register choose(Id id, RegisterSet free, RegisterSet may_evict, Register wish);
  Register least_wanted(const Holders& holders, RegisterSet among);
  void assign(Id id, Register reg);
  int32_t take_slot(Id id);
  void settle(uint32_t index, std::span<const Id> arguments);

  const Program& program_;
  Lifetimes lifetimes_;
  Encoder& encoder_;
  Mover mover_{encoder_};
  std::vector<Home> homes_;
  Holders holders_{};
  std::vector<Holders> at_entry_;  // By block.
  std::vector<uint32_t> slots_;    // Until when each is taken.
  RegisterSet pinned_ = 0;         // For this instruction.
  uint32_t now_ = 0;
};

}  // namespace weft::jit::quick
