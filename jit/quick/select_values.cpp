// Computation, access to memory, and calls.
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <bit>

#include "jit/quick/selector.h"

namespace weft::jit::quick {
namespace {

using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace): patterns are unreadable otherwise.

constexpr uint64_t kSignBit = uint64_t{1} << 63;

uint8_t bytes_of(const llvm::Type* type) {
  return type->isPointerTy() ? 8 : static_cast<uint8_t>((type->getScalarSizeInBits() + 7) / 8);
}

uint8_t bytes_of(const llvm::Value* value) { return bytes_of(value->getType()); }

bool is_address_cast(const llvm::Value* value) {
  unsigned opcode = llvm::Operator::getOpcode(value);
  return opcode == llvm::Instruction::IntToPtr || opcode == llvm::Instruction::PtrToInt;
}

[[noreturn]] void refuse(const llvm::Value& value) {
  value.print(llvm::errs());
  check_failed("the quick back end knows all that is lowered", __FILE__, __LINE__);
}

Test test_for(llvm::CmpInst::Predicate predicate) {
  switch (predicate) {
    case llvm::CmpInst::ICMP_EQ: return Test::Equal;
    case llvm::CmpInst::ICMP_SLT: return Test::Less;
    case llvm::CmpInst::ICMP_SLE: return Test::LessEqual;
    case llvm::CmpInst::ICMP_ULT: return Test::Below;
    case llvm::CmpInst::ICMP_ULE: return Test::BelowEqual;
    case llvm::CmpInst::FCMP_OLT: return Test::FloatLess;
    case llvm::CmpInst::FCMP_OLE: return Test::FloatLessEqual;
    case llvm::CmpInst::FCMP_OEQ: return Test::FloatEqual;
    case llvm::CmpInst::FCMP_UNO: return Test::Unordered;
    default:
      WEFT_CHECK(llvm::CmpInst::isIntPredicate(predicate));
      return opposite(test_for(llvm::CmpInst::getInversePredicate(predicate)));
  }
}

Convention convention_of(const llvm::CallInst& call) {
  switch (call.getCallingConv()) {
    case llvm::CallingConv::PreserveNone: return Convention::Script;
    case llvm::CallingConv::PreserveAll: return Convention::Rare;
    default: return Convention::C;
  }
}

llvm::Value* simpler_select(llvm::SelectInst& select) {
  llvm::Value *if_true = select.getTrueValue(), *if_false = select.getFalseValue();
  if (auto* known = llvm::dyn_cast<llvm::ConstantInt>(select.getCondition()))
    return known->isOne() ? if_true : if_false;
  bool is_its_condition = select.getType()->isIntegerTy(1) && match(if_true, m_One()) && match(if_false, m_Zero());
  return is_its_condition ? select.getCondition() : if_true == if_false ? if_true : nullptr;
}

}  // namespace

Bank bank_of(const llvm::Value* value) { return value->getType()->isFPOrFPVectorTy() ? Bank::Float : Bank::Integer; }

llvm::Value* simpler_form(llvm::Instruction& instruction) {
  llvm::Value *left = nullptr, *right = nullptr;
  if (instruction.isBinaryOp()) {
    left = instruction.getOperand(0), right = instruction.getOperand(1);
    if (instruction.isCommutative() && llvm::isa<llvm::ConstantInt>(left)) std::swap(left, right);
    if (!llvm::isa<llvm::ConstantInt>(right)) return nullptr;
  }
  switch (instruction.getOpcode()) {
    case llvm::Instruction::And: return match(right, m_Zero()) ? right : match(right, m_AllOnes()) ? left : nullptr;
    case llvm::Instruction::Or: return match(right, m_Zero()) ? left : match(right, m_AllOnes()) ? right : nullptr;
    case llvm::Instruction::Add:
    case llvm::Instruction::Sub:
    case llvm::Instruction::Shl:
    case llvm::Instruction::AShr:
    case llvm::Instruction::LShr: return match(right, m_Zero()) ? left : nullptr;
    case llvm::Instruction::Select: return simpler_select(llvm::cast<llvm::SelectInst>(instruction));
    case llvm::Instruction::BitCast:
    case llvm::Instruction::Trunc: {
      llvm::Value* input = instruction.getOperand(0);
      bool undoes = match(input, m_BitCast(m_Value(left))) || match(input, m_ZExtOrSExt(m_Value(left)));
      return undoes && left->getType() == instruction.getType() ? left : nullptr;
    }
    default: return nullptr;
  }
}

