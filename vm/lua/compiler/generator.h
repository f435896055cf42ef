// Emits the bytecode of one function.
//
// Registers are a stack: the variables in scope, in order, then temporaries. Code that evaluates an expression may use
// any register from `free_` up. A captured variable's register holds its box.
#pragma once

#include "vm/bytecode/builder.h"
#include "vm/lua/compiler/syntax.h"

namespace weft::lua {

class Generator {
 public:
  Generator(Runtime& runtime, const CompilationUnit& unit, CountedText* counted, std::string& error)
      : runtime_(runtime), unit_(unit), error_(error) {
    builder_.counted_text = counted;
  }

  Code* generate(const FunctionSyntax& function);  // Null, with the error set, if it exceeds a limit.

 private:
  using Register = uint32_t;

  // An operand that waits while others are evaluated. Constants and locals are not fetched until they are needed, so
  // `x + f()` sees what f assigns to a local x, as it does in PUC Lua.
  struct Held {
    const Expression* deferred = nullptr;
    Register reg = 0;  // Unless it is deferred.
  };
  // The target of an assignment, with its operands evaluated.
  struct Place {
    const Expression* target;
    Held object, key;
  };
  struct ActiveVariable {
    const Variable* variable;
    Register free_before;
    size_t local_index;  // In the description, or among the constants.
  };
  struct Loop {
    size_t level;
    JumpList breaks;
  };
  // The end of a run of values in registers.
  struct Values {
    uint32_t fixed;
    bool is_open;
  };

  // generator.cpp
  uint32_t emit(int line, Opcode opcode, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0, int32_t x = 0);
  void emit_taking(Values values, int line, Opcode opcode, uint32_t a, uint32_t c = 0, int32_t x = 0);
  void emit_move(Register to, Register from, int line);
  void emit_jump(JumpList& list, int line, Opcode opcode = Opcode::Jump, uint32_t a = 0, uint32_t b = 0,
                 uint32_t c = 0);
  void emit_loop(uint32_t head, int line, Opcode opcode = Opcode::Loop, uint32_t a = 0);
  void bind(JumpList& list);
  void thread_jumps();
  int32_t constant(Value value) { return static_cast<int32_t>(builder_.constant(value)); }
  int32_t field_name(String* name) {
    name->mark_spelled();
    return constant(name);
  }
  int previous_line() { return builder_.line_at(builder_.next_index() - 1); }
  Register reserve(uint32_t count = 1);
  void cover(Register end);
  void fail(std::string_view message);
  void declare(Variable& variable, Register reg);
  void declare_arrived(const List<Variable>& variables, Register first);
  void share_next_line(uint32_t first);
  bool has_closing(size_t level) const;
  void emit_closes(size_t level, int line, std::optional<Register> open = std::nullopt);
  void end_scope(size_t level);
  void leave_scope(size_t level, int line);
  void describe(const FunctionSyntax& function);

  // generate_expressions.cpp
  // `to` is a local's register, or `free_`. Reserves nothing.
  void to_register(const Expression& expression, Register to);
  Register to_next(const Expression& expression);
  Register to_any(const Expression& expression);
  Held hold(const Expression& expression);
  Held hold_object(const Chain& chain);
  Register fetch(Held held, int line);
  void emit_simple(const Expression& expression, Register to, int line);
  void emit_constant(Value value, Register to, int line);
  Register emit_keeper(int line);
  void emit_top_level(const Block& block);
  void emit_closure(const ClosureExpression& closure, Register to);
  void emit_unary(const UnaryExpression& unary, Register to);
  void emit_concat(const ListExpression& concat, Register to);
  void emit_chain(const Chain& chain, Register to);
  void emit_link(const Chain& link, Held left, Register base, Register to);
  void emit_arithmetic(const ArithmeticExpression& arithmetic, Held left, Register to);
  Values push_call(const CallExpression& call, Held callee, Register base);
  void emit_call(const CallExpression& call, Held callee, Register base, uint32_t results);
  void push_multiple(const Expression& expression, uint32_t count);
  Values push_all(const List<Expression>& expressions);
  void push_exactly(const List<Expression>& expressions, uint32_t count, int line);

  // generate_tables.cpp
  void emit_table(const TableExpression& table, Register to);
  ObjectTemplate template_for(const TableExpression& table);
  void emit_keyed_entry(const TableEntry& entry, Register table, size_t template_index, uint32_t& next_slot);

  // generate_conditions.cpp
  void branch(const Expression& condition, bool when, JumpList& target, std::optional<Register> carry = std::nullopt);
  void branch_on_list(const ListExpression& list, bool when, JumpList& target, std::optional<Register> carry);
  void branch_carrying(const Expression& condition, bool when, JumpList& target, Register carry);
  void branch_on_comparison(const ComparisonExpression& comparison, Held left, bool when, JumpList& target);
  bool branch_on_constant(Relation relation, Held subject, Held bound, bool when, JumpList& target, int line);
  void emit_logical(const ListExpression& list, Register to);
  void emit_comparison(const ComparisonExpression& comparison, Held left, Register to);

  // generate_counts.cpp
  bool is_counted() const { return builder_.counted_text != nullptr; }
  CountedSite site_at(CountedSite::Kind kind, int line);
  void count(CountedSite site, uint32_t way = 0);
  void begin_counted_statement(int line, StatementStart::Kind kind = StatementStart::kPlain);
  void branch_on_operand(const Expression& operand, bool when, JumpList& target, std::optional<Register> carry);

  // generate_statements.cpp
  void emit_statements(const Block& block);
  void emit_block(const Block& block);
  void emit_statement(Statement& statement);
  void emit_local(const LocalStatement& statement);
  void emit_local_function(const LocalStatement& statement);
  void emit_assignment(const Assignment& assignment);
  Place prepare_place(const Expression& target, const List<Expression>& targets);
  void assign(const Place& place, const Expression& value, int line);
  void store(const Place& place, Register value, int line);
  void emit_if(const IfStatement& statement);
  void emit_conditional_break(const Expression& condition, int line);
  void emit_while(const BlockStatement& loop);
  void emit_repeat(const BlockStatement& loop);
  void emit_numeric_for(const ForStatement& loop);
  void emit_generic_for(const ForStatement& loop);
  void emit_for_body(const ForStatement& loop);
  void end_loop();
  void emit_return(const ReturnStatement& statement);
  void emit_goto(const GotoStatement& statement);

  Runtime& runtime_;
  const CompilationUnit& unit_;
  std::string& error_;
  bool names_setmetatable_ = false;
  std::optional<Register> outer_keeper_;  // In the function around this one.
  size_t upvalue_count_ = 0;
  CodeBuilder builder_;
  Register free_ = 0;
  uint32_t overhead_ = 0;  // Reserved registers that PUC Lua would not need, and that its limit so does not count.
  uint16_t depth_ = 0;     // Of blocks.
  std::vector<ScopedConstant> constants_;
  Position position_;                 // For errors.
  std::optional<uint32_t> lineless_;  // The first of the instructions that wait for the next one's line.
  std::vector<ActiveVariable> active_;
  std::vector<Loop> loops_;
  std::vector<const Chain*> links_;
  uint32_t function_offset_ = 0, site_count_ = 0;
};

}  // namespace weft::lua
