// From a regular expression's program to LLVM's IR: a js::regexp::NativeCode.
//
// Each instruction becomes the blocks that do what its case in vm/js/regexp/matcher.cpp does. All failures go to one
// block, which pops the stack and switches on the choice that it finds.
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>

#include "jit/js/front_end.h"
#include "vm/js/regexp/machine.h"

namespace weft::jit {
namespace {

namespace regexp = js::regexp;
using llvm::BasicBlock;
using regexp::Assertion;
using regexp::Filter;
using regexp::Machine;
using regexp::Op;
using regexp::SetMatcher;
using Ir = llvm::Value*;

// With more, a narrow unit is looked up in a table, and a wide one is searched for.
constexpr size_t kMaxComparedRanges = 2, kMaxComparedWideRanges = 8;

bool contains(const SetMatcher& set, char32_t unit) { return set.contains(unit); }

constexpr char16_t kFirstLead = 0xd800, kFirstTrail = 0xdc00;
constexpr regexp::CharacterSet::Range kWide{Filter::kWide, UINT16_MAX}, kAstral{UINT16_MAX + 1, regexp::kLastCodePoint};

using Ranges = std::vector<regexp::CharacterSet::Range>;

// Of the Latin-1 units that the filter has, or of those that it lacks.
Ranges narrow_ranges(const Filter& filter, bool has) {
  Ranges ranges;
  for (char32_t unit = 0; unit < Filter::kWide; ++unit) {
    if (filter.has(unit) != has) continue;
    if (ranges.empty() || ranges.back().last != unit - 1) ranges.push_back({unit, unit});
    ranges.back().last = unit;
  }
  return ranges;
}

Ranges ranges_within(regexp::CharacterSet::Range bounds, const regexp::CharacterSet& set) {
  regexp::CharacterSet part = set.intersection({bounds});
  return {part.ranges().begin(), part.ranges().end()};
}

class PatternLowering {
 public:
  PatternLowering(const regexp::Program& program, bool is_wide, llvm::Module& module)
      : program_(program),
        is_wide_(is_wide),
        has_pairs_(is_wide && program.unicode),
        module_(module),
        ir_(module.getContext()) {}

  llvm::Function& run() {
    lower_entry();
    lower_failure();
    for (size_t index = 0; index < program_.code.size(); ++index) {
      ir_.SetInsertPoint(blocks_[index]);
      lower(program_.code[index], static_cast<int32_t>(index));
      if (ir_.GetInsertBlock()->getTerminator() == nullptr) ir_.CreateBr(blocks_[index + 1]);
    }
    llvm::DominatorTree dominators(*function_);
    llvm::PromoteMemToReg({at_, limit_, taken_, top_}, dominators);
    return *function_;
  }

 private:
  BasicBlock* new_block() { return BasicBlock::Create(module_.getContext(), "", function_); }
  Ir number(int64_t value) { return ir_.getInt64(value); }
  Ir address(const void* pointer) { return ir_.CreateIntToPtr(number(std::bit_cast<int64_t>(pointer)), pointer_); }
  Ir offset(Ir base, int64_t bytes) { return ir_.CreatePtrAdd(base, number(bytes)); }
  Ir load_pointer(Ir base, size_t bytes) { return ir_.CreateLoad(pointer_, offset(base, bytes)); }
  Ir load_number(Ir base, size_t bytes) { return ir_.CreateSExt(ir_.CreateLoad(i32_, offset(base, bytes)), i64_); }
  void store_number(Ir base, size_t bytes, Ir value) {
    ir_.CreateStore(ir_.CreateTrunc(value, i32_), offset(base, bytes));
  }
  Ir get(llvm::AllocaInst* variable) { return ir_.CreateLoad(variable->getAllocatedType(), variable); }
  void set(llvm::AllocaInst* variable, Ir value) { ir_.CreateStore(value, variable); }
  Ir position_plus(int64_t distance) { return ir_.CreateAdd(get(at_), number(distance)); }
  Ir get_register(int32_t index) { return load_number(registers_, index * sizeof(int32_t)); }
  void set_register(int32_t index, Ir value) { store_number(registers_, index * sizeof(int32_t), value); }