Id Selector::add_variable(Bank bank) {
  program_.variables.push_back({.bank = bank, .defined_at = position()});
  return static_cast<Id>(program_.variables.size() - 1);
}

Id Selector::constant(uint64_t bits, Bank bank) {
  program_.variables.push_back({.bank = bank, .is_constant = true, .bits = bits});
  return static_cast<Id>(program_.variables.size() - 1);
}

Range Selector::add_list(std::span<const Id> ids) {
  Range range{static_cast<uint32_t>(program_.lists.size()), static_cast<uint32_t>(ids.size())};
  program_.lists.insert(program_.lists.end(), ids.begin(), ids.end());
  return range;
}

void Selector::emit(Instruction instruction) {
  instruction.origin = origin_;
  program_.instructions.push_back(instruction);
}

Id Selector::emit(Instruction instruction, Bank result) {
  instruction.result = add_variable(result);
  emit(instruction);
  return instruction.result;
}

Id Selector::id_of(llvm::Value* value) {
  if (!llvm::isa<llvm::Constant>(value)) return ids_.at(value);
  if (auto* integer = llvm::dyn_cast<llvm::ConstantInt>(value))
    return constant(integer->getBitWidth() == 1 ? integer->getZExtValue() : integer->getSExtValue());
  if (auto* number = llvm::dyn_cast<llvm::ConstantFP>(value))
    return constant(number->getValue().bitcastToAPInt().getZExtValue(), Bank::Float);
  if (auto* expression = llvm::dyn_cast<llvm::Operator>(value)) return select_value(*expression);
  if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(value)) {
    auto first = static_cast<int32_t>(program_.data.size());
    auto* table = llvm::dyn_cast<llvm::ConstantDataArray>(global->getInitializer());  // Not if it is all zero.
    for (unsigned i = 0; i < global->getValueType()->getArrayNumElements(); i++)
      program_.data.push_back(table != nullptr ? table->getElementAsInteger(i) : 0);
    return emit({.opcode = Opcode::DataAddress, .number = first}, Bank::Integer);
  }
  if (value->getType()->isVectorTy()) return id_of(llvm::cast<llvm::Constant>(value)->getAggregateElement(0U));
  return constant(0, bank_of(value));  // Null, or poison.
}

Id Selector::part_of(llvm::Value* pair, unsigned index) {
  if (auto* known = llvm::dyn_cast<llvm::Constant>(pair)) return id_of(known->getAggregateElement(index));
  auto* insertion = llvm::dyn_cast<llvm::InsertValueInst>(pair);
  if (insertion == nullptr) return ids_.at(pair) + index;
  return insertion->getIndices()[0] == index ? id_of(insertion->getInsertedValueOperand())
                                             : part_of(insertion->getAggregateOperand(), index);
}

