// Copies words among registers, the frame and constants. No move changes the flags.
#pragma once

#include "jit/quick/x86_64/encoder.h"
#include "vm/stack/safepoint.h"

namespace weft::jit::quick {

// Never given to a variable.
inline constexpr Register kScratch = r11, kFloatScratch = xmm15;

// Here a Location has a Register's own number.
constexpr Location in(Register reg) { return {Location::kRegister, reg}; }

struct Move {
  Location to, from;
};

class Mover {
 public:
  explicit Mover(Encoder& encoder) : encoder_(encoder) {}

  Operand operand_for(Location location);
  void move(Location to, Location from);
  void move_at_once(std::vector<Move>& moves);  // As if all were read before any was written. Leaves the list empty.

 private:
  void load_constant(Register to, int64_t bits);

  Encoder& encoder_;
};

}  // namespace weft::jit::quick
