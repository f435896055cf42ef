#include "vm/wasm/computations.h"

#include "vm/wasm/arithmetic.h"

namespace weft::wasm {
namespace {

using Halves = std::array<uint64_t, 2>;
template <Lane kLane>
using Lanes = std::array<NumberFor<kLane>, kVectorBytes / bytes_of(kLane)>;

template <Lane kLane>
Lanes<kLane> vector_at(const Value* registers) {
  return std::bit_cast<Lanes<kLane>>(Halves{registers[0].payload(), registers[1].payload()});
}

Value in_register(uint64_t bits) { return {Tag::Integer, bits}; }

// One lane of the result of an operator that gives a vector. Its second operand is at `registers + 2`.
template <Action kAction, Lane kIn, Lane kOut>
NumberFor<kOut> compute_lane(const Value* registers, size_t i) {
  using enum Action;
  using In = NumberFor<kIn>;
  using Out = NumberFor<kOut>;
  constexpr size_t kCount = kVectorBytes / bytes_of(kIn);
  auto operand = [&](size_t which, size_t lane) { return vector_at<kIn>(registers + 2 * which)[lane]; };
  auto product = [&](size_t lane) { return compute_binary<Multiply, Out>(operand(0, lane), operand(1, lane)); };
  if constexpr (is_unary(kAction)) {
    return i < kCount ? compute_unary<kAction, kIn, kOut>(operand(0, i)) : 0;
  } else if constexpr (is_comparison(kAction)) {
    return from_bits<Out>(compare<kAction>(operand(0, i), operand(1, i)) ? UINT64_MAX : 0);
  } else if constexpr (is_binary(kAction)) {
    return compute_binary<kAction>(operand(0, i),
                                   is_shift(kAction) ? from_bits<In>(registers[2].payload()) : operand(1, i));
  } else if constexpr (kAction == Splat) {
    return from_bits<Out>(registers[0].payload());
  } else if constexpr (kAction == ReplaceLane) {
    return i == registers[3].payload() ? from_bits<Out>(registers[2].payload()) : operand(0, i);
  } else {
    auto pick = [&](size_t lane) { return operand(lane / kCount % 2, lane % kCount); };  // From both operands.
    switch (kAction) {
      case Shuffle: return static_cast<Out>(pick(operand(2, i)));
      case Swizzle:
        return static_cast<uint8_t>(operand(1, i)) < kCount ? static_cast<Out>(operand(0, operand(1, i))) : 0;
      case BitSelect: return static_cast<Out>((operand(0, i) & operand(2, i)) | (operand(1, i) & ~operand(2, i)));
      case Narrow: return saturate<Out>(pick(i));
      case ConvertHigh: return static_cast<Out>(operand(0, kCount / 2 + i));
      case MultiplyLow: return product(i);
      case MultiplyHigh: return product(kCount / 2 + i);
      case AddPairs: return compute_binary<Add, Out>(operand(0, 2 * i), operand(0, 2 * i + 1));
      case Dot: return compute_binary<Add>(product(2 * i), product(2 * i + 1));
      default: return static_cast<Out>(operand(0, i));
    }
  }
}

template <Action kAction, Lane kIn, Lane kOut>
void compute_vector(Value* registers) {
  using enum Action;
  if constexpr (kAction == ExtractLane) {
    Lanes<kIn> lanes = vector_at<kIn>(registers);
    registers[0] = in_register(to_bits(lanes[registers[2].payload() % lanes.size()]));
  } else if constexpr (kAction == AnyTrue || kAction == AllTrue || kAction == Bitmask) {
    Lanes<kIn> lanes = vector_at<kIn>(registers);
    uint64_t mask = 0;
    for (size_t i = 0; i < lanes.size(); i++) mask |= uint64_t{kAction == Bitmask ? lanes[i] < 0 : lanes[i] != 0} << i;
    registers[0] = in_register(kAction == Bitmask   ? mask
                               : kAction == AnyTrue ? mask != 0
                                                    : mask + 1 == 1U << lanes.size());
  } else {
    Lanes<kOut> result;
    for (size_t i = 0; i < result.size(); i++) result[i] = compute_lane<kAction, kIn, kOut>(registers, i);
    std::ranges::transform(std::bit_cast<Halves>(result), registers, in_register);
  }
}

template <uint32_t kCode, Action kAction, Lane kIn, Lane kOut, class Table>
constexpr void add_to(Table& table) {
  constexpr bool kIsForVectors = std::is_same_v<typename Table::value_type, VectorComputation>;
  if constexpr (kAction >= Action::IsZero && kIsForVectors == (kCode >= kFirstVector)) {
    if constexpr (kIsForVectors)
      table[kCode - kFirstVector] = compute_vector<kAction, kIn, kOut>;
    else
      table[kCode] = compute<kAction, kIn, kOut>;
  }
}

template <class Table>
constexpr Table make_table() {
  Table table{};
#define WEFT_OPERATOR(code, name, action, in, out) add_to<code, Action::action, Lane::in, Lane::out>(table);
#include "vm/wasm/operators.inc"
#undef WEFT_OPERATOR
  return table;
}

}  // namespace

constexpr decltype(kScalarComputations) kScalarComputations =
    make_table<std::remove_const_t<decltype(kScalarComputations)>>();
constexpr decltype(kVectorComputations) kVectorComputations =
    make_table<std::remove_const_t<decltype(kVectorComputations)>>();

const char* trap_in(uint32_t code, uint64_t left, uint64_t right) {
  const Operator& row = kOperators[code];
  if (row.action == Action::ConvertOrTrap) {
    double number = row.in == Lane::F32 ? from_bits<float>(left) : from_bits<double>(left);
    return number > last_float_below(row.out) && number < first_float_above(row.out)
               ? nullptr
               : "float unrepresentable in integer range";
  }
  if (right == 0) return row.action == Action::Divide ? "divide by zero" : "remainder by zero";
  uint64_t least = UINT64_MAX << (8 * bytes_of(row.in) - 1);
  return row.action == Action::Divide && is_signed(row.in) && left == least && right == UINT64_MAX
             ? "divide result unrepresentable"
             : nullptr;
}

}  // namespace weft::wasm
