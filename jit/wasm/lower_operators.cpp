// WebAssembly's operators as LLVM's IR, in which an instruction serves a number and a vector of them alike.
#include "jit/lower/primitive_lowering.h"
#include "jit/wasm/primitives.h"
#include "jit/x86_64/instructions.h"
#include "vm/support/one_of.h"
#include "vm/wasm/arithmetic.h"
#include "vm/wasm/computations.h"

namespace weft::jit::wasm_primitive {
namespace {

using wasm::Action;
using wasm::Lane;
using Inputs = std::span<llvm::Value* const>;
using enum Action;
namespace intrinsic = llvm::Intrinsic;

class OperatorLowering {
 public:
  OperatorLowering(PrimitiveLowering& lowering, const PrimitiveUse& use)
      : lowering_(lowering),
        ir_(lowering.ir()),
        use_(use),
        row_(wasm::kOperators[use.variant]),
        is_signed_(is_signed(row_.in)) {}

  llvm::Value* compute(Inputs inputs) {
    llvm::SmallVector<llvm::Value*, 4> operands;
    for (llvm::Value* input : inputs)
      operands.push_back(input->getType()->isVectorTy() ? ir_.CreateBitCast(input, shape_of(row_.in)) : input);
    llvm::Value *x = operands[0], *y = operands.size() > 1 ? operands[1] : nullptr;
    if (!row_.is_vector && must_call()) return call_computation(x, y != nullptr ? y : x);
    llvm::Value* result = row_.action == IsZero || is_comparison(row_.action)      ? test(x, y)
                          : row_.action == Convert || row_.action == ConvertOrTrap ? convert(x)
                          : row_.action > GreaterEqual                             ? on_vectors(operands)
                          : is_float(row_.in)                                      ? on_floats(x, y)
                                                                                   : on_integers(x, y);
    return result->getType()->isVectorTy() ? ir_.CreateBitCast(result, shape_of(Lane::I64)) : result;
  }

  llvm::Value* can_compute(Inputs inputs) {
    llvm::Value* x = inputs[0];
    if (row_.action == ConvertOrTrap) {
      x = ir_.CreateFPExt(x, ir_.getDoubleTy());
      return ir_.CreateAnd(ir_.CreateFCmpOLT(floating(x, last_float_below(row_.out)), x),
                           ir_.CreateFCmpOLT(x, floating(x, first_float_above(row_.out))));
    }
    llvm::Value* is_not_zero = ir_.CreateIsNotNull(inputs[1]);
    if (row_.action == Remainder || !is_signed_) return is_not_zero;
    llvm::Value* least = ir_.getInt(llvm::APInt::getSignedMinValue(bits_in(x)));
    return ir_.CreateAnd(is_not_zero,
                         ir_.CreateOr(ir_.CreateICmpNE(x, least), ir_.CreateICmpNE(inputs[1], integer(x, -1))));
  }

  // An access that may fault is volatile, so that LLVM neither drops it nor reorders it with another.
  llvm::Value* load(Inputs inputs) {
    llvm::Value* value = ir_.CreateAlignedLoad(shape_of(row_.in), address_of(inputs), llvm::Align(1), use_.may_fault);
    return is_float(row_.in) ? value : ir_.CreateIntCast(value, shape_of(row_.out), is_signed_);
  }

  llvm::Value* store(Inputs inputs) {
    return ir_.CreateAlignedStore(ir_.CreateTruncOrBitCast(inputs[3], shape_of(row_.in)), address_of(inputs),
                                  llvm::Align(1), use_.may_fault);
  }

