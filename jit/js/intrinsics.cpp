// JavaScript's built-ins, as graph. No feedback covers their arguments, so every check here is a guess: if one fails,
// the site makes a real call from then on.
#include <cmath>

#include "jit/js/builder.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/runtime/function.h"
#include "vm/js/runtime/numbers.h"

namespace weft::jit {
namespace {

namespace id = js::intrinsic_id;
using enum Helper::Parameter;

struct Call {
  Node* receiver(Type wanted) const { return builder.check_type(values[0], wanted); }
  size_t size() const { return values.size() - 1; }
  Node* argument(size_t index, Type wanted) const { return builder.check_type(values[index + 1], wanted); }
  Node* number(size_t index) const { return argument(index, type::kNumber); }
  Node* real(size_t index) const { return as.to_float(number(index)); }
  Node* index(size_t position) const { return to_index(builder, number(position)); }

  Builder& builder;
  Compilation& as;
  Node* callee;
  const std::vector<Node*>& values;
};

// Nearly every rounded number is an Integer.
Node* whole(const Call& call, Node* rounded) {
  return call.builder.check_type(call.as.emit(Op::Narrow, type::kNumber, {rounded}), type::kInteger);
}

template <Op kRounding>
Node* build_rounding(const Call& call) {
  Node* number = call.number(0);
  return number->is(type::kInteger) ? number : whole(call, call.as.floating(kRounding, {call.as.to_float(number)}));
}

// Halves go up. Adding 0.5 first would round twice.
Node* build_round(const Call& call) {
  Compilation& as = call.as;
  Node* number = call.real(0);
  Node* above = as.floating(Op::FloatCeiling, {number});
  Node* is_too_far = as.test(Op::FloatLess, number, as.floating(Op::FloatSubtract, {above, as.floating(0.5)}));
  return whole(call, as.select(is_too_far, as.floating(Op::FloatSubtract, {above, as.floating(1)}), above));
}

Node* build_trunc(const Call& call) {
  Compilation& as = call.as;
  Node* number = call.real(0);
  Node* is_negative = as.test(Op::FloatLess, number, as.floating(0));
  return whole(call,
               as.select(is_negative, as.floating(Op::FloatCeiling, {number}), as.floating(Op::FloatFloor, {number})));
}

Node* build_abs(const Call& call) {
  Compilation& as = call.as;
  Node* number = call.number(0);
  Node* integer = as.as(number, type::kInteger);
  Node* magnitude = as.select(as.test(Op::IntLess, integer, as.integer(0)),
                              as.integer(Op::IntSubtract, as.integer(0), integer), integer);
  return as.select(as.has_type(number, type::kInteger), magnitude,
                   as.floating(Op::FloatAbsolute, {as.as(number, type::kFloat)}));
}

template <Op kOperation>
Node* build_float_operation(const Call& call) {
  return call.as.floating(kOperation, {call.real(0)});
}

template <double (*kFunction)(double)>
Node* build_real_function(const Call& call) {
  static const Helper kHelper{
      "libm", helper::address_of(+[](double x) { return kFunction(x); }), {kDouble}, type::kFloat};
  return call.as.call(kHelper, {call.real(0)}, Op::PureHelper);
}

Node* build_pow(const Call& call) {
  static const Helper kPower{"exponentiate", helper::address_of(js::exponentiate), {kDouble, kDouble}, type::kFloat};
  Node* base = call.real(0);
  return call.as.emit(Op::Narrow, type::kNumber, {call.as.call(kPower, {base, call.real(1)}, Op::PureHelper)});
}

Node* build_imul(const Call& call) {
  Node* left = to_int32_bits(call.builder, call.number(0));
  return to_int32(call.builder, call.as.integer(Op::IntMultiply, left, to_int32_bits(call.builder, call.number(1))));
}

// Between equal numbers the sign of zero decides, and the sign of a float is that of its bits.
template <bool kIsMaximum>
Node* build_extreme(const Call& call) {
  Compilation& as = call.as;
  Node* best = call.number(0);
  for (size_t i = 1; i < call.size(); i++) {
    Node* other = call.number(i);
    auto [low, high] = kIsMaximum ? std::pair(best, other) : std::pair(other, best);
    if (is_subset(best->type | other->type, type::kInteger)) {
      best = as.select(as.test(Op::IntLess, low, high), other, best);
      continue;
    }
    low = as.to_float(low);
    high = as.to_float(high);
    Node* is_tie = as.test(Op::FloatEqual, low, high);
    Node* wins_tie = as.both(is_tie, as.test(Op::IntLess, as.as(low, type::kInteger), as.as(high, type::kInteger)));
    Node* is_nan = as.negate(as.test(Op::FloatEqual, as.to_float(other), as.to_float(other)));
    best = as.select(as.either(as.test(Op::FloatLess, low, high), as.either(wins_tie, is_nan)), other, best);
  }
  return best;
}

Node* build_char_code_at(const Call& call) {
  Node* string = call.receiver(type::kString);
  Node* index = call.index(0);
  call.builder.guard(call.as.test(Op::UnsignedLess, index, call.as.load(string, field::kStringLength)));
  return code_unit_at(call.builder, string, index);
}

Node* build_char_at(const Call& call) { return string_of_unit(call.builder, build_char_code_at(call)); }

Node* build_from_char_code(const Call& call) {
  if (call.size() != 1) return nullptr;
  return string_of_unit(call.builder, call.as.integer(Op::IntAnd, to_int32_bits(call.builder, call.number(0)),
                                                      call.as.integer(UINT16_MAX)));
}

// For `substring` and `slice`, which agree while the indices are in order and in range.
Node* build_substring(const Call& call) {
  static const Helper kSubstring{
      "js_substring", helper::address_of(js::substring), {kThread, kWord, kWord, kWord}, type::kString};
  Compilation& as = call.as;
  Node* string = call.receiver(type::kString);
  Node* length = as.load(string, field::kStringLength);
  Node* begin = call.index(0);
  Node* end = call.size() > 1 ? call.index(1) : length;
  call.builder.guard(
      as.negate(as.either(as.test(Op::UnsignedLess, length, end), as.test(Op::UnsignedLess, end, begin))));
  return call.builder.if_else(
      as.equals(as.integer(Op::IntSubtract, end, begin), 1),
      [&] { return string_of_unit(call.builder, code_unit_at(call.builder, string, begin)); },
      [&] { return as.call(kSubstring, {string, begin, end}); });
}

Node* build_is_array(const Call& call) {
  constexpr Type kForeign = type::kObject | type::kFunction | type::kUserdata | type::kThread;
  Compilation& as = call.as;
  Node* value = call.argument(0, type::kAny & ~kForeign);
  return call.builder.if_else(
      as.has_type(value, type::kJsObject),
      [&] {
        // Any other kind may be a proxy.
        Node* is_array = as.has_kind(as.as(value, type::kJsObject), CellKind::Array);
        call.builder.guard(as.either(is_array, as.has_kind(as.as(value, type::kJsObject), CellKind::Object)));
        return is_array;
      },
      [&] { return as.boolean(false); });
}

Node* build_array(const Call& call) {
  constexpr int64_t kMaxLength = 1 << 20;
  constexpr auto kFunction = +[](Thread* thread, js::Realm* realm, uint64_t length) {
    return js::Array::with_length_in(*thread, *realm, length);
  };
  static const Helper kWithLength{
      "array_with_length", helper::address_of(kFunction), {kThread, kWord, kWord}, type::kJsObject};
  Compilation& as = call.as;
  Node* receiver = call.values[0];
  bool is_plain = !receiver->may_be(type::kNewTarget) ||
                  (receiver->is(type::kNewTarget) && as.as(receiver, type::kJsObject) == call.callee);
  if (!is_plain || call.size() > 1) return nullptr;
  js::Realm& realm = realm_of(call.builder);
  call.builder.guard(as.identical(call.callee, as.constant(realm[js::Intrinsic::Array])));
  if (call.size() == 0) return new_array(call.builder, {});
  Node* length = call.index(0);
  call.builder.guard(as.test(Op::UnsignedLess, length, as.integer(kMaxLength)));
  bool is_small = length->is_constant() && static_cast<uint64_t>(length->number) <= 16;
  return is_small ? new_array(call.builder, std::vector(length->number, as.nil()))
                  : as.call(kWithLength, {as.pointer(&realm), length});
}

Node* build_push(const Call& call) {
  if (call.size() != 1 || !assume_holes_are_plain(call.builder)) return nullptr;
  Node* array = check_array(call.builder, call.values[0]);
  Node* length = call.as.load(array, kArrayLength);
  store_in_hole(call.builder, array, length, call.values[1], true);
  return call.as.integer(Op::IntAdd, length, call.as.integer(1));
}

Node* build_pop(const Call& call) {
  Compilation& as = call.as;
  Node* array = check_array(call.builder, call.values[0]);
  Node* last = as.integer(Op::IntSubtract, as.load(array, kArrayLength), as.integer(1));
  Node* elements = as.load(array, field::kElements);
  call.builder.guard(as.test(Op::UnsignedLess, last, as.load(elements, field::kCapacity)));
  Node* value = call.builder.check_type(as.load_slot(Builder::element_place(elements, last)), kPresent);
  as.store_slot(Builder::element_place(elements, last), as.nil());
  as.store(array, kArrayLength, last);
  call.builder.did_effect();
  return value;
}

Node* build_typed_array_length(const Call& call) { return typed_array_length(call.builder, call.values[0]); }

struct Intrinsic {
  const IntrinsicId* id;
  size_t least_arguments;
  Node* (*build)(const Call&);  // Null if it must be called.
};

constexpr Intrinsic kIntrinsics[] = {
    {&id::kArray, 0, build_array},
    {&id::kArrayIsArray, 1, build_is_array},
    {&id::kArrayPop, 0, build_pop},
    {&id::kArrayPush, 1, build_push},
    {&id::kMathAbs, 1, build_abs},
    {&id::kMathCeil, 1, build_rounding<Op::FloatCeiling>},
    {&id::kMathCos, 1, build_real_function<std::cos>},
    {&id::kMathExp, 1, build_real_function<std::exp>},
    {&id::kMathFloor, 1, build_rounding<Op::FloatFloor>},
    {&id::kMathFround, 1, build_float_operation<Op::FloatToSingle>},
    {&id::kMathImul, 2, build_imul},
    {&id::kMathLog, 1, build_real_function<std::log>},
    {&id::kMathMax, 1, build_extreme<true>},
    {&id::kMathMin, 1, build_extreme<false>},
    {&id::kMathPow, 2, build_pow},
    {&id::kMathRound, 1, build_round},
    {&id::kMathSin, 1, build_real_function<std::sin>},
    {&id::kMathSqrt, 1, build_float_operation<Op::FloatSquareRoot>},
    {&id::kMathTrunc, 1, build_trunc},
    {&id::kStringFromCharCode, 1, build_from_char_code},
    {&id::kStringCharAt, 1, build_char_at},
    {&id::kStringCharCodeAt, 1, build_char_code_at},
    {&id::kStringSlice, 1, build_substring},
    {&id::kStringSubstring, 1, build_substring},
    {&id::kTypedArrayLength, 0, build_typed_array_length},
};

}  // namespace

std::optional<Values> build_js_intrinsic(Builder& builder, const Builtin& builtin, Node* callee,
                                         const Values& arguments) {
  const auto* intrinsic = std::ranges::find(kIntrinsics, builtin.intrinsic, &Intrinsic::id);
  if (intrinsic == std::end(kIntrinsics) || arguments.open_count != nullptr ||
      arguments.size() <= intrinsic->least_arguments) {
    return std::nullopt;
  }
  builder.guess_from_here();
  Node* result = intrinsic->build({builder, builder.as, callee, arguments.fixed});
  return result != nullptr ? std::optional(Values{{result}}) : std::nullopt;
}

}  // namespace weft::jit
