// Lua's tests, each fused with its jump. In their Profile, `common` is two integers and `second_common` two floats.
#pragma once

#include "vm/lua/arithmetic.h"
#include "vm/lua/semantics.h"
#include "vm/ops/operands.h"

namespace weft::ops {

template <bool kSense>
struct LuaTruth {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return jump_if(lua::is_true(tier.a()) == kSense);
  }
};
using LuaIfTrue = LuaTruth<true>;
using LuaUnlessTrue = LuaTruth<false>;

// Where a comparison finds its operands. `a > k` is `k < a`.
enum class Compared : uint8_t { Registers, WithConstant, ConstantFirst };

template <bool kSense, Compared kCompared>
struct LuaComparison {
  static Step finish(Operands&, Returned returned) { return jump_if(lua::is_true(returned.value()) == kSense); }

  template <class Tier>
  WEFT_INLINE static const Value& left_of(const Tier& tier) {
    if constexpr (kCompared == Compared::ConstantFirst) return tier.constant_b();
    return tier.a();
  }
  template <class Tier>
  WEFT_INLINE static const Value& right_of(const Tier& tier) {
    if constexpr (kCompared == Compared::Registers) return tier.b();
    if constexpr (kCompared == Compared::WithConstant) return tier.constant_b();
    return tier.a();
  }
};

template <bool kSense, Compared kCompared>
struct LuaEquality : LuaComparison<kSense, kCompared> {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    const Value& left = LuaEquality::left_of(tier);
    const Value& right = LuaEquality::right_of(tier);
    auto& profile = tier.template feedback<Profile>();
    if (left.is_integer() && right.is_integer()) {
      profile.common = true;
      return jump_if((left.payload() == right.payload()) == kSense);
    }
    profile.record(left, right);
    if (left.tag() != right.tag()) return left.is_number() && right.is_number() ? Step::Slow : jump_if(!kSense);
    if (left.is_float()) return jump_if((left.as_float() == right.as_float()) == kSense);
    if (left.payload() == right.payload()) return jump_if(kSense);
    return differ_for_certain(left, right) ? jump_if(!kSense) : Step::Slow;
  }

  static Outcome slow(Operands& operands) {
    Value left = LuaEquality::left_of(operands);
    Value right = LuaEquality::right_of(operands);
    auto& profile = operands.feedback<Profile>();
    profile.record(left, right);
    if (left.tag() == right.tag() && left.payload() != right.payload() && !differ_for_certain(left, right)) {
      if (left.is_string()) {
        profile.events |= Profile::kUnusual;
      } else {
        operands.code.record_override(operands.heap(), profile, left);
      }
    }
    return Outcome::jump_if(TRY(lua::equal(operands.thread, left, right)) == kSense);
  }

 private:
  // For two values with the same tag and different payloads.
  WEFT_INLINE static bool differ_for_certain(const Value& left, const Value& right) {
    if (left.is_string()) return right.as_string()->is_interned() || left.as_string()->is_interned();
    if (!left.is_object()) return !left.is_userdata();
    return ((left.as_object()->shape->overrides | right.as_object()->shape->overrides) &
            override_bit(Override::Equal)) == 0;
  }
};

template <bool kSense, bool kOrEqual, Compared kCompared>
struct LuaOrder : LuaComparison<kSense, kCompared> {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    const Value& left = LuaOrder::left_of(tier);
    const Value& right = LuaOrder::right_of(tier);
    auto& profile = tier.template feedback<Profile>();
    if (left.is_integer() && right.is_integer()) [[likely]] {
      profile.common = true;
      return decide(left.as_integer(), right.as_integer());
    }
    if (left.is_float() && right.is_float()) [[likely]] {
      profile.second_common = true;
      return decide(left.as_float(), right.as_float());
    }
    if (!lua::is_exact_as_float(left) || !lua::is_exact_as_float(right)) return Step::Slow;
    profile.record(left, right);
    return decide(left.to_float(), right.to_float());
  }

  static Outcome slow(Operands& operands) {
    Value left = LuaOrder::left_of(operands);
    Value right = LuaOrder::right_of(operands);
    auto& profile = operands.feedback<Profile>();
    profile.record(left, right);
    profile.events |= Profile::kUnusual;
    if (left.is_object()) operands.code.record_override(operands.heap(), profile, left);
    return Outcome::jump_if(TRY((kOrEqual ? lua::less_equal : lua::less)(operands.thread, left, right)) == kSense);
  }

 private:
  template <class Number>
  WEFT_INLINE static Step decide(Number left, Number right) {
    return jump_if((kOrEqual ? left <= right : left < right) == kSense);
  }
};

#define WEFT_LUA_TEST(name, kind, ...)         \
  using LuaIf##name = kind<true, __VA_ARGS__>; \
  using LuaUnless##name = kind<false, __VA_ARGS__>;
WEFT_LUA_TEST(Equal, LuaEquality, Compared::Registers)
WEFT_LUA_TEST(EqualConstant, LuaEquality, Compared::WithConstant)
WEFT_LUA_TEST(Less, LuaOrder, false, Compared::Registers)
WEFT_LUA_TEST(LessEqual, LuaOrder, true, Compared::Registers)
WEFT_LUA_TEST(LessConstant, LuaOrder, false, Compared::WithConstant)
WEFT_LUA_TEST(LessEqualConstant, LuaOrder, true, Compared::WithConstant)
WEFT_LUA_TEST(GreaterConstant, LuaOrder, false, Compared::ConstantFirst)
WEFT_LUA_TEST(GreaterEqualConstant, LuaOrder, true, Compared::ConstantFirst)
#undef WEFT_LUA_TEST

}  // namespace weft::ops
