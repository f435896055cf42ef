// How values are represented, and the operations that only compute.
#include "jit/lower/lowering.h"
#include "jit/x86_64/instructions.h"

namespace weft::jit {

llvm::Value* Lowering::tag_of(const Node* node) {
  if (std::optional<Tag> tag = only_tag(node->type)) return ir_.getInt8(static_cast<uint8_t>(*tag));
  if (is_machine(node->type)) return tag_constant(Tag::Integer);
  if (!node->is(type::kBoolean)) return unpacked(node).tag;
  static_assert(type::kTrue == type::kFalse << 1, "a boolean's tag is False plus its truth");
  return ir_.CreateAdd(ir_.CreateZExt(truth_of(node), i8_), ir_.getInt8(static_cast<uint8_t>(Tag::False)));
}

llvm::Value* Lowering::word_of(const Node* node) {
  if (node->type == type::kVector) return ir_.CreateExtractElement(values_[node->id].payload, uint64_t{0});
  if (is_machine(node->type)) return ir_.CreateSExt(machine_value_of(node, type::kInt32), i64_);
  if (node->is_constant()) return word(node->bits().value);
  if (node->is(type::kWithoutPayload)) return word(0);
  return ir_.CreateBitOrPointerCast(unpacked(node).payload, i64_);
}

llvm::Value* Lowering::body_of(const Node* function) { return address_of(function, body_offset(function)); }

llvm::Value* Lowering::float_of(const Node* node) {
  if (is_only_packed(node)) return payload_as(node, type::kFloat);
  llvm::Value* payload = node->is_constant() ? nullptr : values_[node->id].payload;
  return payload != nullptr && payload->getType() == double_ ? payload : ir_.CreateBitCast(word_of(node), double_);
}

llvm::Value* Lowering::machine_value_of(const Node* node, Type type) {
  llvm::Value* bits = node->is_constant()      ? ir_.getInt32(node->bits().value)
                      : is_machine(node->type) ? values_[node->id].payload
                                               : ir_.CreateTrunc(word_of(node), ir_.getInt32Ty());
  return ir_.CreateBitCast(bits, payload_type(type));
}

llvm::Type* Lowering::payload_type(Type type) {
  switch (type) {
    case type::kFloat: return double_;
    case type::kInt32: return ir_.getInt32Ty();
    case type::kFloat32: return ir_.getFloatTy();
    case type::kVector: return llvm::FixedVectorType::get(i64_, 2);
    default: return is_subset(type, type::kBoolean) ? ir_.getInt1Ty() : i64_;
  }
}

llvm::Value* Lowering::truth_of(const Node* node) {
  if (only_tag(node->type)) return ir_.getInt1(node->type == type::kTrue);
  if (node->is(type::kBoolean)) return values_[node->id].payload;
  return test_type(node, type::kTrue);
}

llvm::Value* Lowering::offset_from(llvm::Value* address, int64_t offset) {
  if (auto* cast = llvm::dyn_cast<llvm::PtrToIntInst>(address)) address = cast->getPointerOperand();
  address = ir_.CreateBitOrPointerCast(address, pointer_);
  return offset == 0 ? address : ir_.CreatePtrAdd(address, word(offset));
}

Lowering::Lowered Lowering::convert(const Node* node, Type type) {
  if (is_subset(type, type::kBoolean)) return {nullptr, truth_of(node)};
  if (type == type::kFloat) return {nullptr, float_of(node)};
  if (is_machine(type)) return {nullptr, machine_value_of(node, type)};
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

llvm::Value* Lowering::test_type(const Node* node, Type wanted) {
  return is_only_packed(node) ? test_packed(node, wanted) : test_tag(tag_of(node), node->type, wanted);
}

Lowering::Lowered Lowering::lower_cast(const Node& node) {
  const Node* input = node.inputs[0];
  if (is_only_packed(input) && only_tag(node.type) && !node.is(type::kBoolean))
    return {nullptr, payload_as(input, node.type)};
  return convert(input, node.type);
}

llvm::Value* Lowering::lower_division(const Node& node) {
  llvm::Value* left = word_of(node.inputs[0]);
  llvm::Value* right = word_of(node.inputs[1]);
  bool is_modulo = node.op == Op::IntModulo;
  if (auto* constant = llvm::dyn_cast<llvm::ConstantInt>(right); constant != nullptr && constant->getSExtValue() > 0) {
    uint64_t divisor = constant->getZExtValue();
    if (std::has_single_bit(divisor))
      return is_modulo ? ir_.CreateAnd(left, divisor - 1) : ir_.CreateAShr(left, std::countr_zero(divisor));
  }
  // LLVM leaves the least integer over -1 undefined.
  llvm::Value* is_minus_one = ir_.CreateICmpEQ(right, word(-1));
  llvm::Value* divisor = ir_.CreateSelect(is_minus_one, word(1), right);
  llvm::Value* remainder = ir_.CreateSRem(left, divisor);
  llvm::Value* rounded_up = ir_.CreateSelect(ir_.CreateICmpSGT(right, word(0)), ir_.CreateICmpSLT(remainder, word(0)),
                                             ir_.CreateICmpSGT(remainder, word(0)));
  if (is_modulo) return ir_.CreateSelect(rounded_up, ir_.CreateAdd(remainder, right), remainder);
  llvm::Value* quotient = ir_.CreateSub(ir_.CreateSDiv(left, divisor), ir_.CreateZExt(rounded_up, i64_));
  return ir_.CreateSelect(is_minus_one, ir_.CreateNeg(left), quotient);
}

llvm::Value* Lowering::lower_shift(const Node& node) {
  llvm::Value* bits = word_of(node.inputs[0]);
  llvm::Value* count = word_of(node.inputs[1]);
  llvm::Value* backwards = ir_.CreateNeg(count);
  llvm::Value* to_right = ir_.CreateSelect(ir_.CreateICmpULT(backwards, word(64)),
                                           ir_.CreateLShr(bits, ir_.CreateAnd(backwards, 63)), word(0));
  return ir_.CreateSelect(ir_.CreateICmpULT(count, word(64)), ir_.CreateShl(bits, ir_.CreateAnd(count, 63)), to_right);
}

llvm::Value* Lowering::lower_to_float(const Node& node) {
  const Node* number = node.inputs[0];
  if (llvm::Value* packed = values_[number->id].packed; is_narrow_[number->id] && number->may_be(type::kFloat))
    return ir_.CreateSelect(has_code(packed, 0, packing::kLastFloatCode), payload_as(number, type::kFloat),
                            ir_.CreateSIToFP(payload_in(packed), double_));
  llvm::Value* converted = ir_.CreateSIToFP(word_of(number), double_);
  if (number->is(type::kInteger)) return converted;
  return ir_.CreateSelect(test_type(number, type::kFloat), float_of(number), converted);
}

// Gives the shifted integer, and whether that lost bits. LLVM would rather test the range, with two constants that each
// take a register.
llvm::Value* Lowering::scale_up(llvm::Value* integer, int places) {
  return ir_.CreateBinaryIntrinsic(llvm::Intrinsic::smul_with_overflow, integer, opaque(word(uint64_t{1} << places)));
}

// The pure operations whose result needs no tag.
llvm::Value* Lowering::lower_arithmetic(const Node& node) {
  switch (node.op) {
    case Op::IntFloorDivide:
    case Op::IntModulo: return lower_division(node);
    case Op::IntShift: return lower_shift(node);
    case Op::ToFloat: return lower_to_float(node);
    case Op::Identical: {
      llvm::Value* same_word = packed_identical(node.inputs[0], node.inputs[1]);
      return same_word != nullptr ? same_word : identical_parts(node.inputs[0], node.inputs[1]);
    }
    case Op::HasType: return test_type(node.inputs[0], node.wanted().type);
    default: break;
  }
  // For the others, the table says what form each input is wanted in.
  auto input = [&](size_t index) {
    Type type = node.info().inputs[index];
    return type == type::kAddress ? word_of(node.inputs[index]) : convert(node.inputs[index], type).payload;
  };
  llvm::Value* left = input(0);
  llvm::Value* right = node.inputs.size() > 1 ? input(1) : nullptr;
  auto count = [&] { return ir_.CreateAnd(right, 31); };
  switch (node.op) {
    case Op::Offset:
    case Op::IntAdd: return ir_.CreateAdd(left, right);
    case Op::IntSubtract: return ir_.CreateSub(left, right);
    case Op::IntMultiply:
    case Op::Int32Multiply: return ir_.CreateMul(left, right);
    case Op::IntRemainder: return ir_.CreateSRem(left, right);
    case Op::UnsignedDivide: return ir_.CreateUDiv(left, right);
    case Op::IntAnd:
    case Op::Int32And:
    case Op::Both: return ir_.CreateAnd(left, right);
    case Op::IntOr:
    case Op::Int32Or:
    case Op::Either: return ir_.CreateOr(left, right);
    case Op::IntXor:
    case Op::Int32Xor: return ir_.CreateXor(left, right);
    case Op::Not: return ir_.CreateNot(left);
    case Op::Int32ShiftLeft: return ir_.CreateShl(left, count());
    case Op::Int32ShiftRight: return ir_.CreateAShr(left, count());
    case Op::Int32ShiftRightUnsigned: return ir_.CreateLShr(left, count());
    case Op::FloatAdd: return ir_.CreateFAdd(left, right);
    case Op::FloatSubtract: return ir_.CreateFSub(left, right);
    case Op::FloatMultiply: return ir_.CreateFMul(left, right);
    case Op::FloatDivide: return ir_.CreateFDiv(left, right);
    case Op::FloatNegate: return ir_.CreateFNeg(left);
    case Op::FloatAbsolute: return ir_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, left);
    case Op::FloatFloor: return ir_.CreateUnaryIntrinsic(llvm::Intrinsic::floor, left);
    case Op::FloatCeiling: return ir_.CreateUnaryIntrinsic(llvm::Intrinsic::ceil, left);
    case Op::FloatSquareRoot: return ir_.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, left);
    case Op::Truncate: return target::truncate(ir_, left);
    case Op::WrapToInt32: return ir_.CreateTrunc(left, ir_.getInt32Ty());
    case Op::SignExtend: return ir_.CreateSExt(left, i64_);
    case Op::ZeroExtend: return ir_.CreateZExt(left, i64_);
    case Op::RoundToFloat32: return ir_.CreateFPTrunc(left, ir_.getFloatTy());
    case Op::WidenFloat32: return ir_.CreateFPExt(left, double_);
    case Op::IntLess: return ir_.CreateICmpSLT(left, right);
    case Op::IntLessEqual: return ir_.CreateICmpSLE(left, right);
    case Op::UnsignedLess: return ir_.CreateICmpULT(left, right);
    case Op::ProductOverflows:
      return ir_.CreateExtractValue(ir_.CreateBinaryIntrinsic(llvm::Intrinsic::smul_with_overflow, left, right), 1);
    case Op::IsInexact: return ir_.CreateExtractValue(scale_up(left, 64 - 54), 1);
    case Op::FloatLess: return ir_.CreateFCmpOLT(left, right);
    case Op::FloatLessEqual: return ir_.CreateFCmpOLE(left, right);
    case Op::FloatEqual: return ir_.CreateFCmpOEQ(left, right);
    default: check_failed("every operation is lowered", __FILE__, __LINE__);
  }
}

