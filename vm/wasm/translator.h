// Turns the body of a function into bytecode, in one pass. The body has been validated.
//
// The locals come first among the registers. Each place on the operand stack then has a register, its *home*. But an
// operand goes there only when it must: until then it may stand for a local or a constant, and a result that is at once
// assigned to a local is computed straight into that.
#pragma once

#include "vm/bytecode/builder.h"
#include "vm/wasm/instance.h"
#include "vm/wasm/instructions/rare_steps.h"

namespace weft::wasm {

class Translator {
 public:
  Translator(Thread& thread, ModuleInstance& instance, uint32_t index);
  Code& run();

 private:
  struct Operand {
    enum Place : uint8_t { kHome, kRegister, kConstant };

    ValueType type;
    Place place;
    uint16_t home;
    uint64_t source = 0;  // The register, or the bits.
  };

  // A branch that is yet to be emitted, which jumps if a condition holds.
  struct Condition {
    Opcode opcode;
    uint16_t left, right = 0;
  };

  struct Block {
    Types label_types() const { return action == Action::Loop ? parameters : results; }

    Action action;  // The operator that began its current part.
    Types parameters, results;
    size_t height;   // Of the stack below it.
    uint16_t home;   // Of its first parameter or result, and of an exception that it has caught.
    uint32_t begin;  // Its first instruction.
    // Jumps whose targets are still to come: to its end, to its next `else` or `catch`, and to its handler.
    std::vector<uint32_t> exits = {}, to_next_part = {}, delegations = {};
    std::vector<CatchClause> catches = {};
  };

  // translator.cpp: the function as a whole, and the operators that do not jump.
  void begin_function();
  void translate_instruction();
  void set_local(uint32_t index);
  void get_global(Global& global);
  void set_global(Global& global);
  void select();
  void test_for_null();
  void load(const Operator& row);
  void store(const Operator& row);
  void access_lanes(const Operator& row);
  void compute(const Operator& row);
  bool compute_with_integer(const Operator& row);
  bool defer_comparison(const Operator& row);
  void compute_vector(const Operator& row);
  void join_halves();
  void take_step(RareStep step, size_t operand_count, std::initializer_list<uint32_t> immediates, Types results = {});
  void replace_operands(Opcode opcode, int32_t x, size_t count, Types results);

  // translate_operands.cpp. To *settle* an operand is to copy it to its home.
  uint32_t emit(Opcode opcode, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0, int64_t x = 0);
  void emit_result(ValueType type, Opcode opcode, uint32_t b, uint32_t c = 0, int64_t x = 0);
  int32_t constant(Value value) { return static_cast<int32_t>(builder_.constant(value)); }
  uint16_t next_home() const;
  void reserve_registers(uint32_t end);
  void push(ValueType type, Operand::Place place = Operand::kHome, uint64_t source = 0);
  void push(Types types);
  void push_register(ValueType type, uint16_t reg);
  Operand pop();
  uint16_t register_of(Operand operand);
  void copy(const Operand& operand, uint32_t to);
  void move(const Operand& operand, uint32_t to);  // A copy after which the operand is not needed.
  void settle(Operand& operand);
  void settle_top(size_t count);
  void settle_registers(std::optional<uint16_t> only = {});  // The operands that stand for a local, or for that one.

  // translate_control.cpp
  void translate_control();
  void skip_instruction();
  Block& block_at(uint32_t depth) { return blocks_.end()[-1 - int64_t{depth}]; }
  void bind(std::vector<uint32_t>& jumps);
  Condition take_condition();
  uint32_t jump_if(Condition condition, bool sense);
  void open_block();
  void end_part(Block& block);
  void close_block();
  void end_function();
  void copy_top(size_t count, uint32_t to);
  bool is_plain_jump(Block& target) const;
  void branch(Block& target);
  void branch_if();
  void branch_by_table();
  void return_results();
  void call();
  void open_handler(Block& block);
  void begin_catch(Block& block, std::optional<uint32_t> tag);
  void dispatch_catches(Block& block);
  void delegate();
  void raise(RareStep step, size_t operand_count, std::initializer_list<uint32_t> immediates = {});
  void rethrow(const Block& block);

  // Only this many operands, from the bottom of the stack, may stand for a local, since each assignment searches them.
  static constexpr size_t kMaxLazyDepth = 32;

  Thread& thread_;
  ModuleInstance& instance_;
  const Module& module_;
  const FunctionDeclaration& function_;
  Reader reader_;
  Decoded decoded_;
  CodeBuilder builder_;
  FunctionInfo* info_;
  SourceLines::Cursor lines_;
  int line_ = 0;
  std::vector<ValueType> local_types_;
  std::vector<uint16_t> local_registers_;
  std::vector<Operand> stack_;
  std::vector<Block> blocks_;
  uint32_t blocks_begin_ = 0;            // The first instruction after those that clear the locals.
  std::optional<uint16_t> last_result_;  // The home that the last instruction wrote, if it could write elsewhere.
  std::optional<Condition> deferred_condition_;
  bool is_reachable_ = true;
  uint32_t skipped_depth_ = 0;  // How many blocks are open that began in unreachable code.
};

}  // namespace weft::wasm
