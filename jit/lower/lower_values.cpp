// How values are represented, and the operations that only compute.
#include "jit/lower/lowering.h"

namespace weft::jit {

llvm::Value* Lowering::tag_of(const Node* node) {
  if (std::optional<Tag> tag = only_tag(node->type)) return ir_.getInt8(static_cast<uint8_t>(*tag));
  if (!node->is(type::kBoolean)) return values_[node->id].tag;
  return ir_.CreateAdd(ir_.CreateZExt(truth_of(node), i8_), ir_.getInt8(static_cast<uint8_t>(Tag::False)));
}

llvm::Value* Lowering::word_of(const Node* node) {
  if (node->is_constant()) return word(node->number);
  if (node->is(type::kWithoutPayload)) return word(0);
  return ir_.CreateBitOrPointerCast(values_[node->id].payload, i64_);
}

llvm::Value* Lowering::body_of(const Node* function) { return address_of(function, body_offset(function)); }

llvm::Value* Lowering::float_of(const Node* node) {
  llvm::Value* payload = node->is_constant() ? nullptr : values_[node->id].payload;
  return payload != nullptr && payload->getType() == double_ ? payload : ir_.CreateBitCast(word_of(node), double_);
}

llvm::Value* Lowering::truth_of(const Node* node) {
  if (only_tag(node->type)) return ir_.getInt1(node->type == type::kTrue);
  if (node->is(type::kBoolean)) return values_[node->id].payload;
  return ir_.CreateICmpEQ(tag_of(node), ir_.getInt8(static_cast<uint8_t>(Tag::True)));
}

llvm::Value* Lowering::offset_from(llvm::Value* address, int64_t offset) {
  if (auto* cast = llvm::dyn_cast<llvm::PtrToIntInst>(address)) address = cast->getPointerOperand();
  address = ir_.CreateBitOrPointerCast(address, pointer_);
  return offset == 0 ? address : ir_.CreatePtrAdd(address, word(offset));
}

Lowering::Lowered Lowering::convert(const Node* node, Type type) {
  if (is_subset(type, type::kBoolean)) return {nullptr, truth_of(node)};
  if (type == type::kFloat) return {nullptr, float_of(node)};
  return {only_tag(type) ? nullptr : tag_of(node), word_of(node)};
}

llvm::Value* Lowering::test_tag(llvm::Value* tag, Type possible, Type wanted) {
  Type passing = possible & wanted;
  Type failing = possible & ~wanted;
  auto lowest = [&](Type tags) { return ir_.getInt8(std::countr_zero(tags)); };
  if (passing == 0 || failing == 0) return ir_.getInt1(failing == 0);
  if (only_tag(passing)) return ir_.CreateICmpEQ(tag, lowest(passing));
  if (only_tag(failing)) return ir_.CreateICmpNE(tag, lowest(failing));
  // Most sets are one range, once the impossible tags are filled in.
  int first = std::countr_zero(passing);
  int end = static_cast<int>(std::bit_width(passing));
  if ((failing >> first) == 0) return ir_.CreateICmpUGE(tag, lowest(passing));
  if (((failing & ((Type{1} << end) - 1)) >> first) == 0) {
    return ir_.CreateICmpULT(ir_.CreateSub(tag, lowest(passing)), ir_.getInt8(end - first));
  }
  return ir_.CreateTrunc(ir_.CreateLShr(ir_.getInt32(passing), ir_.CreateZExt(tag, ir_.getInt32Ty())), ir_.getInt1Ty());
}

llvm::Value* Lowering::test_type(const Node* node, Type wanted) { return test_tag(tag_of(node), node->type, wanted); }

llvm::Value* Lowering::lower_division(const Node& node) {
  llvm::Value* left = word_of(node.inputs[0]);
  llvm::Value* right = word_of(node.inputs[1]);
  bool is_modulo = node.op == Op::IntModulo;
  if (auto* constant = llvm::dyn_cast<llvm::ConstantInt>(right); constant != nullptr && constant->getSExtValue() > 0) {
    uint64_t divisor = constant->getZExtValue();
    if (std::has_single_bit(divisor))
      return is_modulo ? ir_.CreateAnd(left, divisor - 1) : ir_.CreateAShr(left, std::countr_zero(divisor));
  }
  // The processor traps on the least integer over -1.
  llvm::Value* is_minus_one = ir_.CreateICmpEQ(right, word(-1));
  llvm::Value* divisor = ir_.CreateSelect(is_minus_one, word(1), right);
  llvm::Value* remainder = ir_.CreateSRem(left, divisor);
  llvm::Value* rounded_up = ir_.CreateSelect(ir_.CreateICmpSGT(right, word(0)), ir_.CreateICmpSLT(remainder, word(0)),
                                             ir_.CreateICmpSGT(remainder, word(0)));
  if (is_modulo) return ir_.CreateSelect(rounded_up, ir_.CreateAdd(remainder, right), remainder);
  llvm::Value* quotient = ir_.CreateSub(ir_.CreateSDiv(left, divisor), ir_.CreateZExt(rounded_up, i64_));
  return ir_.CreateSelect(is_minus_one, ir_.CreateNeg(left), quotient);
}

llvm::Value* Lowering::lower_integer(const Node& node) {
  llvm::Value* left = word_of(node.inputs[0]);
  llvm::Value* right = word_of(node.inputs[1]);
  switch (node.op) {
    case Op::IntAdd: return ir_.CreateAdd(left, right);
    case Op::IntSubtract: return ir_.CreateSub(left, right);
    case Op::IntMultiply: return ir_.CreateMul(left, right);
    case Op::IntRemainder: return ir_.CreateSRem(left, right);
    case Op::IntShiftRight: return ir_.CreateAShr(left, right);
    case Op::IntSignExtend: return ir_.CreateSExt(ir_.CreateTrunc(left, ir_.getIntNTy(node.inputs[1]->number)), i64_);
    case Op::UnsignedDivide: return ir_.CreateUDiv(left, right);
    case Op::IntAnd: return ir_.CreateAnd(left, right);
    case Op::IntOr: return ir_.CreateOr(left, right);
    case Op::IntXor: return ir_.CreateXor(left, right);
    case Op::IntShift: {
      llvm::Value* backwards = ir_.CreateNeg(right);
      llvm::Value* to_right = ir_.CreateSelect(ir_.CreateICmpULT(backwards, word(64)),
                                               ir_.CreateLShr(left, ir_.CreateAnd(backwards, 63)), word(0));
      return ir_.CreateSelect(ir_.CreateICmpULT(right, word(64)), ir_.CreateShl(left, ir_.CreateAnd(right, 63)),
                              to_right);
    }
    default: return lower_division(node);
  }
}

llvm::Value* Lowering::lower_float(const Node& node) {
  const Node* input = node.inputs[0];
  if (node.op == Op::ToFloat) {
    llvm::Value* converted = ir_.CreateSIToFP(word_of(input), double_);
    return input->is(type::kInteger) ? converted
                                     : ir_.CreateSelect(test_type(input, type::kFloat), float_of(input), converted);
  }
  llvm::Value* left = float_of(input);
  switch (node.op) {
    case Op::FloatAdd: return ir_.CreateFAdd(left, float_of(node.inputs[1]));
    case Op::FloatSubtract: return ir_.CreateFSub(left, float_of(node.inputs[1]));
    case Op::FloatMultiply: return ir_.CreateFMul(left, float_of(node.inputs[1]));
    case Op::FloatDivide: return ir_.CreateFDiv(left, float_of(node.inputs[1]));
    case Op::FloatNegate: return ir_.CreateFNeg(left);
    case Op::FloatAbsolute: return ir_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, left);
    case Op::FloatFloor: return ir_.CreateUnaryIntrinsic(llvm::Intrinsic::floor, left);
    case Op::FloatCeiling: return ir_.CreateUnaryIntrinsic(llvm::Intrinsic::ceil, left);
    case Op::FloatSquareRoot: return ir_.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, left);
    case Op::FloatToSingle: return ir_.CreateFPExt(ir_.CreateFPTrunc(left, ir_.getFloatTy()), double_);
    default: return truncate(left);
  }
}

