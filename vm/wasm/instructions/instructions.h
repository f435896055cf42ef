// WebAssembly's instructions.
//
// A register holds a number as bits, which arithmetic.h describes. Its tag means nothing, except that it is not a
// cell's. A vector takes two registers, the low half first. A reference is a value like any other, and nil if it is
// null. In a module with a memory, K[0] points to that.
//
// These tiers check every address. An instruction that traps leaves that to its slow path.
#pragma once

#include <cstring>

#include "vm/ops/control.h"
#include "vm/wasm/arithmetic.h"
#include "vm/wasm/computations.h"
#include "vm/wasm/store.h"

namespace weft::wasm {

Thrown trap(ops::Operands& operands, std::string_view message);

}  // namespace weft::wasm

namespace weft::ops {

WEFT_INLINE Step assign_bits(Value& target, uint64_t bits) { return assign(target, {Tag::Integer, bits}); }

struct WasmZero {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    pad_with_nil(&tier.a(), 0, tier.number_b());
    return Step::Next;
  }
};

struct WasmConstant {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign_bits(tier.a(), tier.number_x());
  }
};

struct WasmWideConstant {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign_bits(tier.a(), tier.constant_x().payload());
  }
};

struct WasmSelect {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign(tier.a(), tier.c().payload() != 0 ? tier.a() : tier.b());
  }
};

struct WasmGetGlobal {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign_bits(tier.a(), *static_cast<uint64_t*>(tier.constant_x().as_pointer()));
  }
};

struct WasmSetGlobal {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    *static_cast<uint64_t*>(tier.constant_x().as_pointer()) = tier.a().payload();
    return Step::Next;
  }
};

struct WasmCompute {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign_bits(tier.a(), wasm::kScalarComputations[tier.number_x()](tier.b().payload(), tier.c().payload()));
  }
};

struct WasmComputeOrTrap {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return trap_in(tier) != nullptr ? Step::Slow : WasmCompute::run(tier);
  }
  static Outcome slow(Operands& operands) { return wasm::trap(operands, trap_in(operands)); }

 private:
  template <class Tier>
  WEFT_INLINE static const char* trap_in(Tier& tier) {
    return wasm::trap_in(static_cast<uint32_t>(tier.number_x()), tier.b().payload(), tier.c().payload());
  }
};

template <wasm::Action kAction, wasm::Lane kIn, wasm::Lane kOut = kIn>
struct WasmOperator {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign_bits(tier.a(), wasm::compute<kAction, kIn, kOut>(tier.b().payload(), tier.c().payload()));
  }
};
using WasmAdd32 = WasmOperator<wasm::Action::Add, wasm::Lane::I32>;
using WasmSubtract32 = WasmOperator<wasm::Action::Subtract, wasm::Lane::I32>;
using WasmMultiply32 = WasmOperator<wasm::Action::Multiply, wasm::Lane::I32>;
using WasmShiftLeft32 = WasmOperator<wasm::Action::ShiftLeft, wasm::Lane::I32>;
using WasmShiftRight32 = WasmOperator<wasm::Action::ShiftRight, wasm::Lane::I32>;
using WasmShiftRightUnsigned32 = WasmOperator<wasm::Action::ShiftRight, wasm::Lane::U32>;
using WasmAdd64 = WasmOperator<wasm::Action::Add, wasm::Lane::I64>;
// Since signs are extended, these three serve both sizes, as the branches do.
using WasmAnd = WasmOperator<wasm::Action::And, wasm::Lane::I64>;
using WasmOr = WasmOperator<wasm::Action::Or, wasm::Lane::I64>;
using WasmXor = WasmOperator<wasm::Action::Xor, wasm::Lane::I64>;
using WasmWrap = WasmOperator<wasm::Action::Convert, wasm::Lane::I64, wasm::Lane::I32>;
using WasmZeroExtend = WasmOperator<wasm::Action::Convert, wasm::Lane::U32, wasm::Lane::I64>;
using WasmFloatAdd = WasmOperator<wasm::Action::Add, wasm::Lane::F64>;
using WasmFloatMultiply = WasmOperator<wasm::Action::Multiply, wasm::Lane::F64>;

template <wasm::Action kAction>
struct WasmWithInteger {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign_bits(tier.a(), wasm::compute<kAction, wasm::Lane::I32>(tier.b().payload(), tier.number_x()));
  }
};
using WasmAddInteger = WasmWithInteger<wasm::Action::Add>;
using WasmAndInteger = WasmWithInteger<wasm::Action::And>;
using WasmShiftLeftInteger = WasmWithInteger<wasm::Action::ShiftLeft>;

template <wasm::Action kAction, class Integer, bool kWithZero = false>
struct WasmBranch {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return jump_if(wasm::compare<kAction, Integer>(tier.a().payload(), kWithZero ? 0 : tier.b().payload()));
  }
};
using WasmIfZero = WasmBranch<wasm::Action::Equal, int64_t, true>;
using WasmIfNotZero = WasmBranch<wasm::Action::NotEqual, int64_t, true>;
using WasmIfEqual = WasmBranch<wasm::Action::Equal, int64_t>;
using WasmIfNotEqual = WasmBranch<wasm::Action::NotEqual, int64_t>;
using WasmIfLess = WasmBranch<wasm::Action::Less, int64_t>;
using WasmIfNotLess = WasmBranch<wasm::Action::GreaterEqual, int64_t>;
using WasmIfBelow = WasmBranch<wasm::Action::Less, uint64_t>;
using WasmIfNotBelow = WasmBranch<wasm::Action::GreaterEqual, uint64_t>;

