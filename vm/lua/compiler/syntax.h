// The syntax tree, with names resolved and constants folded. One pass would not do, because a variable's first
// instruction depends on whether any later function captures it.
//
// Nesting is bounded by the parser, but a Chain may be of any length to its left: walk those with a loop.
//
// Scripts see which line each instruction has, in errors and line hooks, so those lines must match PUC Lua's. It
// compiles in one pass, and emits the load of a value only once it knows how the value is used. So each expression also
// records where the parser was at that moment.
#pragma once

#include <deque>
#include <optional>

#include "vm/lua/compiler/compiler.h"
#include "vm/lua/compiler/lexer.h"
#include "vm/lua/state.h"
#include "vm/support/one_of.h"
#include "vm/support/syntax_arena.h"

namespace weft::lua {

struct FunctionSyntax;

struct Variable {
  String* name;
  Variable* next;
  std::optional<Value> constant;  // Folded into its uses: it has no register.
  uint16_t depth;                 // Of the function that declares it.
  uint16_t reg;                   // Given by the generator.
  bool is_captured, is_read_only, is_closing;
};

// What both kinds of node have.
template <class Base, class Kinds>
struct Node {
  template <class Derived>
  auto& as() {
    return static_cast<Derived&>(*this);
  }
  template <class Derived>
  const auto& as() const {
    return static_cast<const Derived&>(*this);
  }

  Base* next;
  int line;
  Kinds kind;
};

enum class ExpressionKind : uint8_t {
  Constant,
  Varargs,
  Local,
  Upvalue,
  Closure,
  Table,
  Not,
  Unary,
  Concat,
  And,
  Or,
  // The chains.
  Field,
  Index,
  Call,
  Arithmetic,
  Comparison,
};

struct Expression : Node<Expression, ExpressionKind> {
  using Kind = ExpressionKind;

  bool is_chain() const {
    return is_one_of(kind, Kind::Field, Kind::Index, Kind::Call, Kind::Arithmetic, Kind::Comparison);
  }
  bool is_multiple() const { return !is_parenthesized && (kind == Kind::Call || kind == Kind::Varargs); }
  std::optional<Value> constant() const;

  bool is_parenthesized;
  Position use;  // Where its value is asked for.
};

struct ConstantExpression : Expression {
  Value value;
};

inline std::optional<Value> Expression::constant() const {
  return kind == Kind::Constant ? std::optional(as<ConstantExpression>().value) : std::nullopt;
}

// A Local or an Upvalue.
struct VariableExpression : Expression {
  Variable* variable;
  uint16_t capture;
};

struct ClosureExpression : Expression {
  FunctionSyntax* function;
};

struct TableEntry {
  TableEntry* next;
  Expression* key;  // Null for a positional one.
  Expression* value;
};

struct TableExpression : Expression {
  List<TableEntry> entries;
  int end_line;
  bool is_only_argument;  // As in `Class:new{...}`.
};

// Not, or Unary.
struct UnaryExpression : Expression {
  Metamethod operation;
  Expression* operand;
};

// Concat, And or Or, with all the operands of a run of that operator.
struct ListExpression : Expression {
  List<Expression> operands;
};

// An expression that starts by evaluating another.
struct Chain : Expression {
  Expression* left;
};

struct FieldExpression : Chain {
  String* name;  // Interned.
};

struct IndexExpression : Chain {
  Expression* key;
};

struct CallExpression : Chain {
  String* method;  // Or null.
  List<Expression> arguments;
};

struct ArithmeticExpression : Chain {
  Metamethod operation;
  Expression* right;
};

enum class Relation : uint8_t { Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual };

struct ComparisonExpression : Chain {
  Relation relation;
  Expression* right;
};

enum class StatementKind : uint8_t {
  Local,
  LocalFunction,
  Assignment,
  Call,
  Do,
  If,
  While,
  Repeat,
  NumericFor,
  GenericFor,
  Return,
  Break,
  Goto,
  Label,
};

struct Statement : Node<Statement, StatementKind> {
  using Kind = StatementKind;

  int first_line;
};

struct Block {
  List<Statement> statements;
  int end_line;  // Of its last token.
};

// Local, or LocalFunction.
struct LocalStatement : Statement {
  List<Variable> variables;
  List<Expression> values;
};

struct Assignment : Statement {
  List<Expression> targets, values;
};

struct CallStatement : Statement {
  CallExpression* call;
};

// Do, which has no condition; While; or Repeat.
struct BlockStatement : Statement {
  Expression* condition;
  Block body;
};

struct IfClause {
  IfClause* next;
  Expression* condition;  // Null for `else`.
  Block body;
};

struct IfStatement : Statement {
  List<IfClause> clauses;
};

struct ForStatement : Statement {
  List<Variable> state, variables;
  List<Expression> values;
  Block body;
  int do_line, end_line;
};

struct ReturnStatement : Statement {
  List<Expression> values;
};

// Forward jumps that wait for their target, linked through their instructions.
struct JumpList {
  static constexpr int32_t kEnd = -1;

  int32_t last = kEnd;
};

struct LabelStatement : Statement {
  String* name;
  uint32_t level;  // How many of its function's variables are in scope there.

  // The generator's.
  std::optional<uint32_t> index;
  JumpList arrivals;
};

struct GotoStatement : Statement {
  LabelStatement* label;
};

struct FunctionSyntax {
  struct Upvalue {
    Variable* variable;
    std::optional<uint16_t> outer_index;  // Unless it is in a register of the enclosing function.
  };

  std::string name;
  FunctionForm form = FunctionForm::Function;
  int first_line = 0, last_line = 0;
  Position text_begin;
  uint32_t text_end = 0;
  List<Variable> parameters;
  bool is_variadic = false;
  bool names_setmetatable = false;
  Block body{};
  std::vector<Upvalue> upvalues;
  std::vector<const Variable*> outer_constants;
};

struct SyntaxTree {
  SyntaxArena arena;
  std::deque<FunctionSyntax> functions;
  // If set before the parse, this receives the end offset of each token that names a variable or a label, in order.
  std::optional<std::vector<uint32_t>> own_names;
};

}  // namespace weft::lua