// LLVM's own conversion is undefined out of range.
llvm::Value* Lowering::truncate(llvm::Value* number) {
  llvm::Value* vector = ir_.CreateInsertElement(llvm::FixedVectorType::get(double_, 2), number, uint64_t{0});
  return ir_.CreateIntrinsic(i64_, llvm::Function::lookupIntrinsicID("llvm.x86.sse2.cvttsd2si64"), {vector});
}

// Comparing bits keeps -0 a float.
Lowering::Lowered Lowering::lower_narrow(const Node& node) {
  constexpr uint64_t kLimit = uint64_t{1} << 53;
  llvm::Value* bits = word_of(node.inputs[0]);
  llvm::Value* whole = truncate(float_of(node.inputs[0]));
  llvm::Value* is_integer =
      ir_.CreateAnd(ir_.CreateICmpEQ(ir_.CreateBitCast(ir_.CreateSIToFP(whole, double_), i64_), bits),
                    ir_.CreateICmpULE(ir_.CreateAdd(whole, word(kLimit)), word(2 * kLimit)));
  auto tag = [&](Tag number) { return ir_.getInt8(static_cast<uint8_t>(number)); };
  return {ir_.CreateSelect(is_integer, tag(Tag::Integer), tag(Tag::Float)), ir_.CreateSelect(is_integer, whole, bits)};
}