// It jumps straight to the target of the chosen case, so the cases never run. They are instructions only so that
// liveness and the compilers see every target.
struct WasmSwitch {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    const Instruction* chosen =
        instruction_at_site(tier.code, tier.site()) + 1 + std::min<uint64_t>(tier.a().payload(), tier.number_x());
    tier.destination = chosen + chosen->x;
    return Step::GoTo;
  }
};
using WasmCase = Jump;

template <size_t kBytes>
struct WasmAccess {
  static Outcome slow(Operands& operands) { return wasm::trap(operands, wasm::kOutOfBounds); }

 protected:
  template <class Tier>
  WEFT_INLINE static bool locate(Tier& tier, uint8_t*& place) {
    const auto& memory = *static_cast<const wasm::Memory*>(tier.code.constants()[0].as_pointer());
    uint64_t address = uint64_t{static_cast<uint32_t>(tier.b().payload())} + static_cast<uint32_t>(tier.number_x());
    if (address + kBytes > memory.size) [[unlikely]]
      return false;
    place = memory.data + address;
    return true;
  }
};

template <class Integer, size_t kCount = 1>
struct WasmLoad : WasmAccess<kCount * sizeof(Integer)> {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    uint8_t* place = nullptr;
    if (!WasmLoad::locate(tier, place)) return Step::Slow;
    Integer integers[kCount];
    __builtin_memcpy(integers, place, sizeof integers);
    for (size_t i = 0; i < kCount; i++) (&tier.a())[i] = Value::integer(integers[i]);
    return Step::Next;
  }
};
using WasmLoadI8 = WasmLoad<int8_t>;
using WasmLoadU8 = WasmLoad<uint8_t>;
using WasmLoadI16 = WasmLoad<int16_t>;
using WasmLoadU16 = WasmLoad<uint16_t>;
using WasmLoadI32 = WasmLoad<int32_t>;
using WasmLoadU32 = WasmLoad<uint32_t>;
using WasmLoad64 = WasmLoad<int64_t>;
using WasmLoadVector = WasmLoad<int64_t, 2>;

template <class Integer, size_t kCount = 1>
struct WasmStore : WasmAccess<kCount * sizeof(Integer)> {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    uint8_t* place = nullptr;
    if (!WasmStore::locate(tier, place)) return Step::Slow;
    for (size_t i = 0; i < kCount; i++) {
      auto integer = static_cast<Integer>((&tier.a())[i].payload());
      __builtin_memcpy(place + i * sizeof integer, &integer, sizeof integer);
    }
    return Step::Next;
  }
};
using WasmStore8 = WasmStore<uint8_t>;
using WasmStore16 = WasmStore<uint16_t>;
using WasmStore32 = WasmStore<uint32_t>;
using WasmStore64 = WasmStore<uint64_t>;
using WasmStoreVector = WasmStore<uint64_t, 2>;

struct WasmVector {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    wasm::kVectorComputations[tier.number_x() - wasm::kFirstVector](&tier.a());
    return Step::Next;
  }
};

struct WasmRareStep {
  template <class Tier>
  WEFT_INLINE static Step run(Tier&) {
    return Step::Slow;
  }
  static Outcome slow(Operands& operands);
};

struct WasmFindCallee {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    auto [table, signature] = *static_cast<const wasm::IndirectCall*>(tier.constant_x().as_pointer());
    uint64_t index = tier.b().payload();
    if (index >= table->size || table->elements[index].signature != signature) return Step::Slow;
    return assign(tier.a(), table->elements[index].value);
  }
  static Outcome slow(Operands& operands);
};

struct WasmCall {
  static constexpr bool kMakesCalls = true;

  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    Function* callee = Function::of(tier.a());
    profile_call(tier, *callee);
    return finish_call<WasmCall>(
        tier, call_function(tier.thread, tier.base, tier.site(), &tier.a(), tier.number_b(), callee));
  }
  template <class Tier>
  WEFT_INLINE static Step finish(Tier& tier, Returned returned) {
    store_results(&tier.a(), returned, tier.number_c());
    return Step::Next;
  }
};

// Every host takes an integer for an i32 if it fits as either a signed or an unsigned one.
struct WasmFromHost {
  static constexpr int64_t kLeastI32 = INT32_MIN, kMostI32 = UINT32_MAX;

  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    auto type = static_cast<wasm::ValueType>(tier.number_c());
    Value value = tier.b();
    if (type == wasm::ValueType::F32 || type == wasm::ValueType::F64) {
      if (!value.is_number()) return Step::Slow;
      double number = value.to_float();
      return assign_bits(
          tier.a(), type == wasm::ValueType::F32 ? wasm::to_bits(static_cast<float>(number)) : wasm::to_bits(number));
    }
    if (!value.is_integer()) return Step::Slow;
    if (type == wasm::ValueType::I64) return assign(tier.a(), value);
    if (value.as_integer() < kLeastI32 || value.as_integer() > kMostI32) return Step::Slow;
    return assign_bits(tier.a(), static_cast<int32_t>(value.as_integer()));
  }
  static Outcome slow(Operands& operands);
};

struct WasmToHost {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign(tier.a(), wasm::number_in(tier.b(), static_cast<wasm::ValueType>(tier.number_c())));
  }
};

struct WasmTrap {
  template <class Tier>
  WEFT_INLINE static Step run(Tier&) {
    return Step::Slow;
  }
  static Outcome slow(Operands& operands) { return wasm::trap(operands, "unreachable"); }
};

}  // namespace weft::ops
