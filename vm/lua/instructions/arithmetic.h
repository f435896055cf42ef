// Lua's operators. In their Profile, `common` is two integers and `second_common` two floats.
#pragma once

#include "vm/lua/arithmetic.h"
#include "vm/lua/semantics.h"
#include "vm/ops/operands.h"

namespace weft::ops {

enum class Right : uint8_t { Register, Constant, SameAsLeft };

template <lua::Metamethod kOperation, Right kRight>
struct LuaArithmetic : Getting {
  template <class Tier>
  WEFT_INLINE static const Value& right_of(const Tier& tier) {
    if constexpr (kRight == Right::Register) return tier.c();
    if constexpr (kRight == Right::Constant) return tier.constant_x();
    return tier.b();
  }

  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    const Value& left = tier.b();
    const Value& right = right_of(tier);
    auto& profile = tier.template feedback<Profile>();
    if constexpr (!lua::is_always_float(kOperation)) {
      if (left.is_integer() && right.is_integer()) [[likely]] {
        if (lua::fails_on_zero(kOperation) && right.as_integer() == 0) return Step::Slow;
        profile.common = true;
        return assign(tier.a(),
                      Value::integer(lua::integer_arithmetic(kOperation, left.as_integer(), right.as_integer())));
      }
    }
    if constexpr (!lua::is_bitwise(kOperation)) {
      if (left.is_float() && right.is_float()) [[likely]] {
        profile.second_common = true;
        return assign(tier.a(), Value::floating(lua::float_arithmetic(kOperation, left.as_float(), right.as_float())));
      }
      if (left.is_number() && right.is_number()) {
        profile.record(left, right);
        return assign(tier.a(), Value::floating(lua::float_arithmetic(kOperation, left.to_float(), right.to_float())));
      }
    }
    return Step::Slow;
  }

  static Outcome slow(Operands& operands) {
    Value left = operands.b();
    Value right = right_of(operands);
    auto& profile = operands.feedback<Profile>();
    profile.record(left, right);
    if (left.is_number() && right.is_number()) {
      Value result = lua::raw_arithmetic(kOperation, left, right);
      if (!result.is_absent()) return finish_with(operands.a(), result);
    }
    operands.code.record_override(operands.heap(), profile, left.is_number() ? right : left);
    return finish_with(operands.a(), lua::arithmetic(operands.thread, kOperation, left, right));
  }
};

#define WEFT_LUA_OPERATOR(name)                                            \
  using Lua##name = LuaArithmetic<lua::Metamethod::name, Right::Register>; \
  using Lua##name##Constant = LuaArithmetic<lua::Metamethod::name, Right::Constant>;
WEFT_LUA_BINARY_OPERATORS(WEFT_LUA_OPERATOR)
#undef WEFT_LUA_OPERATOR
using LuaNegate = LuaArithmetic<lua::Metamethod::Negate, Right::SameAsLeft>;
using LuaComplement = LuaArithmetic<lua::Metamethod::Complement, Right::SameAsLeft>;

struct LuaNot {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    return assign(tier.a(), Value::boolean(tier.b().is_nil_or_false()));
  }
};

// `common`: a table. `second_common`: a string.
struct LuaLength : Getting {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    const Value& value = tier.b();
    auto& profile = tier.template feedback<Profile>();
    if (value.is_string()) {
      profile.second_common = true;
      return assign(tier.a(), Value::integer(value.as_string()->length));
    }
    if (!value.is_object() || value.as_object()->shape->may_have(Override::Length)) return Step::Slow;
    profile.common = true;
    return assign(tier.a(), Value::integer(value.as_object()->border()));
  }
  static Outcome slow(Operands& operands) {
    operands.feedback<Profile>().left |= tag_bit(operands.b().tag());
    operands.code.record_override(operands.heap(), operands.feedback<Profile>(), operands.b());
    return finish_with(operands.a(), lua::length(operands.thread, operands.b()));
  }
};

// The Profile has every operand on the left.
struct LuaConcat {
  template <class Tier>
  WEFT_INLINE static Step run(Tier&) {
    return Step::Slow;
  }
  static Outcome slow(Operands& operands) {
    std::span values(&operands.a(), operands.number_b());
    for (Value value : values) operands.feedback<Profile>().left |= tag_bit(value.tag());
    return finish_with(operands.a(), lua::concatenate(operands.thread, values));
  }
};

}  // namespace weft::ops