  // Goes on if the condition holds.
  void require(Ir condition, BasicBlock* otherwise, bool is_nearly_sure = false) {
    BasicBlock* next = new_block();
    llvm::MDBuilder weights(module_.getContext());
    ir_.CreateCondBr(condition, next, otherwise, is_nearly_sure ? weights.createLikelyBranchWeights() : nullptr);
    ir_.SetInsertPoint(next);
  }
  void enter(BasicBlock* block) {
    ir_.CreateBr(block);
    ir_.SetInsertPoint(block);
  }
  // `condition ? body() : otherwise`
  Ir only_if(Ir condition, llvm::function_ref<Ir()> body, Ir otherwise) {
    BasicBlock* before = ir_.GetInsertBlock();
    BasicBlock* after = new_block();
    require(condition, after);
    Ir result = body();
    BasicBlock* inside = ir_.GetInsertBlock();
    enter(after);
    llvm::PHINode* either = ir_.CreatePHI(result->getType(), 2);
    either->addIncoming(otherwise, before);
    either->addIncoming(result, inside);
    return either;
  }
  BasicBlock* block_that_returns(regexp::Outcome outcome) {
    BasicBlock* block = new_block();
    llvm::IRBuilder<>(block).CreateRet(ir_.getInt32(static_cast<uint32_t>(outcome)));
    return block;
  }
  Ir call(Ir callee, llvm::Type* result, llvm::ArrayRef<Ir> arguments) {
    std::vector<llvm::Type*> types;
    for (Ir argument : arguments) types.push_back(argument->getType());
    return ir_.CreateCall(llvm::FunctionType::get(result, types, false), callee, arguments);
  }
  Ir callback(size_t bytes) { return load_pointer(load_pointer(machine_, offsetof(Machine, callbacks)), bytes); }

  void lower_entry() {
    function_ = llvm::Function::Create(llvm::FunctionType::get(i32_, {pointer_, i32_}, false),
                                       llvm::Function::ExternalLinkage, "function", module_);
    function_->addFnAttr(llvm::Attribute::NoUnwind);
    function_->addFnAttr("frame-pointer", "all");
    function_->addFnAttr("no-builtins");
    function_->addFnAttr("no-jump-tables", "true");
    ir_.SetInsertPoint(new_block());
    at_ = ir_.CreateAlloca(i64_);
    limit_ = ir_.CreateAlloca(i64_);
    taken_ = ir_.CreateAlloca(i64_);
    top_ = ir_.CreateAlloca(pointer_);
    machine_ = function_->getArg(0);
    start_ = ir_.CreateZExt(function_->getArg(1), i64_);
    text_ = load_pointer(machine_, offsetof(Machine, text));
    registers_ = load_pointer(machine_, offsetof(Machine, registers));
    length_ = load_number(machine_, offsetof(Machine, length));
    set(at_, start_);
    set(top_, bottom());
    for (size_t index = 0; index < program_.code.size(); ++index) blocks_.push_back(new_block());
    out_of_stack_ = block_that_returns(regexp::Outcome::OutOfStack);
    ir_.CreateBr(blocks_[0]);
  }

  // The stack.

  Ir bottom() { return load_pointer(machine_, offsetof(Machine, bottom)); }
  Ir height() {
    return ir_.CreatePtrDiff(llvm::ArrayType::get(ir_.getInt8Ty(), sizeof(regexp::Entry)), get(top_), bottom());
  }

  void push(int32_t resume, Ir value, Ir limit = nullptr) {
    Ir entry = get(top_);
    store_number(entry, offsetof(regexp::Entry, resume), number(resume));
    store_number(entry, offsetof(regexp::Entry, value), value);
    if (limit != nullptr) store_number(entry, offsetof(regexp::Entry, limit), limit);
    set(top_, offset(entry, sizeof(regexp::Entry)));
    BasicBlock* full = new_block();
    require(ir_.CreateICmpNE(get(top_), load_pointer(machine_, offsetof(Machine, end))), full, true);
    BasicBlock* pushed = ir_.GetInsertBlock();
    ir_.SetInsertPoint(full);
    set(top_, call(callback(offsetof(Machine::Callbacks, grow)), pointer_, {machine_}));
    ir_.CreateCondBr(ir_.CreateIsNull(get(top_)), out_of_stack_, pushed);
    ir_.SetInsertPoint(pushed);
  }

