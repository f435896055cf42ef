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

struct Call {
  Node* receiver(Type wanted) const { return builder.check_type(values[0], wanted); }
  size_t size() const { return values.size() - 1; }
  Node* argument(size_t index, Type wanted) const { return builder.check_type(values[index + 1], wanted); }
  Node* number(size_t index) const { return argument(index, type::kNumber); }
  Node* real(size_t index) const { return assembler.to_float(number(index)); }
  Node* index(size_t position) const { return to_index(builder, number(position)); }

  Builder& builder;
  Compilation& assembler;
  Node* callee;
  const std::vector<Node*>& values;
};

// Nearly every rounded number is an Integer.
Node* whole(const Call& call, Node* rounded) {
  return call.builder.check_type(call.assembler.emit(Op::Narrow, {rounded}), type::kInteger);
}

template <Op kRounding>
Node* build_rounding(const Call& call) {
  Node* number = call.number(0);
  return number->is(type::kInteger) ? number
                                    : whole(call, call.assembler.emit(kRounding, {call.assembler.to_float(number)}));
}

// Halves go up. Adding 0.5 first would round twice.
Node* build_round(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* number = call.real(0);
  Node* above = assembler.emit(Op::FloatCeiling, {number});
  Node* is_too_far =
      assembler.emit(Op::FloatLess, {number, assembler.emit(Op::FloatSubtract, {above, assembler.floating(0.5)})});
  return whole(call,
               assembler.select(is_too_far, assembler.emit(Op::FloatSubtract, {above, assembler.floating(1)}), above));
}

Node* build_trunc(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* number = call.real(0);
  Node* is_negative = assembler.emit(Op::FloatLess, {number, assembler.floating(0)});
  return whole(call, assembler.select(is_negative, assembler.emit(Op::FloatCeiling, {number}),
                                      assembler.emit(Op::FloatFloor, {number})));
}

Node* build_abs(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* number = call.number(0);
  Node* integer = assembler.cast(number, type::kInteger);
  Node* magnitude = assembler.select(assembler.emit(Op::IntLess, {integer, assembler.integer(0)}),
                                     assembler.emit(Op::IntSubtract, {assembler.integer(0), integer}), integer);
  return assembler.select(assembler.has_type(number, type::kInteger), magnitude,
                          assembler.emit(Op::FloatAbsolute, {assembler.cast(number, type::kFloat)}));
}

Node* build_sqrt(const Call& call) { return call.assembler.emit(Op::FloatSquareRoot, {call.real(0)}); }

Node* build_fround(const Call& call) {
  return call.assembler.emit(Op::WidenFloat32, {call.assembler.emit(Op::RoundToFloat32, {call.real(0)})});
}

template <double (*kFunction)(double)>
Node* build_real_function(const Call& call) {
  return call.assembler.call(helper::real_function<kFunction>(), {call.real(0)});
}

Node* build_pow(const Call& call) {
  static const Helper kPower("exponentiate", js::exponentiate, Helper::pure());
  Node* base = call.real(0);
  return call.assembler.emit(Op::Narrow, {call.assembler.call(kPower, {base, call.real(1)})});
}

Node* build_imul(const Call& call) {
  Node* left = to_int32(call.builder, call.number(0));
  Node* right = to_int32(call.builder, call.number(1));
  return call.assembler.emit(Op::SignExtend, {call.assembler.emit(Op::Int32Multiply, {left, right})});
}