// Comparing bits keeps -0 a float.
Lowering::Lowered Lowering::lower_narrow(const Node& node) {
  constexpr uint64_t kLimit = uint64_t{1} << 53;
  llvm::Value* bits = word_of(node.inputs[0]);
  llvm::Value* whole = target::truncate(ir_, float_of(node.inputs[0]));
  llvm::Value* is_integer =
      ir_.CreateAnd(ir_.CreateICmpEQ(ir_.CreateBitCast(ir_.CreateSIToFP(whole, double_), i64_), bits),
                    ir_.CreateICmpULE(ir_.CreateAdd(whole, word(kLimit)), word(2 * kLimit)));
  auto tag = [&](Tag number) { return ir_.getInt8(static_cast<uint8_t>(number)); };
  return {ir_.CreateSelect(is_integer, tag(Tag::Integer), tag(Tag::Float)), ir_.CreateSelect(is_integer, whole, bits)};
}

llvm::Value* Lowering::identical_parts(const Node* left, const Node* right) {
  llvm::Value* same_tag = ir_.CreateICmpEQ(tag_of(left), tag_of(right));
  if (is_subset(left->type & right->type, type::kWithoutPayload)) return same_tag;
  llvm::Value* same_payload = ir_.CreateICmpEQ(word_of(left), word_of(right));
  // A cell's address is no other cell's, and not zero.
  Type others = (left->type | right->type) & ~type::kCell;
  bool payload_tells = is_subset(others, type::kWithoutPayload) && std::popcount(others) <= 1;
  return payload_tells ? same_payload : ir_.CreateAnd(same_payload, same_tag);
}

Lowering::Lowered Lowering::lower_select(const Node& node) {
  llvm::Value* condition = truth_of(node.inputs[0]);
  if (is_packed(&node))
    return {.packed = ir_.CreateSelect(condition, packed_of(node.inputs[1]), packed_of(node.inputs[2]))};
  Lowered if_true = convert(node.inputs[1], node.type);
  Lowered if_false = convert(node.inputs[2], node.type);
  return {if_true.tag != nullptr ? ir_.CreateSelect(condition, if_true.tag, if_false.tag) : nullptr,
          ir_.CreateSelect(condition, if_true.payload, if_false.payload)};
}

llvm::Value* Lowering::lower_tag_table(const Node& node) {
  llvm::Constant* contents = llvm::ConstantDataArray::get(module_.getContext(), node.tag_table()->bits);
  auto* table =
      new llvm::GlobalVariable(module_, contents->getType(), true, llvm::GlobalValue::PrivateLinkage, contents);
  return ir_.CreateLoad(i64_, ir_.CreateGEP(i64_, table, ir_.CreateZExt(tag_of(node.inputs[0]), i64_)));
}

}  // namespace weft::jit
