// The algorithm of the specification's appendix: a stack of types, and one of open blocks.
#include "vm/wasm/validator.h"

#include <fmt/core.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <ranges>

#include "gc/helper_thread.h"
#include "vm/support/one_of.h"
#include "vm/wasm/names.h"

namespace weft::wasm {
namespace {

// weft's own limits. An operand of bytecode has 16 bits, which bounds the registers. Liveness takes a bit for each
// register at each instruction, which bounds the product.
constexpr size_t kMaxRegisters = 60'000;
constexpr uint64_t kMaxRegistersTimesBytes = uint64_t{1} << 34;

class Validator {
 public:
  explicit Validator(const Module& module) : module_(module), reader_(module.bytes, 0, 0) {}

  std::string run(const FunctionDeclaration& function) {
    reader_ = module_.reader_of(function);
    read_locals(reader_, *function.signature, locals_);
    stack_.resize(kMaxRegisters);
    top_ = highest_ = floor_ = stack_.data();
    open_catches_ = most_catches_ = 0;
    blocks_ = {{Action::Block, {}, function.signature->results, floor_}};
    while (!blocks_.empty() && !reader_.has_failed()) {
      reader_.instruction(decoded_);
      check_instruction();
    }
    if (!reader_.is_at_end()) reader_.fail("there is code after the function's end");
    size_t registers =
        registers_for(locals_) + registers_for(ValueType::V128) * (highest_ - stack_.data()) + most_catches_;
    if (registers > kMaxRegisters || registers * (function.end - function.begin) > kMaxRegistersTimesBytes)
      reader_.fail_at(function.begin, "it has too many locals and operands");
    return reader_.error();
  }

 private:
  struct Block {
    Types label_types() const { return action == Action::Loop ? parameters : results; }

    Action action;  // The operator that began its current part.
    Types parameters, results;
    ValueType* floor;
    bool is_unreachable = false;
  };

  WEFT_COLD void fail(std::string_view flaw) {
    if (!reader_.has_failed()) reader_.fail_at(decoded_.offset, fmt::format("{}: {}", decoded_.row->name, flaw));
  }
  WEFT_COLD void fail_to_find(ValueType wanted, std::string_view found) {
    fail(fmt::format("expected {}, but found {}", name_of(wanted), found));
  }
  WEFT_COLD bool lacks(std::string_view what, uint32_t index) {
    fail(fmt::format("there is no {} {}", what, index));
    return false;
  }
  template <class List>
  WEFT_INLINE bool has(const List& list, uint32_t index, std::string_view what) {
    return index < list.size() || lacks(what, index);
  }

  WEFT_INLINE void push(ValueType type) {
    if (top_ == highest_) [[unlikely]] {
      if (highest_ == &stack_.back()) return fail("there are too many operands");
      highest_++;
    }
    *top_++ = type;
  }
  void push(Types types) {
    for (ValueType type : types) push(type);
  }

  WEFT_INLINE ValueType pop(ValueType wanted = ValueType::Unknown) {
    if (top_ == floor_) [[unlikely]] {
      if (!blocks_.back().is_unreachable) fail_to_find(wanted, "nothing");
      return ValueType::Unknown;
    }
    ValueType found = *--top_;
    if (found != wanted && found != ValueType::Unknown && wanted != ValueType::Unknown) [[unlikely]]
      fail_to_find(wanted, name_of(found));
    return found;
  }
  WEFT_INLINE void pop(Types types) {
    for (size_t i = types.size(); i-- > 0;) pop(types[i]);
  }
  void pop_three_indices() { pop(ValueType::I32), pop(ValueType::I32), pop(ValueType::I32); }

  void end_flow() {
    top_ = floor_;
    blocks_.back().is_unreachable = true;
  }

  Types types_of_label(uint32_t depth) {
    return has(blocks_, depth, "label") ? blocks_.end()[-1 - int64_t{depth}].label_types() : Types();
  }
  Types types_of_tag(uint32_t index) {
    return has(module_.tags, index, "tag") ? module_.tags[index]->parameters : Types();
  }
  ValueType type_of_table(uint32_t index) {
    return has(module_.tables, index, "table") ? module_.tables[index].element : ValueType::Unknown;
  }

  void open_block() {
    if (decoded_.block.index && !has(module_.types, *decoded_.block.index, "type")) return;
    Types parameters = module_.parameters_of(decoded_.block);
    pop(parameters);
    blocks_.push_back({decoded_.row->action, parameters, module_.results_of(decoded_.block), floor_ = top_});
    push(parameters);
  }

  void end_part() {
    pop(blocks_.back().results);
    if (top_ != floor_) fail(fmt::format("{} more values are left than the block gives", top_ - floor_));
    blocks_.back().is_unreachable = false;
  }