Id Selector::select_value(llvm::Operator& operation) {
  auto input = [&](unsigned index) { return id_of(operation.getOperand(index)); };
  switch (operation.getOpcode()) {
    case llvm::Instruction::Add: return select_arithmetic(operation, Opcode::Add);
    case llvm::Instruction::Sub: return select_arithmetic(operation, Opcode::Subtract);
    case llvm::Instruction::Mul: return select_arithmetic(operation, Opcode::Multiply);
    case llvm::Instruction::And: return select_arithmetic(operation, Opcode::And);
    case llvm::Instruction::Or: return select_arithmetic(operation, Opcode::Or);
    case llvm::Instruction::Xor: return select_arithmetic(operation, Opcode::Xor);
    case llvm::Instruction::Shl: return select_arithmetic(operation, Opcode::ShiftLeft);
    case llvm::Instruction::AShr: return select_arithmetic(operation, Opcode::ShiftRight);
    case llvm::Instruction::LShr: return select_arithmetic(operation, Opcode::ShiftRightUnsigned);
    case llvm::Instruction::SDiv: return select_arithmetic(operation, Opcode::Divide);
    case llvm::Instruction::UDiv: return select_arithmetic(operation, Opcode::DivideUnsigned);
    case llvm::Instruction::SRem: return select_arithmetic(operation, Opcode::Remainder);
    case llvm::Instruction::FAdd: return select_arithmetic(operation, Opcode::FloatAdd);
    case llvm::Instruction::FSub: return select_arithmetic(operation, Opcode::FloatSubtract);
    case llvm::Instruction::FMul: return select_arithmetic(operation, Opcode::FloatMultiply);
    case llvm::Instruction::FDiv: return select_arithmetic(operation, Opcode::FloatDivide);
    case llvm::Instruction::FNeg:
      return emit({.opcode = Opcode::FloatXor, .inputs = {input(0), constant(kSignBit, Bank::Float)}}, Bank::Float);
    case llvm::Instruction::ICmp:
    case llvm::Instruction::FCmp: return emit(test(Opcode::Set, &operation), Bank::Integer);
    case llvm::Instruction::Select: {
      Instruction select = test(Opcode::Select, operation.getOperand(0));
      select.inputs[2] = input(1);
      select.inputs[3] = input(2);
      return emit(select, bank_of(&operation));
    }
    case llvm::Instruction::GetElementPtr: {
      Instruction address = access(Opcode::Address, &operation);
      Variable base = program_.variables[address.inputs[0]];
      return base.is_constant && address.inputs[1] == kNoId ? constant(base.bits + address.number)
                                                            : emit(address, Bank::Integer);
    }
    case llvm::Instruction::Load: {
      Instruction load = access(Opcode::Load, operation.getOperand(0));
      load.bytes = bytes_of(&operation);
      load.may_fault = llvm::cast<llvm::LoadInst>(operation).isVolatile();
      Id loaded = emit(load, bank_of(&operation));
      program_.variables[loaded].significant_bytes = load.bytes;
      return loaded;
    }
    case llvm::Instruction::Store: {
      Instruction store = access(Opcode::Store, operation.getOperand(1));
      store.bytes = bytes_of(operation.getOperand(0));
      store.inputs[2] = input(0);
      emit(store);
      return kNoId;
    }
    case llvm::Instruction::ExtractValue:
      if (operation.getType()->isIntegerTy(1)) return emit(test(Opcode::Set, &operation), Bank::Integer);
      if (auto* product = llvm::dyn_cast<llvm::WithOverflowInst>(operation.getOperand(0)))
        return emit({.opcode = Opcode::Multiply, .inputs = {id_of(product->getLHS()), id_of(product->getRHS())}},
                    Bank::Integer);
      return part_of(operation.getOperand(0), llvm::cast<llvm::ExtractValueInst>(operation).getIndices()[0]);
    case llvm::Instruction::InsertValue: return kNoId;
    case llvm::Instruction::InsertElement: return input(1);  // Only its first element is ever used.
    case llvm::Instruction::Call: {
      auto& call = llvm::cast<llvm::CallInst>(operation);
      return llvm::isa<llvm::IntrinsicInst>(call) ? select_intrinsic(call) : select_call(call);
    }
    default: return select_cast(operation);
  }
}

Id Selector::select_arithmetic(llvm::Operator& operation, Opcode opcode) {
  llvm::Value *left = operation.getOperand(0), *right = operation.getOperand(1);
  if (llvm::Instruction::isCommutative(operation.getOpcode()) && llvm::isa<llvm::Constant>(left))
    std::swap(left, right);
  Instruction instruction{
      .opcode = opcode, .bytes = std::max<uint8_t>(bytes_of(left), 4), .inputs = {id_of(left), id_of(right)}};
  if (const llvm::APInt* power = nullptr;
      opcode == Opcode::Multiply && match(right, m_Power2(power)) && !power->isOne()) {
    instruction.opcode = Opcode::ShiftLeft;
    instruction.inputs[1] = constant(power->logBase2());
  }
  WEFT_ASSERT(bytes_of(left) >= 4 || (opcode != Opcode::ShiftRight && opcode != Opcode::ShiftRightUnsigned));
  Id result = emit(instruction, bank_of(left));
  program_.variables[result].significant_bytes = instruction.bytes;
  return result;
}