llvm::Value* Lowering::lower_test(const Node& node) {
  const Node* left = node.inputs[0];
  const Node* right = node.inputs.back();
  switch (node.op) {
    case Op::IntLess: return ir_.CreateICmpSLT(word_of(left), word_of(right));
    case Op::IntLessEqual: return ir_.CreateICmpSLE(word_of(left), word_of(right));
    case Op::ProductOverflows:
      return ir_.CreateExtractValue(
          ir_.CreateBinaryIntrinsic(llvm::Intrinsic::smul_with_overflow, word_of(left), word_of(right)), 1);
    case Op::UnsignedLess: return ir_.CreateICmpULT(word_of(left), word_of(right));
    case Op::FloatLess: return ir_.CreateFCmpOLT(float_of(left), float_of(right));
    case Op::FloatLessEqual: return ir_.CreateFCmpOLE(float_of(left), float_of(right));
    case Op::FloatEqual: return ir_.CreateFCmpOEQ(float_of(left), float_of(right));
    case Op::HasType: return test_type(left, static_cast<Type>(node.number));
    case Op::Not: return ir_.CreateNot(truth_of(left));
    case Op::Both: return ir_.CreateAnd(truth_of(left), truth_of(right));
    case Op::Either: return ir_.CreateOr(truth_of(left), truth_of(right));
    default: {
      llvm::Value* same_tag = ir_.CreateICmpEQ(tag_of(left), tag_of(right));
      if (is_subset(left->type & right->type, type::kWithoutPayload)) return same_tag;
      llvm::Value* same_payload = ir_.CreateICmpEQ(word_of(left), word_of(right));
      // A cell's address is no other cell's, and not zero.
      Type others = (left->type | right->type) & ~type::kCell;
      bool payload_tells = is_subset(others, type::kWithoutPayload) && std::popcount(others) <= 1;
      return payload_tells ? same_payload : ir_.CreateAnd(same_payload, same_tag);
    }
  }
}

Lowering::Lowered Lowering::lower_select(const Node& node) {
  llvm::Value* condition = truth_of(node.inputs[0]);
  Lowered if_true = convert(node.inputs[1], node.type);
  Lowered if_false = convert(node.inputs[2], node.type);
  return {if_true.tag != nullptr ? ir_.CreateSelect(condition, if_true.tag, if_false.tag) : nullptr,
          ir_.CreateSelect(condition, if_true.payload, if_false.payload)};
}

llvm::Value* Lowering::lower_tag_table(const Node& node) {
  llvm::Constant* contents = llvm::ConstantDataArray::get(module_.getContext(), *node.pointer_as<const TagTable>());
  auto* table =
      new llvm::GlobalVariable(module_, contents->getType(), true, llvm::GlobalValue::PrivateLinkage, contents);
  return ir_.CreateLoad(i64_, ir_.CreateGEP(i64_, table, ir_.CreateZExt(tag_of(node.inputs[0]), i64_)));
}

}  // namespace weft::jit