  void leave_choice(int32_t resume, Ir limit = nullptr) {
    if (choices_->findCaseValue(ir_.getInt64(resume)) == choices_->case_default())
      choices_->addCase(ir_.getInt64(resume), blocks_[resume]);
    push(resume, get(at_), limit);
  }

  void assign(int32_t index, Ir value) {
    Ir old = get_register(index);
    set_register(index, value);
    push(~index, old);
  }

  void lower_failure() {
    BasicBlock *check = new_block(), *pop = new_block(), *undo = new_block();
    ir_.SetInsertPoint(fail_ = new_block());
    Ir steps = ir_.CreateSub(load_number(machine_, offsetof(Machine, steps_left)), number(1));
    store_number(machine_, offsetof(Machine, steps_left), steps);
    require(ir_.CreateIsNotNull(steps), check, true);
    enter(pop);
    require(ir_.CreateICmpNE(get(top_), bottom()), block_that_returns(regexp::Outcome::Failed));
    Ir entry = offset(get(top_), -int64_t{sizeof(regexp::Entry)});
    set(top_, entry);
    Ir resume = load_number(entry, offsetof(regexp::Entry, resume));
    Ir value = load_number(entry, offsetof(regexp::Entry, value));
    require(ir_.CreateIsNotNeg(resume), undo);
    set(at_, value);
    BasicBlock* no_choice = new_block();
    llvm::IRBuilder<>(no_choice).CreateUnreachable();
    choices_ = ir_.CreateSwitch(resume, no_choice);

    ir_.SetInsertPoint(undo);
    store_number(ir_.CreateGEP(i32_, registers_, ir_.CreateNot(resume)), 0, value);
    ir_.CreateBr(pop);
    ir_.SetInsertPoint(check);
    ir_.CreateCondBr(call(callback(offsetof(Machine::Callbacks, is_interrupted)), i1_, {machine_}),
                     block_that_returns(regexp::Outcome::Interrupted), pop);
  }

  // Tests of the subject.

  Ir unit_at(Ir position) {
    llvm::Type* unit = is_wide_ ? ir_.getInt16Ty() : ir_.getInt8Ty();
    return ir_.CreateZExt(ir_.CreateLoad(unit, ir_.CreateGEP(unit, text_, position)), i64_);
  }

  Ir table_for(const Filter& filter) {
    llvm::GlobalVariable*& table = tables_[filter];
    if (table != nullptr) return table;
    std::vector<uint8_t> truths;
    for (uint32_t unit = 0; unit < Filter::kWide; ++unit) truths.push_back(filter.has(unit));
    llvm::Constant* data = llvm::ConstantDataArray::get(module_.getContext(), truths);
    return table = new llvm::GlobalVariable(module_, data->getType(), true, llvm::GlobalValue::PrivateLinkage, data);
  }

  // Null if there are too many ranges of either kind.
  Ir compare(Ir unit, const Ranges& members, const Ranges& others, size_t most = kMaxComparedRanges) {
    const Ranges& ranges = members.size() <= others.size() ? members : others;
    if (ranges.size() > most) return nullptr;
    Ir is_within = ir_.getFalse();
    for (auto [first, last] : ranges)
      is_within = ir_.CreateOr(ir_.CreateICmpULE(ir_.CreateSub(unit, number(first)), number(last - first)), is_within);
    return &ranges == &members ? is_within : ir_.CreateNot(is_within);
  }

  Ir has_narrow(const Filter& filter, Ir unit) {
    if (Ir compared = compare(unit, narrow_ranges(filter, true), narrow_ranges(filter, false))) return compared;
    return ir_.CreateIsNotNull(ir_.CreateLoad(ir_.getInt8Ty(), ir_.CreatePtrAdd(table_for(filter), unit)));
  }

  // For a character that is known to be within the bounds.
  Ir has_within(regexp::CharacterSet::Range bounds, const SetMatcher& members, Ir unit) {
    if (Ir compared = compare(unit, ranges_within(bounds, members.set), ranges_within(bounds, members.set.complement()),
                              kMaxComparedWideRanges))
      return compared;
    return call(address(reinterpret_cast<const void*>(contains)), i1_,
                {address(&members), ir_.CreateTrunc(unit, i32_)});
  }

