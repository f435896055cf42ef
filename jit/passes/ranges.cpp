#include "jit/passes/ranges.h"

namespace weft::jit {
namespace {

using Wide = __int128;

constexpr Range kInt32s = Range::of_bits(32), kNaturals{0, INT64_MAX};

// Nothing if one of them would wrap around.
std::optional<Range> spanning(std::initializer_list<Wide> ends, Range whole = {}) {
  auto [low, high] = std::minmax(ends);
  if (low < whole.low || high > whole.high) return std::nullopt;
  return Range{static_cast<int64_t>(low), static_cast<int64_t>(high)};
}

std::optional<Range> product(Range a, Range b, Range whole = {}) {
  return spanning({Wide{a.low} * b.low, Wide{a.low} * b.high, Wide{a.high} * b.low, Wide{a.high} * b.high}, whole);
}

Range unsigned_of(int bits) { return {0, (int64_t{1} << bits) - 1}; }

Range common_bits(Range a, Range b, Range whole) {
  if (a.low >= 0) whole = whole & Range{0, a.high};
  return b.low >= 0 ? whole & Range{0, b.high} : whole;
}

Range mixed_bits(Range a, Range b, Range whole) {
  if (a.low < 0 || b.low < 0) return whole;
  return {0, static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(a.high | b.high) + 1) - 1)};
}

Range shifted_int32(Op op, Range bits, Range counts) {
  if (counts.low != counts.high) return op != Op::Int32ShiftLeft && bits.low >= 0 ? Range{0, bits.high} : kInt32s;
  int64_t count = counts.low & 31, factor = int64_t{1} << count;
  if (op == Op::Int32ShiftLeft) return product(bits, {factor, factor}, kInt32s).value_or(kInt32s);
  if (op == Op::Int32ShiftRight || bits.low >= 0 || count == 0) return {bits.low >> count, bits.high >> count};
  return {0, int64_t{UINT32_MAX} >> count};
}

Range remainder(Op op, Range dividend, Range divisor) {
  if (divisor.low <= 0) return {};
  return {op == Op::IntModulo || dividend.low >= 0 ? 0 : 1 - divisor.high, divisor.high - 1};
}

Range of_constant(const Node& node) {
  int64_t number = node.type == type::kInt32 ? static_cast<int32_t>(node.integer()) : node.integer();
  return {number, number};
}

Range of_raw(RawType raw) {
  return raw.form == RawType::kUnsigned && raw.bytes < 4 ? unsigned_of(8 * raw.bytes) : Range::of_bits(8 * raw.bytes);
}

std::optional<bool> is_below(Range left, Range right, bool or_equal) {
  if (or_equal ? left.high <= right.low : left.high < right.low) return true;
  if (or_equal ? left.low > right.high : left.low >= right.high) return false;
  return std::nullopt;
}

}  // namespace

Range range_of_result(const Node& node, const RangeOfInput& input) {
  Range whole = node.type == type::kInt32 ? kInt32s : Range{};
  if (node.type != type::kInteger && node.type != type::kInt32) return whole;
  switch (node.op) {
    case Op::Constant: return of_constant(node);
    case Op::CheckType:
    case Op::SignExtend: return input(0);
    case Op::Select: return input(1) | input(2);
    case Op::ZeroExtend: return input(0).low >= 0 ? input(0) : unsigned_of(32);
    case Op::WrapToInt32: return input(0).is_within(kInt32s) ? input(0) : kInt32s;
    case Op::Load:
      return node.field_access().field->bytes < 8 ? unsigned_of(8 * node.field_access().field->bytes) : whole;
    case Op::LoadRaw: return of_raw(node.raw_type());
    case Op::Border: return kNaturals;
    case Op::IntAdd: {
      Range a = input(0), b = input(1);
      return spanning({Wide{a.low} + b.low, Wide{a.high} + b.high}).value_or(whole);
    }
    case Op::IntSubtract: {
      Range a = input(0), b = input(1);
      return spanning({Wide{a.low} - b.high, Wide{a.high} - b.low}).value_or(whole);
    }
    case Op::IntMultiply:
    case Op::Int32Multiply: return product(input(0), input(1), whole).value_or(whole);
    case Op::IntFloorDivide: return input(1).low > 0 ? input(0) | Range{0, 0} : whole;
    case Op::IntModulo:
    case Op::IntRemainder: return remainder(node.op, input(0), input(1));
    case Op::IntAnd:
    case Op::Int32And: return common_bits(input(0), input(1), whole);
    case Op::IntOr:
    case Op::IntXor:
    case Op::Int32Or:
    case Op::Int32Xor: return mixed_bits(input(0), input(1), whole);
    case Op::IntShift: return input(0).low >= 0 && input(1).high <= 0 ? Range{0, input(0).high} : whole;
    case Op::Int32ShiftLeft:
    case Op::Int32ShiftRight:
    case Op::Int32ShiftRightUnsigned: return shifted_int32(node.op, input(0), input(1));
    default: return whole;
  }
}

std::optional<bool> answer_of_test(const Node& node, const RangeOfInput& input) {
  auto false_if = [](bool is_sure) { return is_sure ? std::optional(false) : std::nullopt; };
  switch (node.op) {
    case Op::IntLess:
    case Op::IntLessEqual: return is_below(input(0), input(1), node.op == Op::IntLessEqual);
    case Op::UnsignedLess:
      return (input(0) | input(1)).is_within(kNaturals) ? is_below(input(0), input(1), false) : std::nullopt;
    case Op::Identical: {
      if ((node.inputs[0]->type | node.inputs[1]->type) != type::kInteger) return std::nullopt;
      Range shared = input(0) & input(1);
      return false_if(shared.low > shared.high);
    }
    case Op::ProductOverflows: return false_if(product(input(0), input(1)).has_value());
    case Op::IsInexact: return false_if(input(0).is_within(kExactIntegers));
    default: return std::nullopt;
  }
}

}  // namespace weft::jit
