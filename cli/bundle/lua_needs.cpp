#include <span>
#include <unordered_map>
#include <utility>

#include "cli/bundle/needs.h"
#include "vm/lua/compiler/parser.h"
#include "vm/stack/runtime.h"

namespace weft::cli::bundle {
namespace {

using namespace lua;
using Kind = ExpressionKind;

constexpr size_t kLongestText = 1 << 16;  // A few lines can double a text many times.

bool is_variable(const Expression& expression) { return is_one_of(expression.kind, Kind::Local, Kind::Upvalue); }

class Scanner {
 public:
  explicit Scanner(std::string module_name) : module_name_(std::move(module_name)) {}

  void scan(const Block& block) {
    for (const Statement& statement : block.statements) scan(statement);
  }

  std::vector<Need> needs;

 private:
  // What a local variable was last given.
  struct Meaning {
    std::string global;
    std::string text;
  };

  void scan(const List<Expression>& expressions) {
    for (const Expression& expression : expressions) scan(&expression);
  }
  void scan(const Statement& statement);
  void scan(const Expression* expression);
  void scan_operands(const Expression& expression);
  void scan_call(const CallExpression& call);
  void remember(const Variable& variable, const Expression* value);
  void note_assignment(const Expression& target, const Expression* value);
  void note_require(const Expression* name, int line, bool is_guarded);
  std::string global_named_by(const Expression& expression, int depth = 0) const;
  std::string text_of(const Expression& expression) const;
  std::string text_of_call(const CallExpression& call) const;