Id Selector::select_cast(llvm::Operator& cast) {
  llvm::Value* source = cast.getOperand(0);
  Id input = id_of(source);
  auto convert = [&](Opcode opcode) {
    return emit({.opcode = opcode, .bytes = bytes_of(source), .inputs = {input}}, bank_of(&cast));
  };
  switch (cast.getOpcode()) {
    case llvm::Instruction::IntToPtr:
    case llvm::Instruction::PtrToInt: return input;
    case llvm::Instruction::Trunc:
      if (!cast.getType()->isIntegerTy(1)) return input;
      return emit({.opcode = Opcode::And, .bytes = 4, .inputs = {input, constant(1)}}, Bank::Integer);
    case llvm::Instruction::ZExt: {
      if (program_.variables[input].significant_bytes <= bytes_of(source)) return input;
      Id extended = convert(Opcode::ZeroExtend);
      program_.variables[extended].significant_bytes = bytes_of(source);
      return extended;
    }
    case llvm::Instruction::SExt: return convert(Opcode::SignExtend);
    case llvm::Instruction::BitCast: return convert(Opcode::Reinterpret);
    case llvm::Instruction::SIToFP: return convert(Opcode::ToFloat);
    case llvm::Instruction::FPTrunc: return convert(Opcode::NarrowFloat);
    case llvm::Instruction::FPExt: return convert(Opcode::WidenFloat);
    default: refuse(cast);
  }
}

Id Selector::select_intrinsic(llvm::CallInst& call) {
  auto unary = [&](Opcode opcode) {
    return emit({.opcode = opcode, .inputs = {id_of(call.getArgOperand(0))}}, bank_of(&call));
  };
  switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::fshl:
    case llvm::Intrinsic::fshr: {
      uint64_t count = llvm::cast<llvm::ConstantInt>(call.getArgOperand(2))->getZExtValue();
      Id leftwards = constant(call.getIntrinsicID() == llvm::Intrinsic::fshl ? count : 64 - count);
      return emit({.opcode = Opcode::RotateLeft, .inputs = {id_of(call.getArgOperand(0)), leftwards}}, Bank::Integer);
    }
    case llvm::Intrinsic::fabs:
      return emit(
          {.opcode = Opcode::FloatAnd, .inputs = {id_of(call.getArgOperand(0)), constant(~kSignBit, Bank::Float)}},
          Bank::Float);
    case llvm::Intrinsic::sqrt: return unary(Opcode::SquareRoot);
    case llvm::Intrinsic::floor: return round(Opcode::Floor, "floor", id_of(call.getArgOperand(0)));
    case llvm::Intrinsic::ceil: return round(Opcode::Ceiling, "ceil", id_of(call.getArgOperand(0)));
    case llvm::Intrinsic::frameaddress: return emit({.opcode = Opcode::FrameAddress}, Bank::Integer);
    case llvm::Intrinsic::smul_with_overflow: return kNoId;
    default:
      if (!call.getCalledFunction()->isTargetIntrinsic()) refuse(call);
      return unary(Opcode::Truncate);  // It is the only one of the processor's own.
  }
}

Id Selector::round(Opcode opcode, const char* function, Id number) {
  if (can_round()) return emit({.opcode = opcode, .inputs = {number}}, Bank::Float);
  program_.calls.push_back({Convention::C, imports_.at(function), 1});
  auto index = static_cast<int32_t>(program_.calls.size() - 1);
  return emit({.opcode = Opcode::Call, .number = index, .list = add_list({&number, 1})}, Bank::Float);
}

Id Selector::select_call(llvm::CallInst& call) {
  Instruction instruction{.opcode = call.isMustTailCall() ? Opcode::TailCall : Opcode::Call,
                          .number = static_cast<int32_t>(program_.calls.size())};
  Call details{convention_of(call), nullptr, call.arg_size()};
  if (auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand()))
    details.target = imports_.find(std::string_view(callee->getName()))->second;
  else
    instruction.inputs[0] = id_of(call.getCalledOperand());
  llvm::SmallVector<Id, 32> ids;
  for (llvm::Value* operand : call.data_ops()) ids.push_back(id_of(operand));
  instruction.list = add_list(ids);
  if (call.hasOperandBundles()) call.getFnAttr("statepoint-id").getValueAsString().getAsInteger(10, details.safepoint);
  if (!call.getType()->isVoidTy() && !call.isMustTailCall()) instruction.result = add_variable(bank_of(&call));
  if (call.getType()->isStructTy()) details.second_result = add_variable(Bank::Integer);
  program_.calls.push_back(details);
  emit(instruction);
  return instruction.result;
}

