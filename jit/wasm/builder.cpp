// WebAssembly's instructions. Nothing here guesses: an instruction that is to trap leaves for the interpreter.
#include <cstring>

#include "jit/wasm/front_end.h"
#include "jit/wasm/primitives.h"
#include "vm/bytecode/liveness.h"
#include "vm/wasm/instance.h"
#include "vm/wasm/instructions/instructions.h"
#include "vm/wasm/instructions/rare_steps.h"

namespace weft::jit {
namespace {

using wasm::Action;
using wasm::kOperators;
using wasm::Lane;
using wasm::Operator;
using wasm::RareStep;
using wasm::ValueType;

constexpr Field kMemorySize{"memory_size", offsetof(wasm::Memory, size), 8, type::kInteger};
constexpr Field kGlobalBits{"global_bits", 0, 8, type::kInteger};
constexpr Field kTableSize{"table_size", offsetof(wasm::Table, size), 8, type::kInteger};
constexpr Field kTableElements{"table_elements", offsetof(wasm::Table, elements), 8, type::kPointer};
constexpr Field kElementFunction{"element_function", offsetof(wasm::Table::Element, value), 8, type::kFunction};
constexpr Field kElementSignature{"element_signature", offsetof(wasm::Table::Element, signature), 8, type::kPointer};

Type type_for(ValueType value_type) {
  constexpr Type kTypes[] = {type::kInt32, type::kInteger, type::kFloat32, type::kFloat, type::kVector};
  return value_type <= ValueType::V128 ? kTypes[static_cast<size_t>(value_type)] : type::kAny;
}

template <Action kAction, Lane kLane, bool kIsVector = false>
const Operator& row_of() {
  static const Operator& row = wasm::find_operator(kAction, kLane, kLane, kIsVector);
  return row;
}

class WasmBuilder {
 public:
  explicit WasmBuilder(Builder& builder)
      : builder_(builder),
        assembler_(builder.assembler),
        instruction_(builder.instruction()),
        a_(instruction_.a),
        info_(wasm::FunctionInfo::of(builder.code())),
        memory_(wasm::ModuleInstance::of(builder.code()).memory) {}

  void give_types() {
    std::vector<ValueType> types = info_.locals;
    if (auto operands = info_.operands_at_loops.find(builder_.index()); operands != info_.operands_at_loops.end())
      types.insert(types.end(), operands->second.begin(), operands->second.end());
    for (uint32_t reg = 0; reg < types.size(); reg += wasm::registers_for(types[reg]))
      if (builder_.code().liveness().is_live(builder_.index(), reg)) give_type(reg, types[reg]);
  }

  void build() {
    using enum Opcode;
    auto type_in_b = static_cast<ValueType>(instruction_.b);
    switch (instruction_.opcode) {
      case WasmZero: return build_zero();
      case WasmConstant: return set(a_, number(type_in_b, instruction_.x));
      case WasmWideConstant: return set(a_, number(type_in_b, constant().payload()));
      case WasmSelect:
        return set(a_, assembler_.select(is_zero(get(instruction_.c)), get(instruction_.b), get(a_)), false);
      case WasmGetGlobal:
        return set(a_, cast(assembler_.load(assembler_.constant(constant()), kGlobalBits), type_in_b));
      case WasmSetGlobal:
        assembler_.store(assembler_.constant(constant()), kGlobalBits, cast(get(a_), ValueType::I64));
        return builder_.did_effect();
      case WasmAddInteger: return build_with_integer(row_of<Action::Add, Lane::I32>());
      case WasmAndInteger: return build_with_integer(row_of<Action::And, Lane::I32>());
      case WasmShiftLeftInteger: return build_with_integer(row_of<Action::ShiftLeft, Lane::I32>());
      case WasmIfZero: return builder_.jump_if(is_zero(get(a_)));
      case WasmIfNotZero: return builder_.jump_if(assembler_.negate(is_zero(get(a_))));
      case WasmIfEqual:
      case WasmIfNotEqual: return build_branch<Action::Equal, Lane::I32, Lane::I64>(WasmIfEqual);
      case WasmIfLess:
      case WasmIfNotLess: return build_branch<Action::Less, Lane::I32, Lane::I64>(WasmIfLess);
      case WasmIfBelow:
      case WasmIfNotBelow: return build_branch<Action::Less, Lane::U32, Lane::U64>(WasmIfBelow);
      case WasmSwitch: return build_switch();
      case WasmVector: return build_vector(kOperators[instruction_.x]);
      case WasmRareStep: return build_step(static_cast<RareStep>(instruction_.x));
      case WasmFindCallee: return build_find_callee();
      case WasmCall: return build_call();
      case WasmFromHost: return build_from_host(static_cast<ValueType>(instruction_.c));
      case WasmToHost: return build_to_host(static_cast<ValueType>(instruction_.c));
      case WasmTrap: return builder_.exit(ExitReason::kPlanned);
      default:
        if (info(instruction_.opcode).c == Operand::Count) return build_access(kOperators[instruction_.c]);
        return build_operator(kOperators[instruction_.x]);
    }
  }