  std::string module_name_;  // Empty inside a function, whose `...` is its own.
  std::unordered_map<const Variable*, Meaning> locals_;
  bool is_guarded_ = false;
};

void Scanner::scan(const Statement& statement) {
  switch (statement.kind) {
    case StatementKind::Local:
    case StatementKind::LocalFunction: {
      const auto& local = statement.as<LocalStatement>();
      scan(local.values);
      const Expression* value = local.values.first;
      for (const Variable& variable : local.variables) {
        remember(variable, value);
        if (value) value = value->next;
      }
      return;
    }
    case StatementKind::Assignment: {
      const auto& assignment = statement.as<Assignment>();
      scan(assignment.targets);
      scan(assignment.values);
      const Expression* value = assignment.values.first;
      for (const Expression& target : assignment.targets) {
        note_assignment(target, value);
        if (value) value = value->next;
      }
      return;
    }
    case StatementKind::Call: return scan(statement.as<CallStatement>().call);
    case StatementKind::Do:
    case StatementKind::While:
    case StatementKind::Repeat:
      scan(statement.as<BlockStatement>().condition);
      return scan(statement.as<BlockStatement>().body);
    case StatementKind::If:
      for (const IfClause& clause : statement.as<IfStatement>().clauses) {
        scan(clause.condition);
        scan(clause.body);
      }
      return;
    case StatementKind::NumericFor:
    case StatementKind::GenericFor:
      scan(statement.as<ForStatement>().values);
      return scan(statement.as<ForStatement>().body);
    case StatementKind::Return: return scan(statement.as<ReturnStatement>().values);
    case StatementKind::Break:
    case StatementKind::Goto:
    case StatementKind::Label: return;
  }
}

// A chain may be too long to recurse along.
void Scanner::scan(const Expression* expression) {
  std::vector<const Expression*> links;
  for (; expression; expression = expression->is_chain() ? expression->as<Chain>().left : nullptr)
    links.push_back(expression);
  for (; !links.empty(); links.pop_back()) scan_operands(*links.back());
}

// All but the left of a chain.
void Scanner::scan_operands(const Expression& expression) {
  switch (expression.kind) {
    case Kind::Closure: {
      std::string outer_name = std::exchange(module_name_, "");
      size_t first = needs.size();
      scan(expression.as<ClosureExpression>().function->body);
      for (Need& need : std::span(needs).subspan(first)) need.is_in_function = true;
      module_name_ = std::move(outer_name);
      return;
    }
    case Kind::Table:
      for (const TableEntry& entry : expression.as<TableExpression>().entries) {
        scan(entry.key);
        scan(entry.value);
      }
      return;
    case Kind::Not:
    case Kind::Unary: return scan(expression.as<UnaryExpression>().operand);
    case Kind::Concat:
    case Kind::And:
    case Kind::Or: return scan(expression.as<ListExpression>().operands);
    case Kind::Index: return scan(expression.as<IndexExpression>().key);
    case Kind::Call: return scan_call(expression.as<CallExpression>());
    case Kind::Arithmetic: return scan(expression.as<ArithmeticExpression>().right);
    case Kind::Comparison: return scan(expression.as<ComparisonExpression>().right);
    case Kind::Constant:
    case Kind::Varargs:
    case Kind::Local:
    case Kind::Upvalue:
    case Kind::Field: return;
  }
}

void Scanner::scan_call(const CallExpression& call) {
  std::string callee = call.method ? "" : global_named_by(*call.left);
  const Expression* first = call.arguments.first;
  bool protects = callee == "pcall" || callee == "xpcall";
  if (callee == "require") note_require(first, call.line, is_guarded_);
  if (protects && first && global_named_by(*first) == "require")
    note_require(callee == "xpcall" && first->next ? first->next->next : first->next, call.line, true);
  for (const Expression& argument : call.arguments) {
    bool was_guarded = is_guarded_;
    is_guarded_ |= protects && &argument == first && argument.kind == Kind::Closure;
    scan(&argument);
    is_guarded_ = was_guarded;
  }
}

void Scanner::remember(const Variable& variable, const Expression* value) {
  locals_[&variable] = value ? Meaning{global_named_by(*value), text_of(*value)} : Meaning{"", {kUnknown}};
}

void Scanner::note_assignment(const Expression& target, const Expression* value) {
  if (is_variable(target)) return remember(*target.as<VariableExpression>().variable, value);
  if (!value || !is_one_of(target.kind, Kind::Field, Kind::Index)) return;
  std::string table = global_named_by(*target.as<Chain>().left);
  std::string key = target.kind == Kind::Field ? std::string(target.as<FieldExpression>().name->view())
                                               : text_of(*target.as<IndexExpression>().key);
  if (table == "package" && (key == "path" || key == "cpath"))
    needs.push_back({key == "path" ? Need::LuaPath : Need::LuaCPath, text_of(*value), target.line});
  // To store nil there only makes `require` load the module again.
  bool is_cleared = value->constant() && value->constant()->is_nil();
  if ((table == "package.preload" || table == "package.loaded") && !is_cleared)
    needs.push_back({Need::Provided, key, target.line});
}

// Either side of `test and "a" or "b"` may be the name. A variable may have changed in ways that are not followed here.
void Scanner::note_require(const Expression* name, int line, bool is_guarded) {
  if (!name) return;
  if (name->kind == Kind::And) return note_require(name->as<ListExpression>().operands.last, line, is_guarded);
  if (name->kind == Kind::Or) {
    for (const Expression& choice : name->as<ListExpression>().operands) note_require(&choice, line, is_guarded);
    return;
  }
  std::string text = text_of(*name);
  bool is_known = text.find(kUnknown) == text.npos;
  needs.push_back({is_known ? Need::Require : Need::Computed, text, line, is_guarded, !name->constant()});
}

// Such as "package.path", however it is reached. "_G" is the globals. Empty for anything else.
std::string Scanner::global_named_by(const Expression& expression, int depth) const {
  constexpr int kDeepest = 4;
  if (is_variable(expression)) {
    const Variable* variable = expression.as<VariableExpression>().variable;
    if (variable->name->view() == "_ENV") return "_G";
    auto known = locals_.find(variable);
    return known == locals_.end() ? "" : known->second.global;
  }
  if (expression.kind != Kind::Field || depth == kDeepest) return {};
  std::string table = global_named_by(*expression.as<Chain>().left, depth + 1);
  std::string field(expression.as<FieldExpression>().name->view());
  return table.empty() ? "" : table == "_G" ? field : table + '.' + field;
}

std::string Scanner::text_of(const Expression& expression) const {
  if (std::optional<Value> value = expression.constant(); value && value->is_string())
    return std::string(value->as_string()->view());
  if (expression.kind == Kind::Varargs && !module_name_.empty()) return module_name_;
  if (expression.kind == Kind::Call) return text_of_call(expression.as<CallExpression>());
  if (expression.kind == Kind::Concat) {
    std::string text;
    for (const Expression& operand : expression.as<ListExpression>().operands) {
      text += text_of(operand);
      if (text.size() > kLongestText) return {kUnknown};
    }
    return text;
  }
  if (std::string global = global_named_by(expression); global == "package.path" || global == "package.cpath")
    return {Need::kFormerPath};
  auto known = is_variable(expression) ? locals_.find(expression.as<VariableExpression>().variable) : locals_.end();
  return known == locals_.end() ? std::string{kUnknown} : known->second.text;
}

// Only string.format and table.concat are understood, with which programs build package.path.
std::string Scanner::text_of_call(const CallExpression& call) const {
  std::string callee = call.method ? "" : global_named_by(*call.left), text;
  const Expression* argument = call.arguments.first;
  if (callee == "table.concat" && argument && argument->kind == Kind::Table) {
    std::string separator = argument->next ? text_of(*argument->next) : "";
    for (const TableEntry& entry : argument->as<TableExpression>().entries) {
      text += text_of(*entry.value) + (entry.next ? separator : "");
      if (text.size() > kLongestText) return {kUnknown};
    }
    return text;
  }
  if (call.method && call.method->view() == "format" && !call.left->is_chain()) {
    text = text_of(*call.left);
  } else if (callee == "string.format" && argument) {
    text = text_of(*std::exchange(argument, argument->next));
  } else {
    return {kUnknown};
  }
  for (size_t at = 0; (at = text.find('%', at)) != text.npos && text.size() <= kLongestText;) {
    if (!argument || text.compare(at, 2, "%s") != 0) return {kUnknown};
    std::string part = text_of(*std::exchange(argument, argument->next));
    text.replace(at, 2, part);
    at += part.size();
  }
  return text.size() > kLongestText ? std::string{kUnknown} : text;
}

}  // namespace

Needs find_lua_needs(Thread& thread, const std::string& name, std::string text, const std::string& module_name) {
  if (text.starts_with('#')) text.erase(0, text.find('\n'));
  CompilationUnit unit{.source = std::make_shared<Source>('@' + name, name, std::move(text))};
  SyntaxTree tree;
  Lexer lexer(*thread.runtime, *unit.source, {.line = 1});
  const FunctionSyntax& chunk = Parser(lexer, tree, nullptr).parse(unit);
  if (lexer.failed()) return {.error = lexer.error()};
  Scanner scanner(module_name);
  scanner.scan(chunk.body);
  return {.list = std::move(scanner.needs)};
}

}  // namespace weft::cli::bundle
