// The instructions, instantiated with holes for operands. This file is not linked: extract_stencils reads its object.
#include "jit/baseline/stencil.h"
#include "vm/interpreter/instructions.h"
#include "vm/ops/handler.h"

// To clang a hole is an address, which lets it be the displacement of a load. But clang believes that an address is
// never zero, so holes that are numbers come from an instruction that it cannot see into.
// Only holes are absolute addresses. Being hidden spares them the table through which the VM's data is reached.
#pragma GCC visibility push(hidden)
extern "C" {
extern char weft_hole_offset_a, weft_hole_offset_b, weft_hole_offset_c;
extern char weft_hole_constant_b, weft_hole_constant_x, weft_hole_feedback;
WEFT_CONVENTION weft::Returned weft_hole_next(weft::Thread*, weft::Value*, uintptr_t, weft::Executable*);
WEFT_CONVENTION weft::Returned weft_hole_target(weft::Thread*, weft::Value*, uintptr_t, weft::Executable*);
}
#pragma GCC visibility pop

#define WEFT_NUMBER_HOLE(type, name, mnemonic)                \
  WEFT_INLINE static type name() {                            \
    type number = 0;                                          \
    asm(mnemonic " $weft_hole_" #name ", %0" : "=r"(number)); \
    return number;                                            \
  }

namespace weft::jit {

struct Holes : ops::State {
  static constexpr bool kIsCompiled = true;

  WEFT_INLINE Holes(Thread& thread, Value* base, uintptr_t word, Code& code) : State{thread, base, code, word} {}

  WEFT_INLINE Value& a() const { return in_hole<Value>(base, weft_hole_offset_a); }
  WEFT_INLINE Value& b() const { return in_hole<Value>(base, weft_hole_offset_b); }
  WEFT_INLINE Value& c() const { return in_hole<Value>(base, weft_hole_offset_c); }
  WEFT_INLINE const Value& constant_b() const { return in_hole<Value>(&code, weft_hole_constant_b); }
  WEFT_INLINE const Value& constant_x() const { return in_hole<Value>(&code, weft_hole_constant_x); }
  template <class Feedback>
  WEFT_INLINE Feedback& feedback() const {
    return in_hole<Feedback>(&code, weft_hole_feedback);
  }
  WEFT_NUMBER_HOLE(size_t, number_a, "movq")
  WEFT_NUMBER_HOLE(size_t, number_b, "movq")
  WEFT_NUMBER_HOLE(size_t, number_c, "movq")
  WEFT_NUMBER_HOLE(int64_t, number_x, "movq")
  WEFT_NUMBER_HOLE(uint32_t, takes_open, "movl")
  WEFT_NUMBER_HOLE(uint64_t, site, "movabsq")

  WEFT_INLINE static ops::Successor next() { return {weft_hole_next, any_word()}; }
  WEFT_INLINE static ops::Successor target() { return {weft_hole_target, any_word()}; }
  WEFT_INLINE ops::Successor at(const Instruction* where) const {
    return {code.baseline[code.index_of(where)], any_word()};
  }

 private:
  // Whatever the register holds. For an undefined value clang would clear it.
  WEFT_INLINE static uintptr_t any_word() {
    uintptr_t word = 0;
    asm volatile("" : "=r"(word));
    return word;
  }

  template <class T>
  WEFT_INLINE static T& in_hole(void* origin, const char& hole) {
    return *reinterpret_cast<T*>(static_cast<char*>(origin) + reinterpret_cast<uintptr_t>(&hole));
  }
};

#define WEFT_STENCIL(name, ...) ops::execute<ops::name, Holes>,
extern "C" const Entry weft_stencil_table[] = {WEFT_INSTRUCTIONS(WEFT_STENCIL)};

}  // namespace weft::jit