  void begin_part(bool may_come_here, Types given) {
    if (!may_come_here) fail("it is out of place");
    end_part();
    if (blocks_.back().action == Action::Try) most_catches_ = std::max(most_catches_, ++open_catches_);
    blocks_.back().action = decoded_.row->action;
    push(given);
  }

  void close_block() {
    end_part();
    Block block = blocks_.back();
    if (block.action == Action::If && !std::ranges::equal(block.parameters, block.results))
      fail("an if with no else must give what it takes");
    if (is_one_of(block.action, Action::Catch, Action::CatchAll)) open_catches_--;
    blocks_.pop_back();
    if (blocks_.empty()) return;
    floor_ = blocks_.back().floor;
    push(block.results);
  }

  void check_catches() {
    for (const CatchClause& clause : decoded_.catches) {
      Types payload = clause.tag ? types_of_tag(*clause.tag) : Types();
      std::vector given(payload.begin(), payload.end());
      if (clause.gives_reference) given.push_back(ValueType::ExnRef);
      if (!std::ranges::equal(given, types_of_label(clause.label))) fail("a catch does not give what its label takes");
    }
  }

  void check_branch_table() {
    pop(ValueType::I32);
    size_t count = types_of_label(decoded_.labels.back()).size();
    for (uint32_t label : decoded_.labels) {
      Types types = types_of_label(label);
      if (types.size() != count) fail("its labels take different numbers of values");
      ValueType* before = top_;
      pop(types);
      top_ = before;
    }
    end_flow();
  }

  void check_call(const Signature& callee) {
    pop(callee.parameters);
    if (is_one_of(decoded_.row->action, Action::Call, Action::CallIndirect)) return push(callee.results);
    if (!std::ranges::equal(callee.results, blocks_.front().results))
      fail("the callee does not give what this function must");
    end_flow();
  }

  void check_select() {
    pop(ValueType::I32);
    ValueType second = pop(), first = pop(second);
    if (is_reference(first) || is_reference(second)) fail("it must name its type to choose between references");
    push(first == ValueType::Unknown ? second : first);
  }

  void check_lane() {
    if (decoded_.lane >= kVectorBytes / bytes_of(decoded_.row->in)) lacks("lane", decoded_.lane);
  }

  WEFT_INLINE void check_access() {
    const Operator& row = *decoded_.row;
    has(module_.memories, 0, "memory");
    uint64_t bytes = bytes_of(row.in);
    if (row.is_vector) [[unlikely]] {
      if (is_one_of(row.action, Action::LoadVector, Action::StoreVector)) bytes = kVectorBytes;
      if (row.action == Action::LoadExtend) bytes = kVectorBytes / 2;
      if (row.immediates == Immediates::AddressAndLane) check_lane();
    }
    if (decoded_.second_index > static_cast<uint32_t>(std::countr_zero(bytes))) fail("the alignment is above the size");
  }

  void check_data_segment() {
    if (!module_.data_count) fail("the module does not give its count of data segments");
    has(module_.data, decoded_.index, "data segment");
  }

  WEFT_INLINE void check_instruction() {
    const Operator& row = *decoded_.row;
    switch (row.action) {
      case Action::GetLocal: return has(locals_, decoded_.index, "local") ? push(locals_[decoded_.index]) : void();
      case Action::SetLocal: return has(locals_, decoded_.index, "local") ? void(pop(locals_[decoded_.index])) : void();
      case Action::TeeLocal:
        if (has(locals_, decoded_.index, "local")) pop(locals_[decoded_.index]), push(locals_[decoded_.index]);
        return;
      default:
        if (row.action < Action::Load || row.action > Action::GreaterEqual) check_other();
        if (row.action < Action::MemorySize) return;
        if (is_access(row.action)) check_access();
        pop(row.operands());
        if (row.result != ValueType::Unknown) push(row.result);
    }
  }