  // Takes all wide units alike.
  Ir has(const Filter& filter, Ir unit) {
    if (!is_wide_) return has_narrow(filter, unit);
    return only_if(
        ir_.CreateICmpULT(unit, number(Filter::kWide)), [&] { return has_narrow(filter, unit); },
        ir_.getInt1(filter.has(Filter::kWide)));
  }

  Ir has(const SetMatcher& members, Ir unit) {
    Ir may_have = has(members.filter, unit);
    if (!is_wide_ || members.has_all_wide || !members.filter.has(Filter::kWide)) return may_have;
    return only_if(
        ir_.CreateICmpUGE(unit, number(Filter::kWide)), [&] { return has_within(kWide, members, unit); }, may_have);
  }

  Ir passes(uint32_t filter_index) {
    const Filter& filter = program_.filters[filter_index];
    return only_if(
        ir_.CreateICmpNE(get(at_), length_), [&] { return has(filter, unit_at(get(at_))); },
        ir_.getInt1(filter.has(Filter::kEnd)));
  }

  Ir holds(Assertion assertion) {
    auto test = [&](Ir edge, int64_t distance, bool at_edge, llvm::function_ref<Ir(Ir)> accepts) {
      return only_if(
          ir_.CreateICmpNE(get(at_), edge), [&] { return accepts(unit_at(position_plus(distance))); },
          ir_.getInt1(at_edge));
    };
    auto ends_line = [&](Ir unit) {
      Ir is_separator = ir_.CreateICmpEQ(ir_.CreateOr(unit, 1), number(0x2029));
      return ir_.CreateOr({ir_.CreateICmpEQ(unit, number('\n')), ir_.CreateICmpEQ(unit, number('\r')), is_separator});
    };
    auto is_word = [&](Ir unit) { return has(Filter::of(regexp::CharacterSet::word_characters()), unit); };
    switch (assertion) {
      case Assertion::InputStart: return ir_.CreateIsNull(get(at_));
      case Assertion::InputEnd: return ir_.CreateICmpEQ(get(at_), length_);
      case Assertion::LineStart: return test(number(0), -1, true, ends_line);
      case Assertion::LineEnd: return test(length_, 0, true, ends_line);
      default:
        Ir before = test(number(0), -1, false, is_word);
        Ir is_boundary = ir_.CreateXor(before, test(length_, 0, false, is_word));
        return assertion == Assertion::WordBoundary ? is_boundary : ir_.CreateNot(is_boundary);
    }
  }

  // Instructions.

  Ir is_surrogate(Ir unit, char16_t first) { return ir_.CreateICmpEQ(ir_.CreateAnd(unit, 0xfc00), number(first)); }
  Ir splits_pair(Ir position) {
    Ir is_inside = ir_.CreateAnd(ir_.CreateICmpSGT(position, number(0)), ir_.CreateICmpSLT(position, length_));
    auto test = [&] {
      return ir_.CreateAnd(is_surrogate(unit_at(position), kFirstTrail),
                           is_surrogate(unit_at(ir_.CreateSub(position, number(1))), kFirstLead));
    };
    return only_if(is_inside, test, ir_.getFalse());
  }

  // Steps over one character, in the direction of 1 or -1.
  void step_over(const SetMatcher& members, int64_t direction, BasicBlock* otherwise) {
    BasicBlock* done = new_block();
    Ir unit = unit_at(position_plus(std::min<int64_t>(direction, 0)));
    if (has_pairs_) {
      BasicBlock* single = new_block();
      require(is_surrogate(unit, direction > 0 ? kFirstLead : kFirstTrail), single);
      Ir middle = position_plus(direction);
      require(splits_pair(middle), single);
      Ir lead = unit_at(ir_.CreateSub(middle, number(1)));
      Ir high_bits = ir_.CreateShl(ir_.CreateSub(lead, number(kFirstLead)), 10);
      Ir character = ir_.CreateAdd(high_bits, ir_.CreateAdd(unit_at(middle), number(kAstral.first - kFirstTrail)));
      require(has_within(kAstral, members, character), otherwise);
      set(at_, position_plus(2 * direction));
      ir_.CreateBr(done);
      ir_.SetInsertPoint(single);
    }
    require(has(members, unit), otherwise);
    set(at_, position_plus(direction));
    enter(done);
  }