// Between equal numbers the sign of zero decides, and the sign of a float is that of its bits.
template <bool kIsMaximum>
Node* build_extreme(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* best = call.number(0);
  for (size_t i = 1; i < call.size(); i++) {
    Node* other = call.number(i);
    auto [low, high] = kIsMaximum ? std::pair(best, other) : std::pair(other, best);
    if (is_subset(best->type | other->type, type::kInteger)) {
      best = assembler.select(assembler.emit(Op::IntLess, {low, high}), other, best);
      continue;
    }
    low = assembler.to_float(low);
    high = assembler.to_float(high);
    Node* is_tie = assembler.emit(Op::FloatEqual, {low, high});
    Node* wins_tie = assembler.both(is_tie, assembler.emit(Op::IntLess, {assembler.cast(low, type::kInteger),
                                                                         assembler.cast(high, type::kInteger)}));
    Node* is_nan =
        assembler.negate(assembler.emit(Op::FloatEqual, {assembler.to_float(other), assembler.to_float(other)}));
    best = assembler.select(
        assembler.either(assembler.emit(Op::FloatLess, {low, high}), assembler.either(wins_tie, is_nan)), other, best);
  }
  return best;
}

Node* build_char_code_at(const Call& call) {
  Node* string = call.receiver(type::kString);
  Node* index = call.index(0);
  call.builder.guard(call.assembler.emit(Op::UnsignedLess, {index, call.assembler.load(string, field::kStringLength)}));
  return code_unit_at(call.builder, string, index);
}

Node* build_char_at(const Call& call) { return string_of_unit(call.builder, build_char_code_at(call)); }

Node* build_from_char_code(const Call& call) {
  if (call.size() != 1) return nullptr;
  Node* unit =
      call.assembler.emit(Op::Int32And, {to_int32(call.builder, call.number(0)), call.assembler.int32(UINT16_MAX)});
  return string_of_unit(call.builder, call.assembler.emit(Op::ZeroExtend, {unit}));
}

// For `substring` and `slice`, which agree while the indices are in order and in range.
Node* build_substring(const Call& call) {
  static const Helper kSubstring("js_substring", js::substring, Helper::allocating());
  Compilation& assembler = call.assembler;
  Node* string = call.receiver(type::kString);
  Node* length = assembler.load(string, field::kStringLength);
  Node* begin = call.index(0);
  Node* end = call.size() > 1 ? call.index(1) : length;
  call.builder.guard(assembler.negate(assembler.either(assembler.emit(Op::UnsignedLess, {length, end}),
                                                       assembler.emit(Op::UnsignedLess, {end, begin}))));
  return call.builder.if_else(
      assembler.equals(assembler.emit(Op::IntSubtract, {end, begin}), 1),
      [&] { return string_of_unit(call.builder, code_unit_at(call.builder, string, begin)); },
      [&] { return assembler.call(kSubstring, {string, begin, end}); });
}

Node* build_is_array(const Call& call) {
  constexpr Type kForeign = type::kObject | type::kFunction | type::kUserdata | type::kThread;
  Compilation& assembler = call.assembler;
  Node* value = call.argument(0, type::kAny & ~kForeign);
  return call.builder.if_else(
      assembler.has_type(value, type::kInstance),
      [&] {
        // Any other kind may be a proxy.
        Node* is_array = assembler.has_kind(assembler.cast(value, type::kInstance), CellKind::Array);
        call.builder.guard(
            assembler.either(is_array, assembler.has_kind(assembler.cast(value, type::kInstance), CellKind::Object)));
        return is_array;
      },
      [&] { return assembler.boolean(false); });
}

Node* build_array(const Call& call) {
  constexpr int64_t kMaxLength = 1 << 20;
  constexpr auto kFunction = +[](Thread* thread, js::Realm* realm, uint64_t length) {
    return js::Array::with_length_in(*thread, *realm, length);
  };
  static const Helper kWithLength("array_with_length", kFunction, Helper::allocating());
  Compilation& assembler = call.assembler;
  Node* receiver = call.values[0];
  bool is_plain = !receiver->may_be(type::kNewTarget) ||
                  (receiver->is(type::kNewTarget) && assembler.cast(receiver, type::kInstance) == call.callee);
  if (!is_plain || call.size() > 1) return nullptr;
  js::Realm& realm = realm_of(call.builder);
  call.builder.guard(assembler.identical(call.callee, assembler.constant(realm[js::Intrinsic::Array])));
  if (call.size() == 0) return new_array(call.builder, {});
  Node* length = call.index(0);
  call.builder.guard(assembler.emit(Op::UnsignedLess, {length, assembler.integer(kMaxLength)}));
  bool is_small = length->is_constant() && length->bits().value <= 16;
  return is_small ? new_array(call.builder, std::vector(length->bits().value, assembler.nil()))
                  : assembler.call(kWithLength, {assembler.pointer(&realm), length});
}