  void check_other() {
    using enum Action;
    using enum ValueType;
    constexpr uint64_t kBeyondTwoVectors = 0xe0e0e0e0e0e0e0e0;
    uint32_t index = decoded_.index;
    Action open = blocks_.back().action;
    switch (decoded_.row->action) {
      case Unreachable: return end_flow();
      case If: pop(I32); return open_block();
      case TryTable: check_catches(); return open_block();
      case Block:
      case Loop:
      case Try: return open_block();
      case Else: return begin_part(open == If, blocks_.back().parameters);
      case Catch: return begin_part(open == Try || open == Catch, types_of_tag(index));
      case CatchAll: return begin_part(open == Try || open == Catch, {});
      case Delegate:
        if (open != Try) return fail("it is out of place");
        close_block();
        return void(types_of_label(index));
      case End: return close_block();
      case Throw: pop(types_of_tag(index)); return end_flow();
      case Rethrow:
        if (has(blocks_, index, "label") && !is_one_of(blocks_.end()[-1 - int64_t{index}].action, Catch, CatchAll))
          fail("its label is not that of a catch");
        return end_flow();
      case ThrowRef: pop(ExnRef); return end_flow();
      case Branch: pop(types_of_label(index)); return end_flow();
      case BranchIf: pop(I32), pop(types_of_label(index)); return push(types_of_label(index));
      case BranchTable: return check_branch_table();
      case Return: pop(blocks_.front().results); return end_flow();
      case Call:
      case TailCall:
        return has(module_.functions, index, "function") ? check_call(*module_.functions[index].signature) : void();
      case CallIndirect:
      case TailCallIndirect:
        if (type_of_table(decoded_.second_index) != FuncRef) fail("its table is not one of functions");
        pop(I32);
        return has(module_.types, index, "type") ? check_call(*module_.types[index]) : void();
      case Drop: return void(pop());
      case Select: return check_select();
      case SelectTyped: pop(I32), pop(decoded_.type), pop(decoded_.type); return push(decoded_.type);
      case GetGlobal: return has(module_.globals, index, "global") ? push(module_.globals[index].type.type) : void();
      case SetGlobal:
        if (!has(module_.globals, index, "global")) return;
        if (!module_.globals[index].type.is_mutable) fail("the global is constant");
        return void(pop(module_.globals[index].type.type));
      case Null: return push(decoded_.type);
      case IsNull:
        if (ValueType found = pop(); found <= V128)
          fail(fmt::format("expected a reference, but found {}", name_of(found)));
        return push(I32);
      case FunctionReference:
        if (has(module_.functions, index, "function") && !module_.functions[index].may_be_referred_to)
          fail("no element, export or global declares that function");
        return push(FuncRef);
      case GetElement: pop(I32); return push(type_of_table(index));
      case SetElement: pop(type_of_table(index)); return void(pop(I32));
      case GrowTable: pop(I32), pop(type_of_table(index)); return push(I32);
      case TableSize: type_of_table(index); return push(I32);
      case FillTable: pop(I32), pop(type_of_table(index)); return void(pop(I32));
      case InitTable:
        if (has(module_.elements, index, "element segment") &&
            module_.elements[index].type != type_of_table(decoded_.second_index))
          fail("the segment and the table differ in type");
        return pop_three_indices();
      case CopyTable:
        if (type_of_table(index) != type_of_table(decoded_.second_index)) fail("the tables differ in type");
        return pop_three_indices();
      case DropElements: return void(has(module_.elements, index, "element segment"));
      case DropData: return check_data_segment();
      case InitMemory: check_data_segment(); [[fallthrough]];
      case MemorySize:
      case GrowMemory:
      case CopyMemory:
      case FillMemory: return void(has(module_.memories, 0, "memory"));
      case ExtractLane:
      case ReplaceLane: return check_lane();
      case Shuffle:
        return ((decoded_.bits | decoded_.high_bits) & kBeyondTwoVectors) != 0 ? fail("there is no such lane") : void();
      default: return;
    }
  }

  const Module& module_;
  Reader reader_;
  Decoded decoded_;
  std::vector<ValueType> locals_;
  std::vector<Block> blocks_;
  std::vector<ValueType> stack_;  // Its size is fixed, and these three point into it.
  ValueType *top_ = nullptr, *floor_ = nullptr, *highest_ = nullptr;
  size_t open_catches_ = 0, most_catches_ = 0;  // Each keeps its exception in a register.
};

// Workers take the functions in order from one counter, and each stops at a flaw. Every earlier function has been taken
// by then, so the lower of their two indices is the first flaw in the module.
struct Worker {
  void run() {
    Validator validator(module);
    while (error.empty() && (index = next++) < module.functions.size()) error = validator.run(module.functions[index]);
    if (!error.empty()) next = module.functions.size();
  }

  const Module& module;
  std::atomic<size_t>& next;
  size_t index = SIZE_MAX;
  std::string error = {};
};

}  // namespace

std::string validate_functions(const Module& module) {
  constexpr size_t kBytesWorthAThread = size_t{1} << 20;
  std::atomic<size_t> next = module.imported_functions;
  Worker own{module, next}, other{module, next};
  auto run = [](void* worker) -> void* { return static_cast<Worker*>(worker)->run(), nullptr; };
  pthread_t thread{};
  bool has_help = module.bytes.size() > kBytesWorthAThread && gc::helper_thread::is_worth_having() &&
                  pthread_create(&thread, nullptr, run, &other) == 0;
  own.run();
  if (has_help) pthread_join(thread, nullptr);
  const Worker& first = own.index < other.index ? own : other;
  if (first.error.empty()) return {};
  return fmt::format("in {}: {}", name_of_function(module, static_cast<uint32_t>(first.index)), first.error);
}

}  // namespace weft::wasm