 private:
  Value constant() const { return builder_.code().constants()[instruction_.x]; }
  Node* get(uint32_t reg) const { return builder_.get(reg); }
  Node* cast(Node* value, ValueType wanted) { return assembler_.cast(value, type_for(wanted)); }
  Node* unsigned_at(uint32_t reg) { return assembler_.emit(Op::ZeroExtend, {cast(get(reg), ValueType::I32)}); }

  Node* number(ValueType number_type, uint64_t bits) {
    Type type = type_for(number_type);
    return assembler_.graph().constant(type, is_machine(type) ? static_cast<uint32_t>(bits) : bits);
  }

  Node* compute(const Operator& row, std::vector<Node*> inputs, Type result) {
    return assembler_.emit(Op::Primitive, std::move(inputs),
                           PrimitiveUse{&wasm_primitive::kCompute, row.code(), result});
  }

  // A vector's first register holds all of it. The second gets the high half, which the lower tiers need after an exit.
  void set(uint32_t reg, Node* value, bool with_high_half = true) {
    builder_.set(reg, value);
    if (value->type == type::kVector && with_high_half)
      builder_.set(reg + 1, compute(row_of<Action::ExtractLane, Lane::I64, true>(), {value, assembler_.int32(1)},
                                    type::kInteger));
  }

  // A register from the value stack has no type yet. This gives it one, and joins the two halves of a vector.
  void give_type(uint32_t reg, ValueType wanted) {
    if (wanted != ValueType::V128) return set(reg, cast(get(reg), wanted));
    set(reg, compute(row_of<Action::FromHalves, Lane::I64, true>(),
                     {cast(get(reg), ValueType::I64), cast(get(reg + 1), ValueType::I64)}, type::kVector));
  }

  void build_zero() {
    for (uint32_t reg = a_; reg < a_ + instruction_.b; reg += wasm::registers_for(info_.locals[reg])) {
      ValueType local = info_.locals[reg];
      if (local == ValueType::V128) set(reg + 1, assembler_.integer(0));
      set(reg, is_reference(local) ? assembler_.nil() : number(is_number(local) ? local : ValueType::I64, 0));
      give_type(reg, local);
    }
  }

  template <Action kAction, Lane kNarrow, Lane kWide>
  Node* compare(Node* left, Node* right) {
    const Operator& row = left->is(type::kInt32) ? row_of<kAction, kNarrow>() : row_of<kAction, kWide>();
    return compute(row, {cast(left, row.operand_types[0]), cast(right, row.operand_types[0])}, type::kBoolean);
  }

  Node* is_zero(Node* value) { return compare<Action::Equal, Lane::I32, Lane::I64>(value, assembler_.integer(0)); }

  template <Action kAction, Lane kNarrow, Lane kWide>
  void build_branch(Opcode if_it_holds) {
    Node* holds = compare<kAction, kNarrow, kWide>(get(a_), get(instruction_.b));
    builder_.jump_if(instruction_.opcode == if_it_holds ? holds : assembler_.negate(holds));
  }

  void build_switch() {
    std::vector<uint32_t> targets;
    for (uint32_t index = builder_.index() + 1; std::ssize(targets) <= instruction_.x; index++)
      targets.push_back(index + builder_.code().at(index).x);
    builder_.jump_by(unsigned_at(a_), targets);
  }

  void build_with_integer(const Operator& row) {
    set(a_, compute(row, {cast(get(instruction_.b), ValueType::I32), assembler_.int32(instruction_.x)}, type::kInt32));
  }