 private:
  llvm::Type* type_of(Lane lane) {
    return lane == Lane::F32   ? ir_.getFloatTy()
           : lane == Lane::F64 ? ir_.getDoubleTy()
                               : ir_.getIntNTy(8 * bytes_of(lane));
  }
  static unsigned count_of(Lane lane) { return wasm::kVectorBytes / bytes_of(lane); }
  llvm::Type* shape_of(Lane lane) {
    return row_.is_vector ? llvm::FixedVectorType::get(type_of(lane), count_of(lane)) : type_of(lane);
  }
  static unsigned bits_in(llvm::Value* value) { return value->getType()->getScalarSizeInBits(); }
  static llvm::Type* integers_like(llvm::Value* value) {
    return value->getType()->getWithNewType(llvm::IntegerType::get(value->getContext(), bits_in(value)));
  }
  static llvm::Value* integer(llvm::Value* like, int64_t number) {
    return llvm::ConstantInt::get(like->getType(), number, true);
  }
  static llvm::Value* floating(llvm::Value* like, double number) {
    return llvm::ConstantFP::get(like->getType(), number);
  }
  llvm::Value* with_lanes(llvm::Value* value, Lane lane) {
    return ir_.CreateIntCast(value, value->getType()->getWithNewType(type_of(lane)), is_signed_);
  }
  llvm::Value* apply(intrinsic::ID id, llvm::Value* x, llvm::Value* y = nullptr) {
    return y != nullptr ? ir_.CreateBinaryIntrinsic(id, x, y) : ir_.CreateUnaryIntrinsic(id, x);
  }

  // Takes `count` lanes, `step` apart, from the lanes of x followed by those of y.
  llvm::Value* pick(llvm::Value* x, llvm::Value* y, unsigned count, int first, int step = 1) {
    llvm::SmallVector<int, 16> lanes;
    for (; lanes.size() < count; first += step) lanes.push_back(first);
    return ir_.CreateShuffleVector(x, y, lanes);
  }

  llvm::Value* address_of(Inputs inputs) {
    llvm::Value* data = lowering_.lasting_pointer(llvm::cast<llvm::ConstantInt>(inputs[0])->getZExtValue());
    llvm::Value* place = ir_.CreatePtrAdd(data, ir_.CreateZExt(inputs[1], ir_.getInt64Ty()));
    return llvm::cast<llvm::ConstantInt>(inputs[2])->isZero() ? place : ir_.CreatePtrAdd(place, inputs[2]);
  }

  // Where the quick back end or the processor has no instruction for it, the interpreter's function is called.
  bool must_call() const {
    if (row_.action >= Ceiling && row_.action <= Nearest) return lowering_.is_quick() || !target::has_usual_vectors();
    if (!lowering_.is_quick()) return false;
    if (row_.action == ConvertOrTrap) return row_.out == Lane::U64;
    if (row_.action == Convert) {
      if (is_float(row_.in)) return !is_float(row_.out);
      return is_float(row_.out) && (row_.in == Lane::U64 || (row_.in == Lane::I64 && row_.out == Lane::F32));
    }
    if (row_.action == Remainder) return row_.in == Lane::U64;
    return is_one_of(row_.action, LeadingZeros, TrailingZeros, CountOnes, Min, Max, CopySign) ||
           (row_.in == Lane::F32 && is_one_of(row_.action, Absolute, Negate));
  }

  llvm::Value* call_computation(llvm::Value* x, llvm::Value* y) {
    auto bits_of = [&](llvm::Value* value) {
      return ir_.CreateSExt(ir_.CreateBitCast(value, integers_like(value)), ir_.getInt64Ty());
    };
    llvm::Value* bits =
        lowering_.call_pure(row_.name, reinterpret_cast<const void*>(wasm::kScalarComputations[row_.code()]),
                            ir_.getInt64Ty(), {bits_of(x), bits_of(y)});
    return ir_.CreateBitCast(ir_.CreateTrunc(bits, ir_.getIntNTy(8 * bytes_of(row_.out))), type_of(row_.out));
  }

  // The quick back end computes only with doubles. For these operators, rounding the double gives the exact f32 result.
  llvm::Value* widened_if_quick(llvm::Value* x) {
    return x != nullptr && lowering_.is_quick() ? ir_.CreateFPExt(x, ir_.getDoubleTy()) : x;
  }