  void consume(int32_t set_index, Ir end, BasicBlock* otherwise) {
    require(ir_.CreateICmpNE(get(at_), end), otherwise);
    step_over(program_.sets[set_index], 1, otherwise);
  }

  // Where a character may take two units, they must be counted. It goes to `otherwise` if there are fewer than `count`.
  void consume_counted(int32_t set_index, int32_t count, BasicBlock* otherwise) {
    BasicBlock *loop = new_block(), *done = new_block();
    set(taken_, number(0));
    enter(loop);
    require(ir_.CreateICmpNE(get(taken_), number(count)), done);
    consume(set_index, length_, otherwise);
    set(taken_, ir_.CreateAdd(get(taken_), number(1)));
    ir_.CreateBr(loop);
    ir_.SetInsertPoint(done);
  }

  // Leaves the span's shortest end in `limit_`.
  void consume_span(const regexp::Instruction& span) {
    if (has_pairs_) {
      if (span.min > 0) consume_counted(span.operand, span.min, fail_);
      set(limit_, get(at_));
      BasicBlock* longest = new_block();
      consume_counted(span.operand, span.max - span.min, longest);
      return enter(longest);
    }
    set(limit_, position_plus(span.min));
    Ir end = length_;
    if (span.max != regexp::kUnbounded)
      end = ir_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, end, position_plus(span.max));
    BasicBlock *loop = new_block(), *done = new_block();
    enter(loop);
    consume(span.operand, end, done);
    ir_.CreateBr(loop);
    ir_.SetInsertPoint(done);
    if (span.min > 0) require(ir_.CreateICmpSGE(get(at_), get(limit_)), fail_);
  }

  void offer_to_give_back(int32_t give_back) {
    require(ir_.CreateICmpSGT(get(at_), get(limit_)), blocks_[give_back + 1]);
    leave_choice(give_back, get(limit_));
    ir_.CreateBr(blocks_[give_back + 1]);
  }

  // Only a failure leads here, which has just popped the entry.
  void give_back(const regexp::Instruction& instruction, int32_t index) {
    set(limit_, load_number(get(top_), offsetof(regexp::Entry, limit)));
    BasicBlock* loop = new_block();
    enter(loop);
    set(at_, position_plus(-1));
    require(ir_.CreateICmpSGT(get(at_), get(limit_)), blocks_[index + 1]);
    require(has(program_.filters[instruction.filter], unit_at(get(at_))), loop);
    if (has_pairs_) require(ir_.CreateNot(splits_pair(get(at_))), loop);
    offer_to_give_back(index);
  }

  void consume_lazily(const regexp::Instruction& span, int32_t index) {
    BasicBlock* done = new_block();
    require(ir_.CreateNot(passes(span.filter)), done);
    consume(span.operand, length_, fail_);
    ir_.CreateBr(blocks_[index]);
    ir_.SetInsertPoint(done);
    leave_choice(index + 1);
    ir_.CreateBr(blocks_[index + 2]);
  }

  void fork(const regexp::Instruction& instruction, int32_t index) {
    require(passes(instruction.filter), blocks_[instruction.target]);
    if ((program_.filters[instruction.filter] & program_.filters[instruction.target_filter]) == Filter()) return;
    require(passes(instruction.target_filter), blocks_[index + 1]);
    leave_choice(instruction.target);
  }

  void clear_register(int32_t index) {
    BasicBlock* cleared = new_block();
    require(ir_.CreateICmpNE(get_register(index), number(regexp::Pattern::kUnset)), cleared);
    assign(index, number(regexp::Pattern::kUnset));
    enter(cleared);
  }

  void run_rare(const regexp::Instruction& instruction) {
    store_number(machine_, offsetof(Machine, at), get(at_));
    ir_.CreateStore(get(top_), offset(machine_, offsetof(Machine, top)));
    Ir goes_on = call(callback(offsetof(Machine::Callbacks, run_rare)), i1_, {machine_, address(&instruction)});
    set(at_, load_number(machine_, offsetof(Machine, at)));
    set(top_, load_pointer(machine_, offsetof(Machine, top)));
    require(goes_on, fail_);
  }

