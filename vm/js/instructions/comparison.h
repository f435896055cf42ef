// JavaScript's tests, each fused with its jump. In their Profile, `common` is two integers and `second_common` two
// floats; kUnusual is a comparison of the contents of strings or BigInts, and kOverride one that may have converted.
#pragma once

#include "vm/js/execution/type_set.h"
#include "vm/js/instructions/support.h"
#include "vm/js/runtime/conversions.h"

namespace weft::ops {

// Tests a value's truth. The Profile sets `common` for a boolean, and records any other type in `left`.
template <bool kSense>
struct JsTruth {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    const Value& value = tier.a();
    auto& profile = tier.template feedback<Profile>();
    if (value.is_boolean()) {
      profile.common = true;
      return jump_if((value.tag() == Tag::True) == kSense);
    }
    constexpr TagSet kByPayload =
        tag_bit(Tag::Integer) | tag_bit(Tag::Undefined) | tag_bit(Tag::Null) | tag_bit(Tag::Instance);
    TagSet tag = tag_bit(value.tag());
    profile.left |= tag;
    if ((tag & kByPayload) != 0) return jump_if((value.payload() != 0) == kSense);
    return value.is_string() ? jump_if((value.as_string()->length != 0) == kSense) : Step::Slow;
  }
  static Outcome slow(Operands& operands) {
    operands.feedback<Profile>().left |= tag_bit(operands.a().tag());
    return Outcome::jump_if(js::to_boolean(operands.a()) == kSense);
  }
};
using JsIfTrue = JsTruth<true>;
using JsUnlessTrue = JsTruth<false>;

template <bool kSense>
struct JsTypeTest {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    auto types = static_cast<js::TypeSet>(tier.number_b() | tier.number_c() << 16);
    js::TypeSet type = has_kind(tier.a(), CellKind::CallableInstance) ? js::kJsFunctionType : tag_bit(tier.a().tag());
    return jump_if(((types & type) != 0) == kSense);
  }
};
using JsIfType = JsTypeTest<true>;
using JsUnlessType = JsTypeTest<false>;

template <bool kWithConstant, class Tier>
WEFT_INLINE const Value& compared_with(const Tier& tier) {
  if constexpr (kWithConstant) return tier.constant_b();
  return tier.b();
}

Result<bool> js_equal_slowly(Operands& operands, Value left, Value right, bool is_strict);

template <bool kSense, bool kIsStrict, bool kWithConstant>
struct JsEquality {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    const Value& left = tier.a();
    const Value& right = compared_with<kWithConstant>(tier);
    auto& profile = tier.template feedback<Profile>();
    if (left.is_integer() && right.is_integer()) {
      profile.common = true;
      return jump_if((left.payload() == right.payload()) == kSense);
    }
    profile.record(left, right);
    if (left.tag() != right.tag()) {
      return !kIsStrict || (left.is_number() && right.is_number()) ? Step::Slow : jump_if(!kSense);
    }
    if (left.is_float()) return jump_if((left.as_float() == right.as_float()) == kSense);
    if (left.payload() == right.payload()) return jump_if(kSense);
    if (!kIsStrict && (left.is_object() || left.is_userdata())) return Step::Slow;  // Its language may have a hook.
    return left.is_bigint() || (left.is_string() && !right.as_string()->is_interned()) ? Step::Slow : jump_if(!kSense);
  }
  static Outcome slow(Operands& operands) {
    Value right = compared_with<kWithConstant>(operands);
    return Outcome::jump_if(TRY(js_equal_slowly(operands, operands.a(), right, kIsStrict)) == kSense);
  }
};

enum class JsRelation : uint8_t { Less, LessEqual, Greater, GreaterEqual };

Result<bool> js_compare_slowly(Operands& operands, JsRelation relation, Value left, Value right);

template <bool kSense, JsRelation kRelation, bool kWithConstant>
struct JsOrder {
  template <class Tier>
  WEFT_INLINE static Step run(Tier& tier) {
    const Value& left = tier.a();
    const Value& right = compared_with<kWithConstant>(tier);
    auto& profile = tier.template feedback<Profile>();
    if (left.is_integer() && right.is_integer()) [[likely]] {
      profile.common = true;
      return jump_if(holds(left.as_integer(), right.as_integer()) == kSense);
    }
    if (left.is_float() && right.is_float()) [[likely]] {
      profile.second_common = true;
      return jump_if(holds(left.as_float(), right.as_float()) == kSense);
    }
    if (!left.is_number() || !right.is_number()) return Step::Slow;
    profile.record(left, right);
    return jump_if(holds(left.to_float(), right.to_float()) == kSense);
  }
  static Outcome slow(Operands& operands) {
    Value right = compared_with<kWithConstant>(operands);
    return Outcome::jump_if(TRY(js_compare_slowly(operands, kRelation, operands.a(), right)) == kSense);
  }

 private:
  template <class Number>
  WEFT_INLINE static bool holds(Number left, Number right) {
    if constexpr (kRelation == JsRelation::Less) return left < right;
    if constexpr (kRelation == JsRelation::LessEqual) return left <= right;
    if constexpr (kRelation == JsRelation::Greater) return left > right;
    return left >= right;
  }
};

#define WEFT_JS_TEST(name, kind, ...)         \
  using JsIf##name = kind<true, __VA_ARGS__>; \
  using JsUnless##name = kind<false, __VA_ARGS__>;
#define WEFT_JS_ORDER(name)                            \
  WEFT_JS_TEST(name, JsOrder, JsRelation::name, false) \
  WEFT_JS_TEST(name##Constant, JsOrder, JsRelation::name, true)
WEFT_JS_TEST(StrictEqual, JsEquality, true, false)
WEFT_JS_TEST(StrictEqualConstant, JsEquality, true, true)
WEFT_JS_TEST(LooseEqual, JsEquality, false, false)
WEFT_JS_ORDER(Less)
WEFT_JS_ORDER(LessEqual)
WEFT_JS_ORDER(Greater)
WEFT_JS_ORDER(GreaterEqual)
#undef WEFT_JS_ORDER
#undef WEFT_JS_TEST

struct JsInstanceOf : AlwaysSlow {
  static Outcome slow(Operands& operands);
};

}  // namespace weft::ops