  // LLVM would fold `x * 1` to `x`, but a signalling NaN must come out quiet.
  llvm::Value* unfoldable(llvm::Value* x) {
    return lowering_.is_quick() ? x : ir_.CreateArithmeticFence(x, x->getType());
  }
  llvm::Value* unless_neutral(llvm::Value* x) {
    auto* known = llvm::dyn_cast<llvm::Constant>(x);
    auto* number =
        llvm::dyn_cast_or_null<llvm::ConstantFP>(known != nullptr && row_.is_vector ? known->getSplatValue() : known);
    return number != nullptr && (number->isZero() || number->isExactlyValue(1) || number->isExactlyValue(-1))
               ? unfoldable(x)
               : x;
  }

  llvm::Value* test(llvm::Value* x, llvm::Value* y) {
    using Test = llvm::CmpInst;
    if (is_one_of(row_.action, Greater, GreaterEqual)) std::swap(x, y);
    bool is_strict = is_one_of(row_.action, Less, Greater),
         is_equality = is_one_of(row_.action, IsZero, Equal, NotEqual);
    Test::Predicate of_floats = is_equality ? Test::FCMP_OEQ : is_strict ? Test::FCMP_OLT : Test::FCMP_OLE;
    Test::Predicate of_unsigned = is_equality ? Test::ICMP_EQ : is_strict ? Test::ICMP_ULT : Test::ICMP_ULE;
    llvm::Value* holds =
        is_float(row_.in) ? ir_.CreateFCmp(of_floats, widened_if_quick(x), widened_if_quick(y))
                          : ir_.CreateICmp(is_signed_ ? llvm::ICmpInst::getSignedPredicate(of_unsigned) : of_unsigned,
                                           x, y != nullptr ? y : integer(x, 0));
    if (row_.action == NotEqual) holds = ir_.CreateNot(holds);
    if (row_.is_vector) return ir_.CreateSExt(holds, integers_like(x));
    return use_.result == type::kBoolean ? holds : ir_.CreateZExt(holds, ir_.getInt32Ty());
  }

  // Of a vector, the low lanes are converted, and any others of the result are zero.
  llvm::Value* convert(llvm::Value* x) {
    if (!row_.is_vector) return convert_each(x);
    unsigned count = std::min(count_of(row_.in), count_of(row_.out));
    llvm::Value* converted = convert_each(pick(x, x, count, 0));
    return pick(converted, llvm::Constant::getNullValue(converted->getType()), count_of(row_.out), 0);
  }

  llvm::Value* convert_each(llvm::Value* x) {
    llvm::Type* out = x->getType()->getWithNewType(type_of(row_.out));
    if (is_float(row_.in) && is_float(row_.out))
      return row_.out == Lane::F32 ? ir_.CreateFPTrunc(x, out) : unfoldable(ir_.CreateFPExt(x, out));
    if (!is_float(row_.in)) {
      if (!is_float(row_.out)) return with_lanes(x, row_.out);
      if (lowering_.is_quick())
        return ir_.CreateFPCast(ir_.CreateSIToFP(with_lanes(x, Lane::I64), ir_.getDoubleTy()), out);
      return is_signed_ ? ir_.CreateSIToFP(x, out) : ir_.CreateUIToFP(x, out);
    }
    if (lowering_.is_quick()) return ir_.CreateTrunc(target::truncate(ir_, widened_if_quick(x)), out);
    bool is_out_signed = is_signed(row_.out);
    llvm::Value* whole = is_out_signed ? ir_.CreateFPToSI(x, out) : ir_.CreateFPToUI(x, out);
    if (row_.action == ConvertOrTrap) return whole;
    // LLVM's own saturating conversion takes a vector apart.
    unsigned bits = bits_in(whole);
    llvm::Value* most = llvm::ConstantInt::get(
        out, is_out_signed ? llvm::APInt::getSignedMaxValue(bits) : llvm::APInt::getMaxValue(bits));
    double limit = first_float_above(row_.out);
    whole = ir_.CreateSelect(ir_.CreateFCmpOGE(x, floating(x, limit)), most, whole);
    whole = ir_.CreateSelect(ir_.CreateFCmpOLE(x, floating(x, is_out_signed ? -limit : 0)), ir_.CreateNot(most), whole);
    return ir_.CreateSelect(ir_.CreateFCmpUNO(x, x), integer(whole, 0), whole);
  }

