#include "vm/wasm/operators.h"

#include <algorithm>

#include "gc/base.h"

namespace weft::wasm {
namespace {

constexpr Immediates immediates_of(const Operator& row) {
  using enum Action;
  constexpr Immediates kConstants[] = {Immediates::I32, Immediates::I64, Immediates::F32, Immediates::F64};
  // clang-format off
  switch (row.action) {
    case Block: case Loop: case If: case Try: return Immediates::BlockType;
    case Catch: case Delegate: case Throw: case Rethrow: case Branch: case BranchIf: case Call: case TailCall:
    case GetLocal: case SetLocal: case TeeLocal: case GetGlobal: case SetGlobal: case FunctionReference:
    case GetElement: case SetElement: case DropElements: case GrowTable: case TableSize: case FillTable: case DropData:
      return Immediates::Index;
    case CallIndirect: case TailCallIndirect: case InitTable: case CopyTable: return Immediates::TwoIndices;
    case MemorySize: case GrowMemory: case FillMemory: return Immediates::Zero;
    case CopyMemory: return Immediates::TwoZeros;
    case InitMemory: return Immediates::IndexAndZero;
    case TryTable: return Immediates::Catches;
    case BranchTable: return Immediates::Labels;
    case Null: return Immediates::Type;
    case SelectTyped: return Immediates::TypeList;
    case LoadLane: case StoreLane: return Immediates::AddressAndLane;
    case ExtractLane: case ReplaceLane: return Immediates::Lane;
    case Constant: return kConstants[static_cast<size_t>(type_of(row.in))];
    case FromHalves: case Shuffle: return Immediates::Vector;
    default: return is_access(row.action) ? Immediates::Address : Immediates::None;
  }
  // clang-format on
}

constexpr void give_types(Operator& row) {
  using enum Action;
  constexpr ValueType kI32 = ValueType::I32, kVector = ValueType::V128, kNothing = ValueType::Unknown;
  ValueType in = row.is_vector ? kVector : type_of(row.in), out = row.is_vector ? kVector : type_of(row.out);
  auto types = [&](std::initializer_list<ValueType> operands, ValueType result) {
    row.operand_count = static_cast<uint8_t>(operands.size());
    std::ranges::copy(operands, row.operand_types.begin());
    row.result = result;
  };
  // clang-format off
  switch (row.action) {
    case MemorySize: return types({}, kI32);
    case GrowMemory: return types({kI32}, kI32);
    case InitMemory: case CopyMemory: case FillMemory: return types({kI32, kI32, kI32}, kNothing);
    case Load: case LoadVector: case LoadExtend: case LoadSplat: case LoadZero: return types({kI32}, out);
    case Store: case StoreVector: case StoreLane: return types({kI32, out}, kNothing);
    case LoadLane: return types({kI32, out}, out);
    case Constant: case FromHalves: return types({}, out);
    case IsZero: case AnyTrue: case AllTrue: case Bitmask: return types({in}, kI32);
    case SignExtend: case ConvertHigh: case AddPairs: return types({out}, out);
    case ShiftLeft: case ShiftRight: return types({in, row.is_vector ? kI32 : in}, out);
    case Splat: return types({type_of(row.in)}, out);
    case ExtractLane: return types({in}, type_of(row.in));
    case ReplaceLane: return types({in, type_of(row.in)}, out);
    case BitSelect: return types({in, in, in}, out);
    default: break;
  }
  // clang-format on
  if (is_unary(row.action)) return types({in}, out);
  if (row.action >= Add) types({in, in}, is_comparison(row.action) && !row.is_vector ? kI32 : out);
}

constexpr Operator describe(uint32_t code, const char* name, Action action, Lane in, Lane out) {
  Operator row{name, action, in, out, code >= kFirstVector};
  row.immediates = immediates_of(row);
  give_types(row);
  return row;
}

}  // namespace

constexpr std::array<Operator, kOperatorLimit> kOperators = [] {
  std::array<Operator, kOperatorLimit> rows{};
#define WEFT_OPERATOR(code, name, action, in, out) \
  rows[code] = describe(code, name, Action::action, Lane::in, Lane::out);
#include "vm/wasm/operators.inc"
#undef WEFT_OPERATOR
  return rows;
}();

const Operator& find_operator(Action action, Lane in, Lane out, bool is_vector) {
  const Operator* found =
      std::find_if(&kOperators[is_vector ? kFirstVector : 0], kOperators.end(),
                   [&](const Operator& row) { return row.action == action && row.in == in && row.out == out; });
  WEFT_CHECK(found != kOperators.end() && found->is_vector == is_vector);
  return *found;
}

}  // namespace weft::wasm