  // What leaves its block open goes on to the next instruction.
  void lower(const regexp::Instruction& instruction, int32_t index) {
    if (is_rare(instruction, program_)) return run_rare(instruction);
    const int32_t operand = instruction.operand;
    switch (instruction.op) {
      case Op::Unit:
        require(ir_.CreateICmpNE(get(at_), length_), fail_);
        require(ir_.CreateICmpEQ(unit_at(get(at_)), number(operand)), fail_);
        return set(at_, position_plus(1));
      case Op::Set: return consume(operand, length_, fail_);
      case Op::SetBackward:
        require(ir_.CreateIsNotNull(get(at_)), fail_);
        return step_over(program_.sets[operand], -1, fail_);
      case Op::Span: consume_span(instruction); return offer_to_give_back(index + 1);
      case Op::GiveBack:
        if (program_.code[index - 1].op == Op::Span) return give_back(instruction, index);
        return;
      case Op::PossessiveSpan: return consume_span(instruction);
      case Op::LazySpan: return consume_lazily(instruction, index);
      case Op::TakeMore:
        consume(operand, length_, fail_);
        ir_.CreateBr(blocks_[index - 1]);
        return;
      case Op::Fork: return fork(instruction, index);
      case Op::Jump: ir_.CreateBr(blocks_[instruction.target]); return;
      case Op::Assert: return require(holds(static_cast<Assertion>(operand)), fail_);
      case Op::Mark: return assign(operand, get(at_));
      case Op::Clear:
        for (int32_t each = instruction.min; each < instruction.max; ++each) clear_register(each);
        return;
      case Op::ResetCount: return assign(operand, number(0));
      case Op::CountedLoop:
        require(ir_.CreateICmpSGE(get_register(operand), number(instruction.min)), blocks_[index + 1]);
        ir_.CreateCondBr(ir_.CreateICmpEQ(get_register(operand), number(instruction.max)), blocks_[instruction.target],
                         blocks_[index + 2]);
        return;
      case Op::Increment: return assign(operand, ir_.CreateAdd(get_register(operand), number(1)));
      case Op::CheckProgress:
        require(ir_.CreateICmpEQ(get_register(operand), get(at_)), blocks_[index + 1]);
        return require(instruction.min == 0 ? ir_.getFalse()
                                            : ir_.CreateICmpSLT(get_register(instruction.max), number(instruction.min)),
                       fail_);
      case Op::BeginLook: set_register(operand, height()); return set_register(operand + 1, get(at_));
      case Op::BeginNegativeLook: set_register(operand, height()); return leave_choice(instruction.target);
      case Op::Match:
        set_register(0, start_);
        set_register(1, get(at_));
        ir_.CreateBr(block_that_returns(regexp::Outcome::Matched));
        return;
      default: WEFT_CHECK(false);
    }
  }

  const regexp::Program& program_;
  const bool is_wide_;
  const bool has_pairs_;  // A surrogate pair is one character.
  llvm::Module& module_;
  llvm::IRBuilder<> ir_;
  llvm::Type *i1_ = ir_.getInt1Ty(), *i32_ = ir_.getInt32Ty(), *i64_ = ir_.getInt64Ty(), *pointer_ = ir_.getPtrTy();
  llvm::Function* function_ = nullptr;
  Ir machine_ = nullptr, start_ = nullptr, text_ = nullptr, registers_ = nullptr, length_ = nullptr;
  llvm::AllocaInst *at_ = nullptr, *limit_ = nullptr, *taken_ = nullptr, *top_ = nullptr;
  std::vector<BasicBlock*> blocks_;  // By instruction.
  BasicBlock *fail_ = nullptr, *out_of_stack_ = nullptr;
  llvm::SwitchInst* choices_ = nullptr;
  std::map<Filter, llvm::GlobalVariable*> tables_;
};

}  // namespace

// The code points into the program, which must outlive it.
llvm::Function* JsFrontEnd::lower_routine(const Routine& routine, llvm::Module& module) const {
  const regexp::Program& program = *static_cast<const regexp::Program::Native&>(routine).program;
  bool is_wide = &routine != program.native.data();
  return &PatternLowering(program, is_wide, module).run();
}

}  // namespace weft::jit
