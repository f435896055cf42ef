#include "vm/lua/compiler/scopes.h"

#include <fmt/core.h>

namespace weft::lua {
namespace {

constexpr size_t kMaxLocals = 200;
constexpr size_t kMaxLabels = 32767;

}  // namespace

Scopes::Scopes(Lexer& lexer, SyntaxArena& arena) : lexer_(lexer), arena_(arena) {
  constexpr size_t kUsualCount = 16;
  bindings_.reserve(kUsualCount);
  blocks_.reserve(kUsualCount);
  functions_.reserve(kUsualCount);
}

void Scopes::surround(FunctionSyntax& function, const CompilationUnit& unit) {
  for (const std::string& name : unit.upvalues) {
    auto index = static_cast<uint16_t>(function.upvalues.size());
    function.upvalues.push_back({bind(lexer_.intern(name)), index});
  }
  for (const OuterConstant& constant : unit.constants) {
    Variable* variable = bind(lexer_.intern(constant.name));
    variable->constant = constant.value.is_string() ? Value(lexer_.intern(constant.text)) : constant.value;
    variable->is_read_only = true;
  }
}

void Scopes::enter_function(FunctionSyntax& function) {
  blocks_.push_back({bindings_.size(), labels_.size(), jumps_.size(), false});
  functions_.push_back({&function, blocks_.back()});
  if (!keeps_all) return;
  for (auto [name, variable] : bindings_) {
    if (name == nullptr || name->view().starts_with('(')) continue;
    variable->constant ? use_constant(*variable) : void(variable->is_captured = true);
  }
}

void Scopes::leave_function() {
  leave_block();
  if (size_t first = functions_.back().start.jumps; first < jumps_.size()) {
    const PendingJump& jump = jumps_[first];
    lexer_.fail(jump.name ? fmt::format("no visible label '{}' for <goto> at line {}", jump.name->view(), jump.line)
                          : fmt::format("break outside loop at line {}", jump.line));
    jumps_.resize(first);
  }
  functions_.pop_back();
}

void Scopes::enter_block(bool is_loop) {
  blocks_.push_back({bindings_.size(), labels_.size(), jumps_.size(), is_loop || blocks_.back().in_loop});
}

void Scopes::leave_block() {
  const OpenBlock& block = blocks_.back();
  bindings_.resize(block.bindings);
  labels_.resize(block.labels);
  for (PendingJump& jump : std::span(jumps_).subspan(block.jumps)) jump.bindings = block.bindings;
  blocks_.pop_back();
}

Variable* Scopes::bind(String* name) {
  auto* variable = arena_.make<Variable>();
  variable->name = name;
  variable->depth = static_cast<uint16_t>(functions_.size());
  bindings_.push_back({name, variable});
  return variable;
}

Variable* Scopes::declare(String* name) {
  Variable* variable = bind(name);
  bindings_.back().name = nullptr;
  check_limit(function(), bindings_.size() - functions_.back().start.bindings, kMaxLocals, "local variables");
  return variable;
}

void Scopes::activate(const List<Variable>& variables) {
  for (Binding& binding : std::span(bindings_).last(variables.size)) binding.name = binding.variable->name;
}

Variable* Scopes::find(const String* name) const {
  for (size_t i = bindings_.size(); i-- > 0;) {
    if (bindings_[i].name == name) return bindings_[i].variable;
  }
  return nullptr;
}

uint16_t Scopes::capture(Variable& variable, size_t depth) {
  FunctionSyntax& function = *functions_[depth - 1].syntax;
  for (size_t i = 0; i < function.upvalues.size(); i++) {
    if (function.upvalues[i].variable == &variable) return static_cast<uint16_t>(i);
  }
  variable.is_captured = true;
  bool is_further_out = variable.depth < depth - 1;
  function.upvalues.push_back({&variable, is_further_out ? std::optional(capture(variable, depth - 1)) : std::nullopt});
  check_limit(function, function.upvalues.size(), Function::kMaxCaptures, "upvalues");
  return static_cast<uint16_t>(function.upvalues.size() - 1);
}

void Scopes::use_constant(const Variable& variable) {
  for (const OpenFunction& function : std::span(functions_).subspan(variable.depth)) {
    auto& constants = function.syntax->outer_constants;
    if (std::ranges::find(constants, &variable) == constants.end()) constants.push_back(&variable);
  }
}

void Scopes::add_break(int line) {
  if (!blocks_.back().in_loop) jumps_.push_back({nullptr, nullptr, line, bindings_.size()});
}

void Scopes::add_goto(GotoStatement& statement, String* name) {
  statement.label = find_label(name);
  if (!statement.label) jumps_.push_back({name, &statement, statement.line, bindings_.size()});
  check_limit(function(), jumps_.size(), kMaxLabels, "labels/gotos");
}

void Scopes::add_label(LabelStatement& label, bool ends_block) {
  if (const LabelStatement* earlier = find_label(label.name)) {
    lexer_.fail(fmt::format("label '{}' already defined on line {}", label.name->view(), earlier->line));
  }
  size_t bindings = ends_block ? blocks_.back().bindings : bindings_.size();
  label.level = static_cast<uint32_t>(bindings - functions_.back().start.bindings);
  labels_.push_back(&label);
  check_limit(function(), labels_.size(), kMaxLabels, "labels/gotos");

  auto arrives = [&](const PendingJump& jump) {
    if (jump.name != label.name) return false;
    if (jump.bindings < bindings) {
      lexer_.fail(fmt::format("<goto {}> at line {} jumps into the scope of local '{}'", label.name->view(), jump.line,
                              bindings_[jump.bindings].variable->name->view()));
    }
    jump.statement->label = &label;
    return true;
  };
  auto in_block = jumps_.begin() + static_cast<ptrdiff_t>(blocks_.back().jumps);
  jumps_.erase(std::remove_if(in_block, jumps_.end(), arrives), jumps_.end());
}

LabelStatement* Scopes::find_label(const String* name) const {
  for (LabelStatement* label : std::span(labels_).subspan(functions_.back().start.labels)) {
    if (label->name == name) return label;
  }
  return nullptr;
}

void Scopes::check_limit(const FunctionSyntax& function, size_t count, size_t limit, std::string_view what) {
  if (count <= limit) return;
  std::string place =
      function.first_line == 0 ? "main function" : fmt::format("function at line {}", function.first_line);
  lexer_.fail_near_token(fmt::format("too many {} (limit is {}) in {}", what, limit, place));
}

}  // namespace weft::lua