  void build_operator(const Operator& row) {
    std::vector<Node*> inputs{cast(get(instruction_.b), row.operand_types[0])};
    if (row.operand_count == 2) inputs.push_back(cast(get(instruction_.c), row.operand_types[1]));
    bool has_safe_divisor = row.operand_count == 2 && inputs[1]->is_constant() && inputs[1]->integer() > 0 &&
                            inputs[1]->integer() <= INT32_MAX;
    if (row.may_trap() && !has_safe_divisor)
      builder_.require(assembler_.emit(Op::Primitive, inputs,
                                       PrimitiveUse{&wasm_primitive::kCanCompute, row.code(), type::kBoolean}));
    set(a_, compute(row, std::move(inputs), type_for(row.result)));
  }

  void build_vector(const Operator& row) {
    std::vector<Node*> inputs;
    uint32_t reg = a_;
    for (ValueType operand : row.operands()) {
      inputs.push_back(cast(get(reg), operand));
      reg += wasm::registers_for(operand);
    }
    for (; reg < a_ + instruction_.b; reg++)
      inputs.push_back(cast(get(reg), row.immediates == wasm::Immediates::Lane ? ValueType::I32 : ValueType::I64));
    set(a_, compute(row, std::move(inputs), type_for(row.result)));
  }

  void require_in_memory(Node* address, Node* count) {
    builder_.require(assembler_.emit(Op::IntLessEqual, {assembler_.emit(Op::IntAdd, {address, count}),
                                                        assembler_.load(assembler_.pointer(memory_), kMemorySize)}));
  }

  void build_access(const Operator& row) {
    int64_t offset = static_cast<uint32_t>(instruction_.x);
    bool may_fault = builder_.may_fault(), stores = row.operand_count == 2;
    if (!may_fault)
      require_in_memory(unsigned_at(instruction_.b),
                        assembler_.integer(offset + (row.is_vector ? wasm::kVectorBytes : bytes_of(row.in))));
    std::vector<Node*> inputs{assembler_.pointer(&memory_->data), cast(get(instruction_.b), ValueType::I32),
                              assembler_.integer(offset)};
    if (stores) inputs.push_back(cast(get(a_), row.operand_types[1]));
    Node* access = assembler_.emit(Op::Primitive, std::move(inputs),
                                   PrimitiveUse{stores ? &wasm_primitive::kStore : &wasm_primitive::kLoad, row.code(),
                                                stores ? type::kNone : type_for(row.result), may_fault});
    stores ? builder_.did_effect() : set(a_, access);
  }

  void build_bulk_memory(bool copies) {
    constexpr auto kMove =
        +[](uint8_t* data, uint64_t to, uint64_t from, uint64_t count) { std::memmove(data + to, data + from, count); };
    constexpr auto kSet = +[](uint8_t* data, uint64_t to, uint64_t byte, uint64_t count) {
      std::memset(data + to, static_cast<uint8_t>(byte), count);
    };
    static const Helper kCopy("copy_memory", kMove, Helper::writing({&family::kRawMemory}));
    static const Helper kFill("fill_memory", kSet, Helper::writing({&family::kRawMemory}));
    Node *to = unsigned_at(a_), *source = unsigned_at(a_ + 1), *count = unsigned_at(a_ + 2);
    require_in_memory(to, count);
    if (copies) require_in_memory(source, count);
    assembler_.call(copies ? kCopy : kFill, {assembler_.pointer(memory_->data), to, source, count});
    builder_.did_effect();
  }

  void build_step(RareStep step) {
    using enum RareStep;
    switch (step) {
      case CopyMemory:
      case FillMemory: return build_bulk_memory(step == CopyMemory);
      case MemorySize: {
        Node* size = assembler_.load(assembler_.pointer(memory_), kMemorySize);
        return set(a_, cast(assembler_.emit(Op::UnsignedDivide, {size, assembler_.integer(wasm::kPageBytes)}),
                            ValueType::I32));
      }
      case GrowTable:
      case TableSize:
      case GrowMemory: builder_.build_generic(); return give_type(a_, ValueType::I32);
      case FromHost: {
        auto wanted = static_cast<ValueType>(get(a_ + 1)->integer());
        builder_.build_generic();
        return give_type(a_, wanted);
      }
      default: return builder_.build_generic();  // It gives only references, or is in a handler, which is not compiled.
    }
  }