  llvm::Value* on_floats(llvm::Value* x, llvm::Value* y) {
    auto binary = [&](llvm::Instruction::BinaryOps opcode) {
      return ir_.CreateFPCast(
          ir_.CreateBinOp(opcode, unless_neutral(widened_if_quick(x)), unless_neutral(widened_if_quick(y))),
          x->getType());
    };
    switch (row_.action) {
      case Reinterpret: return ir_.CreateBitCast(x, type_of(row_.out));
      case Absolute: return apply(intrinsic::fabs, x);
      case Negate: return ir_.CreateFNeg(x);
      case Ceiling: return apply(intrinsic::ceil, x);
      case Floor: return apply(intrinsic::floor, x);
      case Truncate: return apply(intrinsic::trunc, x);
      case Nearest: return apply(intrinsic::roundeven, x);
      case SquareRoot: return ir_.CreateFPCast(apply(intrinsic::sqrt, widened_if_quick(x)), x->getType());
      case Add: return binary(llvm::Instruction::FAdd);
      case Subtract: return binary(llvm::Instruction::FSub);
      case Multiply: return binary(llvm::Instruction::FMul);
      case Divide: return binary(llvm::Instruction::FDiv);
      case CopySign: return apply(intrinsic::copysign, x, y);
      case PseudoMin: return ir_.CreateSelect(ir_.CreateFCmpOLT(y, x), y, x);
      case PseudoMax: return ir_.CreateSelect(ir_.CreateFCmpOLT(x, y), y, x);
      default: return min_or_max(x, y);
    }
  }

  // It chooses twice, with the operands in each order. The two agree, except for +0 and -0, where merging their bits
  // gives the right sign, and for a NaN, which the last select deals with.
  llvm::Value* min_or_max(llvm::Value* x, llvm::Value* y) {
    auto choose = [&](llvm::Value* first, llvm::Value* second) {
      llvm::Value* is_first = row_.action == Min ? ir_.CreateFCmpOLT(first, second) : ir_.CreateFCmpOGT(first, second);
      return ir_.CreateBitCast(ir_.CreateSelect(is_first, first, second), integers_like(x));
    };
    llvm::Value* bits = ir_.CreateBinOp(row_.action == Min ? llvm::Instruction::Or : llvm::Instruction::And,
                                        choose(x, y), choose(y, x));
    return ir_.CreateSelect(ir_.CreateFCmpUNO(x, y), ir_.CreateFAdd(unless_neutral(x), unless_neutral(y)),
                            ir_.CreateBitCast(bits, x->getType()));
  }

  // The quick back end divides only whole words.
  llvm::Value* divide(llvm::Value* x, llvm::Value* y) {
    llvm::Type* type = x->getType();
    if (row_.action == Remainder && is_signed_)
      y = ir_.CreateSelect(ir_.CreateICmpEQ(y, integer(y, -1)), integer(y, 1), y);
    if (lowering_.is_quick()) x = with_lanes(x, Lane::I64), y = with_lanes(y, Lane::I64);
    if (row_.action == Divide) return ir_.CreateTrunc(is_signed_ ? ir_.CreateSDiv(x, y) : ir_.CreateUDiv(x, y), type);
    return ir_.CreateTrunc(is_signed_ || lowering_.is_quick() ? ir_.CreateSRem(x, y) : ir_.CreateURem(x, y), type);
  }