// Takes in as much of the address's arithmetic as one instruction can do.
Instruction Selector::access(Opcode opcode, llvm::Value* address) {
  Instruction instruction{.opcode = opcode};
  auto add_offset = [&](llvm::Value* count, int64_t scale) {
    auto* known = llvm::dyn_cast<llvm::ConstantInt>(count);
    if (known == nullptr || !llvm::isInt<24>(known->getSExtValue()) || !llvm::isInt<30>(instruction.number))
      return false;
    instruction.number += static_cast<int32_t>(known->getSExtValue() * scale);
    return true;
  };
  auto add_index = [&](llvm::Value* index, uint8_t scale) {
    if (instruction.inputs[1] != kNoId) return false;
    llvm::Value *inner = nullptr, *addend = nullptr;
    uint64_t factor = 0;
    if (scale == 1 && match(index, m_Mul(m_Value(inner), m_ConstantInt(factor))) && std::has_single_bit(factor) &&
        factor <= 8)
      index = inner, scale = static_cast<uint8_t>(factor);
    if (match(index, m_Add(m_Value(inner), m_Value(addend))) && index->hasOneUse() && add_offset(addend, scale))
      index = inner;
    instruction.inputs[1] = id_of(index);
    instruction.scale = scale;
    return true;
  };
  for (;;) {
    llvm::Value *inner = nullptr, *addend = nullptr;
    if (auto* element = llvm::dyn_cast<llvm::GEPOperator>(address)) {
      uint8_t scale = bytes_of(element->getSourceElementType());
      if (!add_offset(element->getOperand(1), scale) && !add_index(element->getOperand(1), scale)) break;
    } else if (!is_address_cast(address) &&
               !(match(address, m_Add(m_Value(inner), m_Value(addend))) && add_offset(addend, 1))) {
      break;
    }
    address = llvm::cast<llvm::Operator>(address)->getOperand(0);
  }
  instruction.inputs[0] = id_of(address);
  return instruction;
}

Instruction Selector::test(Opcode opcode, llvm::Value* condition, bool sense) {
  auto make = [&](Test test, llvm::Value* left, Id right) {
    return Instruction{.opcode = opcode,
                       .bytes = bytes_of(left),
                       .test = sense ? test : opposite(test),
                       .inputs = {id_of(left), right}};
  };
  llvm::Value *left = nullptr, *right = nullptr;
  if (match(condition, m_Not(m_Value(left)))) return test(opcode, left, !sense);
  if (match(condition,
            m_ExtractValue<1>(m_Intrinsic<llvm::Intrinsic::smul_with_overflow>(m_Value(left), m_Value(right)))))
    return make(Test::ProductOverflows, left, id_of(right));
  auto* comparison = llvm::dyn_cast<llvm::CmpInst>(condition);
  if (comparison == nullptr) return make(Test::NotEqual, condition, constant(0));

  if (comparison->isIntPredicate() && llvm::isa<llvm::Constant>(comparison->getOperand(0))) comparison->swapOperands();
  left = comparison->getOperand(0), right = comparison->getOperand(1);
  if (comparison->isIntPredicate() && comparison->isEquality() && llvm::isa<llvm::ConstantInt>(right)) {
    bool wants_equal = comparison->getPredicate() == llvm::CmpInst::ICMP_EQ;
    llvm::Value *first = nullptr, *second = nullptr;
    llvm::ConstantInt *if_true = nullptr, *if_false = nullptr;
    // To compare a select of two constants, such as a number's tag, with one of them is to test its condition.
    if (match(left, m_Select(m_Value(first), m_ConstantInt(if_true), m_ConstantInt(if_false))) &&
        (if_true == right) != (if_false == right))
      return test(opcode, first, sense == (wants_equal == (if_true == right)));
    if (match(right, m_Zero()) && match(left, m_And(m_Value(first), m_Value(second))))
      return make(wants_equal ? Test::SharesNoBit : Test::SharesBit, first, id_of(second));
  }
  return make(test_for(comparison->getPredicate()), left, id_of(right));
}

}  // namespace weft::jit::quick