Node* build_push(const Call& call) {
  if (call.size() != 1 || !assume_holes_are_plain(call.builder)) return nullptr;
  Node* array = check_array(call.builder, call.values[0]);
  Node* length = call.assembler.load(array, kArrayLength);
  store_in_hole(call.builder, array, length, call.values[1], true);
  return call.assembler.emit(Op::IntAdd, {length, call.assembler.integer(1)});
}

Node* build_pop(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* array = check_array(call.builder, call.values[0]);
  Node* last = assembler.emit(Op::IntSubtract, {assembler.load(array, kArrayLength), assembler.integer(1)});
  Node* elements = assembler.load(array, field::kElements);
  call.builder.guard(assembler.emit(Op::UnsignedLess, {last, assembler.load(elements, field::kCapacity)}));
  Node* value = call.builder.check_type(assembler.load_slot(place_of_element(elements, last)), type::kPresent);
  assembler.store_slot(place_of_element(elements, last), assembler.nil());
  assembler.store(array, kArrayLength, last);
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
    {&id::kMathAcos, 1, build_real_function<std::acos>},
    {&id::kMathAsin, 1, build_real_function<std::asin>},
    {&id::kMathAtan, 1, build_real_function<std::atan>},
    {&id::kMathCeil, 1, build_rounding<Op::FloatCeiling>},
    {&id::kMathCos, 1, build_real_function<std::cos>},
    {&id::kMathExp, 1, build_real_function<std::exp>},
    {&id::kMathFloor, 1, build_rounding<Op::FloatFloor>},
    {&id::kMathFround, 1, build_fround},
    {&id::kMathImul, 2, build_imul},
    {&id::kMathLog, 1, build_real_function<std::log>},
    {&id::kMathLog10, 1, build_real_function<std::log10>},
    {&id::kMathLog2, 1, build_real_function<std::log2>},
    {&id::kMathMax, 1, build_extreme<true>},
    {&id::kMathMin, 1, build_extreme<false>},
    {&id::kMathPow, 2, build_pow},
    {&id::kMathRound, 1, build_round},
    {&id::kMathSin, 1, build_real_function<std::sin>},
    {&id::kMathSqrt, 1, build_sqrt},
    {&id::kMathTan, 1, build_real_function<std::tan>},
    {&id::kMathTanh, 1, build_real_function<std::tanh>},
    {&id::kMathTrunc, 1, build_trunc},
    {&id::kStringFromCharCode, 1, build_from_char_code},
    {&id::kStringCharAt, 1, build_char_at},
    {&id::kStringCharCodeAt, 1, build_char_code_at},
    {&id::kStringSlice, 1, build_substring},
    {&id::kStringSubstring, 1, build_substring},
    {&id::kTypedArrayLength, 0, build_typed_array_length},
};

}  // namespace

std::optional<Values> JsFrontEnd::build_intrinsic(Builder& builder, const Builtin& builtin, Node* callee,
                                                  const Values& arguments) const {
  const auto* intrinsic = std::ranges::find(kIntrinsics, builtin.intrinsic, &Intrinsic::id);
  if (intrinsic == std::end(kIntrinsics) || arguments.open_count != nullptr ||
      arguments.size() <= intrinsic->least_arguments) {
    return std::nullopt;
  }
  builder.guess_from_here();
  Node* result = intrinsic->build({builder, builder.assembler, callee, arguments.fixed});
  return result != nullptr ? std::optional(Values{{result}}) : std::nullopt;
}

}  // namespace weft::jit
