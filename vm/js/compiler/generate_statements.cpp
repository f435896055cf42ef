#include "vm/js/compiler/generator.h"
#include "vm/js/runtime/conversions.h"
#include "vm/support/one_of.h"

namespace weft::js::compiler {
namespace {

// Fewer numeric cases than this are tried one by one.
constexpr size_t kMinCasesToSearch = 6;

bool is_super_call(Node& node) { return node.is(Kind::Call) && node.as<Call>().callee->is(Kind::Super); }

bool ends_in_jump(Node& statement) {
  Node* last = statement.is(Kind::Block) ? statement.as<Block>().statements.last : &statement;
  return last != nullptr && is_one_of(last->kind, Kind::Return, Kind::Throw, Kind::Break, Kind::Continue);
}

StatementStart::Kind kind_of(Node& node) {
  if (node.is(Kind::Debugger)) return StatementStart::kBreakpoint;
  bool is_for = node.is(Kind::For) && (node.as<For>().start != nullptr || node.as<For>().update != nullptr);
  return is_for || node.is(Kind::ForIn) || node.is(Kind::ForOf) ? StatementStart::kLoopHeader : StatementStart::kPlain;
}

}  // namespace

void Generator::begin_statement(StatementStart::Kind kind) {
  builder_.begin_statement(compilation_.unit->line_of(position_), kind, position_);
}

void Generator::statements(const List<Node>& list) {
  for (Node& node : list) {
    statement(node);
    // After a `super(...)` at the top level of a constructor, `this` is surely initialized.
    if (&list == &body_.statements && node.is(Kind::Expression) && is_super_call(*node.as<Unary>().operand)) {
      node.as<Unary>().operand->as<Call>().callee->as<Super>().receiver->variable->is_initialized = true;
    }
  }
}

void Generator::statement(Node& node) {
  if (is_too_deep()) return;
  Temporaries temporaries(*this);
  position_ = node.position;
  if (!node.is(Kind::Empty) && !node.is(Kind::FunctionDeclaration) && !node.is(Kind::Block))
    begin_counted_statement(kind_of(node));
  if (is_one_of(node.kind, Kind::If, Kind::For, Kind::DoWhile, Kind::ForIn, Kind::ForOf, Kind::Switch, Kind::Case,
                Kind::Try, Kind::With))
    reset_completion();
  switch (node.kind) {
    case Kind::Empty: return;
    case Kind::Debugger: return void(emit(Opcode::Jump, 0, 0, 0, 1));  // Something to set a trap on.
    case Kind::Expression: return expression_statement(*node.as<Unary>().operand);
    case Kind::Return: return return_statement(node.as<Unary>());
    case Kind::Throw: {
      Reg error = operand(*node.as<Unary>().operand);
      position_ = node.position;
      return void(emit(Opcode::JsThrow, error));
    }
    case Kind::Break:
    case Kind::Continue: return jump_statement(node.as<Labelled>());
    case Kind::Labelled: return labelled(node.as<Labelled>());
    case Kind::Declaration: return declaration(node.as<Declaration>());
    case Kind::FunctionDeclaration: return copy_block_function(node.as<FunctionDeclaration>());
    case Kind::Block: return block(node.as<Block>());
    case Kind::If: return if_statement(node.as<Conditional>());
    case Kind::For: return for_statement(node.as<For>());
    case Kind::DoWhile: return do_while(node.as<For>());
    case Kind::ForIn: return for_in(node.as<ForEach>());
    case Kind::ForOf: return for_of(node.as<ForEach>());
    case Kind::Switch: return switch_statement(node.as<Switch>());
    case Kind::Try: return node.as<Try>().finalizer ? try_finally(node.as<Try>()) : try_catch(node.as<Try>());
    case Kind::With: return with_statement(node.as<With>());
    default: WEFT_CHECK(false);
  }
}

void Generator::block(Block& node) {
  EnteredScope scope = enter_scope(node.scope);
  dispose_after(node.scope, [&] { statements(node.statements); });
  leave_scope(scope);
}

void Generator::reset_completion() {
  if (completion_) load_value(*completion_, Value::undefined());
}

void Generator::expression_statement(Node& expression) {
  // A minifier joins statements with commas, and a debugger is to stop at each.
  if (expression.is(Kind::Sequence) && !completion_) {
    for (Node& item : expression.as<Sequence>().items) {
      position_ = item.position;
      if (&item != expression.as<Sequence>().items.first) begin_counted_statement();
      discard(item);
    }
    return;
  }
  completion_ ? move(*completion_, operand(expression)) : discard(expression);
}

void Generator::if_statement(Conditional& node) {
  Label otherwise, done;
  CountedSite choice = site_at(CountedSite::kWay, node.position);
  branch(*node.test, false, otherwise);
  count(choice, 0);
  statement(*node.consequent);
  if (node.alternative || (is_counted() && !ends_in_jump(*node.consequent))) jump(Opcode::Jump, done);
  bind(otherwise);
  count(choice, 1);
  if (node.alternative) statement(*node.alternative);
  bind(done);
}

void Generator::labelled(Labelled& node) {
  controls_.push_back({.kind = Control::kLabelled, .label = node.label});
  statement(*node.body);
  bind(controls_.back().end);
  controls_.pop_back();
}

void Generator::switch_statement(Switch& node) {
  Reg subject = operand(*node.subject, true);
  EnteredScope scope = enter_scope(node.scope);
  Control& control = controls_.emplace_back(Control{.kind = Control::kSwitch});
  std::vector<Label> labels(node.cases.size);
  Label* otherwise = &control.end;
  for (Label* label = labels.data(); Case & clause : node.cases) {
    if (clause.test == nullptr) otherwise = label;
    label++;
  }
  if (!dispatch_by_search(node, subject, labels, *otherwise)) {
    for (Label* label = labels.data(); Case & clause : node.cases) {
      position_ = clause.position;
      if (clause.test) compare(TokenKind::StrictEqual, true, subject, *clause.test, *label);
      label++;
    }
    jump(Opcode::Jump, *otherwise);
  }
  CountedSite choice = site_at(CountedSite::kWay, node.position);
  for (uint32_t way = 0; way < labels.size(); way++) count_jumps_to(labels[way], choice, way);
  if (otherwise == &control.end) count_jumps_to(control.end, choice, node.cases.size);
  for (Label* label = labels.data(); Case & clause : node.cases) {
    bind(*label++);
    statements(clause.statements);
  }
  bind(control.end);
  controls_.pop_back();
  leave_scope(scope);
}

// False unless the cases are many, and all constant numbers.
bool Generator::dispatch_by_search(Switch& node, Reg subject, std::span<Label> labels, Label& otherwise) {
  std::vector<std::pair<double, Label*>> cases;
  for (Label* label = labels.data(); Case & clause : node.cases) {
    std::optional<Value> value = clause.test ? constant_of(*clause.test) : std::nullopt;
    if (clause.test && (!value || !value->is_number())) return false;
    if (value) cases.emplace_back(value->to_float(), label);
    label++;
  }
  if (cases.size() < kMinCasesToSearch) return false;
  std::ranges::sort(cases);
  auto repeated = std::ranges::unique(cases, {}, &std::pair<double, Label*>::first);
  cases.erase(repeated.begin(), repeated.end());
  jump_on_type(false, subject, kNumberTypes, otherwise);
  search_cases(subject, cases, otherwise);
  return true;
}

void Generator::search_cases(Reg subject, std::span<const std::pair<double, Label*>> cases, Label& otherwise) {
  if (cases.size() < kMinCasesToSearch) {
    for (auto [number, label] : cases) jump_on_equal(true, subject, number_value(number), *label);
    return jump(Opcode::Jump, otherwise);
  }
  size_t middle = cases.size() / 2;
  Label upper;
  jump_on_constant(Opcode::JsUnlessLess, subject, number_value(cases[middle].first), upper);
  search_cases(subject, cases.first(middle), otherwise);
  bind(upper);
  search_cases(subject, cases.subspan(middle), otherwise);
}

void Generator::with_statement(With& node) {
  Reg object = push(*node.object);
  operate(Operation::ToObject, object, {object});
  EnteredScope scope = enter_scope(node.scope);
  write(*node.scope->dynamic_object, object);
  statement(*node.body);
  leave_scope(scope);
}

// Annex B: #sec-web-compat-functiondeclarationinstantiation
void Generator::copy_block_function(FunctionDeclaration& node) {
  if (node.hoisted == nullptr || node.hoisted->kind == VariableKind::PassingVar) return;
  Reg value = allocate();
  read(*node.variable, value);
  store_var(*node.hoisted, value);
}

}  // namespace weft::js::compiler
