// The built-ins for numbers and strings, as graph.
#include <cmath>

#include "jit/js/intrinsics.h"
#include "vm/js/builtins/string.h"
#include "vm/js/runtime/numbers.h"

namespace weft::jit {
namespace {

using namespace js_intrinsics;

// Nearly every rounded number is an Integer.
Node* whole(const Call& call, Node* rounded) {
  Node* number = call.assembler.emit(Op::Narrow, {rounded});
  return call.is_second_try() ? number : call.builder.check_type(number, type::kInteger);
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

// A scanner may read beyond the end.
Node* with_code_unit(const Call& call, Value if_outside, const std::function<Node*(Node*)>& use) {
  Node* string = call.receiver(type::kString);
  Node* index = call.size() > 0 ? call.index(0) : call.assembler.integer(0);
  Node* is_inside = call.assembler.emit(Op::UnsignedLess, {index, call.assembler.load(string, field::kStringLength)});
  auto read = [&] { return use(code_unit_at(call.builder, string, index)); };
  if (call.is_second_try())
    return call.builder.if_else(is_inside, read, [&] { return call.assembler.constant(if_outside); });
  call.builder.guard(is_inside);
  return read();
}

Node* build_char_code_at(const Call& call) { return with_code_unit(call, Value::floating(NAN), std::identity()); }

Node* build_char_at(const Call& call) {
  Value empty = realm_of(call.builder).agent->names.empty.name();
  return with_code_unit(call, empty, [&](Node* unit) { return string_of_unit(call.builder, unit); });
}

Node* build_code_point_at(const Call& call) {
  constexpr auto kFunction = +[](Thread* thread, String* string, size_t at) -> int64_t {
    return js::view_of(*thread, string).code_point_at(at);
  };
  static const Helper kCodePoint("code_point_at", kFunction, Helper::allocating());
  return with_code_unit(call, Value::undefined(), [&](Node* unit) {
    Node* is_lead =
        call.assembler.equals(call.assembler.emit(Op::IntAnd, {unit, call.assembler.integer(0xfc00)}), 0xd800);
    auto join = [&] {
      return call.assembler.call(
          kCodePoint, {call.receiver(type::kString), call.size() > 0 ? call.index(0) : call.assembler.integer(0)});
    };
    return call.builder.if_else(is_lead, join, [&] { return unit; });
  });
}

// A search cannot poll here, so it exits if it might take long.
template <auto kFunction>
Node* build_search(const Call& call) {
  constexpr int64_t kLongestWanted = 64;
  static const Helper kSearch("search_string", kFunction, Helper::allocating());
  Compilation& assembler = call.assembler;
  Node *text = call.receiver(type::kString), *wanted = call.argument(0, type::kString);
  Node* from = call.size() > 1 ? call.index(1) : assembler.integer(0);
  call.builder.guard(assembler.both(
      assembler.emit(Op::IntLessEqual,
                     {assembler.load(wanted, field::kStringLength), assembler.integer(kLongestWanted)}),
      assembler.negate(assembler.emit(Op::UnsignedLess, {assembler.load(text, field::kStringLength), from}))));
  return assembler.call(kSearch, {text, wanted, from});
}

int64_t index_of(Thread* thread, String* text, String* wanted, size_t from) {
  size_t at = js::find_string(js::units_of(*thread, text), js::view_of(*thread, wanted), from);
  return at == js::kNotFound ? -1 : static_cast<int64_t>(at);
}

bool includes(Thread* thread, String* text, String* wanted, size_t from) {
  return index_of(thread, text, wanted, from) >= 0;
}

bool starts_with(Thread* thread, String* text, String* wanted, size_t from) {
  return wanted->length <= text->length - from &&
         js::units_of(*thread, text).slice(from, from + wanted->length) == js::view_of(*thread, wanted);
}

bool ends_with(Thread* thread, String* text, String* wanted, size_t) {
  return wanted->length <= text->length && starts_with(thread, text, wanted, text->length - wanted->length);
}

Node* build_ends_with(const Call& call) { return call.size() == 1 ? build_search<ends_with>(call) : nullptr; }

Node* build_is_nan(const Call& call) {
  Node* number = call.real(0);
  return call.assembler.negate(call.assembler.emit(Op::FloatEqual, {number, number}));
}

// The difference is a NaN for an infinity.
Node* build_is_integer(const Call& call) {
  Compilation& assembler = call.assembler;
  Node* number = call.real(0);
  Node* fraction = assembler.emit(Op::FloatSubtract, {number, assembler.emit(Op::FloatFloor, {number})});
  return assembler.emit(Op::FloatEqual, {fraction, assembler.floating(0)});
}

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

constexpr Intrinsic kIntrinsics[] = {
    {&id::kIsNan, 1, build_is_nan},
    {&id::kMathAbs, 1, build_abs},
    {&id::kMathAcos, 1, build_real_function<std::acos>},
    {&id::kMathAsin, 1, build_real_function<std::asin>},
    {&id::kMathAtan, 1, build_real_function<std::atan>},
    {&id::kMathCeil, 1, build_rounding<Op::FloatCeiling>, true},
    {&id::kMathCos, 1, build_real_function<std::cos>},
    {&id::kMathExp, 1, build_real_function<std::exp>},
    {&id::kMathFloor, 1, build_rounding<Op::FloatFloor>, true},
    {&id::kMathFround, 1, build_fround},
    {&id::kMathImul, 2, build_imul},
    {&id::kMathLog, 1, build_real_function<std::log>},
    {&id::kMathLog10, 1, build_real_function<std::log10>},
    {&id::kMathLog2, 1, build_real_function<std::log2>},
    {&id::kMathMax, 1, build_extreme<true>},
    {&id::kMathMin, 1, build_extreme<false>},
    {&id::kMathPow, 2, build_pow},
    {&id::kMathRound, 1, build_round, true},
    {&id::kMathSin, 1, build_real_function<std::sin>},
    {&id::kMathSqrt, 1, build_sqrt},
    {&id::kMathTan, 1, build_real_function<std::tan>},
    {&id::kMathTanh, 1, build_real_function<std::tanh>},
    {&id::kMathTrunc, 1, build_trunc, true},
    {&id::kNumberIsInteger, 1, build_is_integer},
    {&id::kStringFromCharCode, 1, build_from_char_code},
    {&id::kStringCharAt, 0, build_char_at, true},
    {&id::kStringCharCodeAt, 0, build_char_code_at, true},
    {&id::kStringCodePointAt, 0, build_code_point_at, true},
    {&id::kStringEndsWith, 1, build_ends_with},
    {&id::kStringIncludes, 1, build_search<includes>},
    {&id::kStringIndexOf, 1, build_search<index_of>},
    {&id::kStringSlice, 1, build_substring},
    {&id::kStringStartsWith, 1, build_search<starts_with>},
    {&id::kStringSubstring, 1, build_substring},
};

const Intrinsic* find_intrinsic(const IntrinsicId* wanted) {
  for (std::span<const Intrinsic> table : {std::span<const Intrinsic>(kIntrinsics), object_intrinsics()})
    if (auto found = std::ranges::find(table, wanted, &Intrinsic::id); found != table.end()) return &*found;
  return nullptr;
}

}  // namespace

std::optional<Values> JsFrontEnd::build_intrinsic(Builder& builder, const Builtin& builtin, Node* callee,
                                                  const Values& arguments) const {
  const Intrinsic* intrinsic = find_intrinsic(builtin.intrinsic);
  if (intrinsic == nullptr || arguments.open_count != nullptr || arguments.size() <= intrinsic->least_arguments ||
      !(builder.may_guess() || intrinsic->has_second_try)) {
    return std::nullopt;
  }
  builder.guess_from_here();
  Node* result = intrinsic->build({builder, builder.assembler, callee, arguments.fixed});
  return result != nullptr ? std::optional(Values{{result}}) : std::nullopt;
}

}  // namespace weft::jit