  llvm::Value* on_integers(llvm::Value* x, llvm::Value* y) {
    auto places = [&](llvm::Value* count) {
      count = ir_.CreateAnd(count, bits_in(x) - 1);
      return row_.is_vector ? ir_.CreateVectorSplat(count_of(row_.in), ir_.CreateZExtOrTrunc(count, type_of(row_.in)))
                            : count;
    };
    switch (row_.action) {
      case Reinterpret: return ir_.CreateBitCast(x, type_of(row_.out));
      case SignExtend: return ir_.CreateSExt(with_lanes(x, row_.in), x->getType());
      case LeadingZeros: return apply(intrinsic::ctlz, x, ir_.getFalse());
      case TrailingZeros: return apply(intrinsic::cttz, x, ir_.getFalse());
      case CountOnes: return apply(intrinsic::ctpop, x);
      case Not: return ir_.CreateNot(x);
      case Absolute: return apply(intrinsic::abs, x, ir_.getFalse());
      case Negate: return ir_.CreateNeg(x);
      case Add: return ir_.CreateAdd(x, y);
      case Subtract: return ir_.CreateSub(x, y);
      case Multiply: return ir_.CreateMul(x, y);
      case Divide:
      case Remainder: return divide(x, y);
      case And: return ir_.CreateAnd(x, y);
      case AndNot: return ir_.CreateAnd(x, ir_.CreateNot(y));
      case Or: return ir_.CreateOr(x, y);
      case Xor: return ir_.CreateXor(x, y);
      case ShiftLeft: return ir_.CreateShl(x, places(y));
      case ShiftRight: return is_signed_ ? ir_.CreateAShr(x, places(y)) : ir_.CreateLShr(x, places(y));
      case RotateLeft: return ir_.CreateOr(ir_.CreateShl(x, places(y)), ir_.CreateLShr(x, places(ir_.CreateNeg(y))));
      case RotateRight: return ir_.CreateOr(ir_.CreateLShr(x, places(y)), ir_.CreateShl(x, places(ir_.CreateNeg(y))));
      case Min: return apply(is_signed_ ? intrinsic::smin : intrinsic::umin, x, y);
      case Max: return apply(is_signed_ ? intrinsic::smax : intrinsic::umax, x, y);
      case AddSaturating: return apply(is_signed_ ? intrinsic::sadd_sat : intrinsic::uadd_sat, x, y);
      case SubtractSaturating: return apply(is_signed_ ? intrinsic::ssub_sat : intrinsic::usub_sat, x, y);
      default: break;
    }
    x = with_lanes(x, widened(row_.in)), y = with_lanes(y, widened(row_.in));
    if (row_.action == Average)
      return with_lanes(ir_.CreateLShr(ir_.CreateAdd(ir_.CreateAdd(x, y), integer(x, 1)), 1), row_.out);
    return saturate(ir_.CreateAShr(ir_.CreateAdd(ir_.CreateMul(x, y), integer(x, 0x4000)), 15));
  }

  llvm::Value* saturate(llvm::Value* wide) {
    int64_t span = int64_t{1} << 8 * bytes_of(row_.out), least = is_signed(row_.out) ? -span / 2 : 0;
    return with_lanes(
        apply(intrinsic::smin, apply(intrinsic::smax, wide, integer(wide, least)), integer(wide, least + span - 1)),
        row_.out);
  }