  void build_find_callee() {
    auto [table, signature] = *static_cast<const wasm::IndirectCall*>(constant().as_pointer());
    Node* index = unsigned_at(instruction_.b);
    builder_.require(
        assembler_.emit(Op::UnsignedLess, {index, assembler_.load(assembler_.pointer(table), kTableSize)}));
    Node* element = assembler_.emit(
        Op::Offset, {assembler_.load(assembler_.pointer(table), kTableElements),
                     assembler_.emit(Op::IntMultiply, {index, assembler_.integer(sizeof(wasm::Table::Element))})});
    builder_.require(assembler_.identical(assembler_.load(element, kElementSignature), assembler_.pointer(signature)));
    set(a_, assembler_.load(element, kElementFunction));
  }

  void build_call() {
    wasm::Types results =
        constant().is_nil() ? wasm::Types() : static_cast<const wasm::Signature*>(constant().as_pointer())->results;
    std::vector<Type> types;
    for (ValueType result : results)
      types.insert(types.end(), wasm::registers_for(result),
                   type_for(result == ValueType::V128 ? ValueType::I64 : result));
    types.resize(instruction_.c, type::kAny);
    Values values = builder_.call_for(std::move(types), a_, get(a_), builder_.operand_values(a_ + kHeaderSlots));
    for (uint32_t i = 0; i < values.size(); i++) set(a_ + i, values.fixed[i]);
    for (uint32_t reg = a_; ValueType result : results) {
      give_type(reg, result);
      reg += wasm::registers_for(result);
    }
  }

  // This is the only instruction that speculates: it assumes that the host passes a plain number.
  void build_from_host(ValueType wanted) {
    if (!builder_.may_guess()) return set(a_, cast(builder_.generic_value(), wanted));
    builder_.guess_from_here();
    bool is_float = wanted == ValueType::F32 || wanted == ValueType::F64;
    Node* value = builder_.check_type(get(instruction_.b), is_float ? type::kNumber : type::kInteger);
    if (is_float) value = assembler_.to_float(value);
    if (wanted == ValueType::F32) value = assembler_.emit(Op::RoundToFloat32, {value});
    if (wanted == ValueType::I32 && wasm::ModuleInstance::of(builder_.code()).home.host->traits.has_wide_integers) {
      using ops::WasmFromHost;
      Node* distance = assembler_.emit(Op::IntSubtract, {value, assembler_.integer(WasmFromHost::kLeastI32)});
      builder_.guard(assembler_.emit(
          Op::UnsignedLess, {distance, assembler_.integer(WasmFromHost::kMostI32 - WasmFromHost::kLeastI32 + 1)}));
    }
    set(a_, wanted == ValueType::I32 ? assembler_.emit(Op::WrapToInt32, {value}) : value);
  }

  void build_to_host(ValueType given) {
    Node* value = cast(get(instruction_.b), given);
    set(a_, is_machine(value->type)
                ? assembler_.emit(given == ValueType::I32 ? Op::SignExtend : Op::WidenFloat32, {value})
                : value);
  }

  Builder& builder_;
  Compilation& assembler_;
  const Instruction& instruction_;
  const uint32_t a_;
  const wasm::FunctionInfo& info_;
  wasm::Memory* memory_;
};

}  // namespace

void WasmFrontEnd::build_instruction(Builder& builder) const { WasmBuilder(builder).build(); }
void WasmFrontEnd::give_types_on_entry(Builder& builder) const { WasmBuilder(builder).give_types(); }
bool WasmFrontEnd::has_vectors(const Code& code) const { return wasm::FunctionInfo::of(code).has_vectors; }

bool WasmFrontEnd::has_guarded_memory(const Code& code) const {
  const wasm::Memory* memory = wasm::ModuleInstance::of(code).memory;
  return memory != nullptr && memory->is_guarded();
}

// The first limit is high because an interpreter that was compiled from C is mostly one huge function. The second
// bounds the builder's time, since it visits every register at each call and each jump.
uint32_t WasmFrontEnd::max_instructions(const Code& code) const {
  constexpr uint32_t kMost = 200'000, kMostTimesRegisters = 200'000'000;
  if (has_vectors(code) && !wasm_primitive::can_lower_vectors()) return 0;
  return std::min(kMost, kMostTimesRegisters / (code.description.frame_size + 1));
}

}  // namespace weft::jit
