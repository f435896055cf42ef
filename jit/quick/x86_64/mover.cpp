#include "jit/quick/x86_64/mover.h"

#include <algorithm>
#include <utility>

#include "jit/quick/x86_64/forms.h"

namespace weft::jit::quick {

Operand Mover::operand_for(Location location) {
  if (location.kind == Location::kRegister) return static_cast<Register>(location.value);
  if (location.kind == Location::kConstant) return encoder_.constant(location.value);
  return {location.kind == Location::kFromFramePointer ? rbp : rsp, static_cast<int32_t>(location.value)};
}

void Mover::load_constant(Register to, int64_t bits) {
  if (to >= xmm0)
    return bits == 0 ? encoder_.emit(form::kFloatXor, 4, to, to)
                     : encoder_.emit(form::kLoadDouble, 4, to, encoder_.constant(bits));
  uint8_t bytes = std::in_range<uint32_t>(bits) ? 4 : 8;
  encoder_.emit_short(form::kMoveImmediate, bytes, to);
  encoder_.emit_bytes(bits, bytes);
}

void Mover::move(Location to, Location from) {
  if (to == from) return;
  auto target = static_cast<Register>(to.value), source = static_cast<Register>(from.value);
  if (to.kind == Location::kRegister) {
    if (from.kind == Location::kConstant) return load_constant(target, from.value);
    if (from.kind != Location::kRegister)
      return target >= xmm0 ? encoder_.emit(form::kLoadDouble, 4, target, operand_for(from))
                            : encoder_.emit(form::kMove, 8, target, operand_for(from));
    if (target >= xmm0)
      return source >= xmm0 ? encoder_.emit(form::kMoveFloat, 4, target, source)
                            : encoder_.emit(form::kBitsToFloat, 8, target, source);
    return source >= xmm0 ? encoder_.emit(form::kStoreBitsOfFloat, 8, source, target)
                          : encoder_.emit(form::kMove, 8, target, source);
  }
  if (from.kind == Location::kRegister)
    return source >= xmm0 ? encoder_.emit(form::kStoreDouble, 4, source, operand_for(to))
                          : encoder_.emit(form::kStore, 8, source, operand_for(to));
  if (from.kind == Location::kConstant && std::in_range<int32_t>(from.value)) {
    encoder_.emit(form::kStoreImmediate, 8, 0, operand_for(to));
    return encoder_.emit_bytes(from.value, 4);
  }
  move(in(kFloatScratch), from);
  move(to, in(kFloatScratch));
}

void Mover::move_at_once(std::vector<Move>& moves) {
  while (!moves.empty()) {
    size_t count_before = moves.size();
    for (size_t i = 0; i < moves.size();) {
      Move next = moves[i];
      if (next.to != next.from && std::ranges::find(moves, next.to, &Move::from) != moves.end()) {
        i++;
        continue;
      }
      move(next.to, next.from);
      moves[i] = moves.back();
      moves.pop_back();
    }
    if (moves.size() != count_before) continue;
    // Only cycles are left.
    Location saved = moves[0].to;
    move(in(kScratch), saved);
    std::ranges::find(moves, saved, &Move::from)->from = in(kScratch);
  }
}

}  // namespace weft::jit::quick