  llvm::Value* on_vectors(Inputs operands) {
    llvm::Value *x = operands[0], *y = operands.size() > 1 ? operands[1] : nullptr;
    unsigned count = count_of(row_.in), half = count / 2;
    auto lane_of = [&](llvm::Value* number) { return ir_.CreateTruncOrBitCast(number, type_of(row_.in)); };
    auto wide_half = [&](llvm::Value* vector) {
      return with_lanes(pick(vector, vector, half, row_.action == MultiplyLow ? 0 : half), row_.out);
    };
    auto add_pairs = [&](llvm::Value* wide) {
      return ir_.CreateAdd(pick(wide, wide, half, 0, 2), pick(wide, wide, half, 1, 2));
    };
    auto mask_of = [&](llvm::Value* truths) {
      return ir_.CreateZExt(ir_.CreateBitCast(truths, ir_.getIntNTy(count)), ir_.getInt32Ty());
    };
    auto is_none = [&](llvm::Value* truths) {
      return ir_.CreateZExt(ir_.CreateIsNull(mask_of(truths)), ir_.getInt32Ty());
    };
    switch (row_.action) {
      case FromHalves: return ir_.CreateInsertElement(ir_.CreateVectorSplat(count, x), y, 1);
      case Splat: return ir_.CreateVectorSplat(count, lane_of(x));
      case ExtractLane: {
        llvm::Value* lane = ir_.CreateExtractElement(x, y);
        return bytes_of(row_.in) < 4 ? with_lanes(lane, Lane::I32) : lane;
      }
      case ReplaceLane: return ir_.CreateInsertElement(x, lane_of(y), operands[2]);
      case Shuffle: {
        std::array<uint64_t, 2> pattern{llvm::cast<llvm::ConstantInt>(operands[2])->getZExtValue(),
                                        llvm::cast<llvm::ConstantInt>(operands[3])->getZExtValue()};
        auto lanes = std::bit_cast<std::array<uint8_t, wasm::kVectorBytes>>(pattern);
        return ir_.CreateShuffleVector(x, y, std::vector<int>(lanes.begin(), lanes.end()));
      }
      // pick_bytes gives 0 for an index whose top bit is set. Adding 0x70 sets it for those above 15, and keeps the low
      // four bits of the others.
      case Swizzle: return target::pick_bytes(ir_, x, apply(intrinsic::uadd_sat, y, integer(y, 0x70)));
      case BitSelect: return ir_.CreateOr(ir_.CreateAnd(x, operands[2]), ir_.CreateAnd(y, ir_.CreateNot(operands[2])));
      case AnyTrue: return ir_.CreateXor(is_none(ir_.CreateIsNotNull(x)), 1);
      case AllTrue: return is_none(ir_.CreateIsNull(x));
      case Bitmask: return mask_of(ir_.CreateIsNeg(x));
      case Narrow: return saturate(pick(x, y, 2 * count, 0));
      case ConvertHigh: return wide_half(x);
      case AddPairs: return add_pairs(with_lanes(x, row_.out));
      case Dot: return add_pairs(ir_.CreateMul(with_lanes(x, row_.out), with_lanes(y, row_.out)));
      default: return ir_.CreateMul(wide_half(x), wide_half(y));
    }
  }

  PrimitiveLowering& lowering_;
  llvm::IRBuilder<>& ir_;
  const PrimitiveUse& use_;
  const wasm::Operator& row_;
  const bool is_signed_;
};

template <llvm::Value* (OperatorLowering::*kLower)(Inputs)>
llvm::Value* lower(PrimitiveLowering& lowering, const PrimitiveUse& use, Inputs inputs) {
  return (OperatorLowering(lowering, use).*kLower)(inputs);
}

}  // namespace

constexpr Primitive kCompute{"compute", Primitive::Access::None, lower<&OperatorLowering::compute>};
constexpr Primitive kCanCompute{"can_compute", Primitive::Access::None, lower<&OperatorLowering::can_compute>};
constexpr Primitive kLoad{"load", Primitive::Access::Reads, lower<&OperatorLowering::load>};
constexpr Primitive kStore{"store", Primitive::Access::Writes, lower<&OperatorLowering::store>};

bool can_lower_vectors() { return target::has_usual_vectors(); }

}  // namespace weft::jit::wasm_primitive
