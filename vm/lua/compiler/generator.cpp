#include "vm/lua/compiler/generator.h"

#include "vm/bytecode/liveness.h"
#include "vm/ops/interpreter.h"
#include "vm/stack/top_levels.h"

namespace weft::lua {
namespace {

constexpr uint32_t kMaxRegisters = 254;
constexpr uint32_t kMaxInstructions = 1 << 24;  // Keeps every offset within a Code in 31 bits.

OuterConstant detach(const Variable& variable) {
  OuterConstant constant{.name = std::string(variable.name->view()), .value = *variable.constant};
  if (constant.value.is_string()) {
    constant.text = constant.value.as_string()->view();
    constant.value = {Tag::String, 0};
  }
  return constant;
}

}  // namespace

Code* Generator::generate(const FunctionSyntax& function) {
  names_setmetatable_ = function.names_setmetatable;
  upvalue_count_ = function.upvalues.size();
  position_ = function.text_begin;
  function_offset_ = function.text_begin.offset;
  emit(0, function.is_variadic ? Opcode::EnterVariadic : Opcode::Enter, function.parameters.size);
  declare_arrived(function.parameters, reserve(function.parameters.size));
  share_next_line(0);
  if (function.form == FunctionForm::Chunk) {
    emit_top_level(function.body);
  } else {
    count(site_at(CountedSite::kFunction, function.first_line));
    emit_statements(function.body);
    builder_.begin_statement(function.last_line);
  }
  emit_closes(0, function.body.end_line);
  emit(function.body.end_line, Opcode::ReturnNone);
  end_scope(0);

  if (builder_.next_index() > kMaxInstructions) fail("function is too long");
  if (!error_.empty()) return nullptr;
  thread_jumps();
  describe(function);
  return builder_.finish(runtime_, enter_interpreter);
}

void Generator::describe(const FunctionSyntax& function) {
  CodeDescription& description = builder_.description;
  description.set_realm(Realm::of(*runtime_.main_thread));
  description.source = unit_.source;
  description.name = function.name;
  description.first_line = function.first_line;
  description.last_line = function.last_line;
  description.hides_debug_info = unit_.hides_debug_info;
  description.parameter_count = static_cast<uint16_t>(function.parameters.size);
  description.is_variadic = function.is_variadic;
  description.captures.reserve(function.upvalues.size());
  for (auto [variable, outer_index] : function.upvalues) {
    description.captures.push_back(
        {std::string(variable->name->view()), !outer_index.has_value(), outer_index.value_or(variable->reg)});
  }
  if (outer_keeper_)
    description.captures.push_back({std::string(Capture::kKeeperName), true, static_cast<uint16_t>(*outer_keeper_)});

  auto origin = std::make_unique<Origin>();
  origin->form = function.form;
  origin->text_begin = function.text_begin.offset;
  origin->text_line = function.text_begin.line;
  origin->text_end = function.text_end;
  for (const Variable* variable : function.outer_constants) origin->constants.push_back(detach(*variable));
  origin->own_constants = std::move(constants_);
  description.language_data = std::move(origin);
}

// Variables come into scope one by one, so each closure gets a keeper of its own.
Generator::Register Generator::emit_keeper(int line) {
  CodeDescription keeper{
      .source = unit_.source, .name = std::string(Capture::kKeeperName), .first_line = -1, .last_line = -1};
  keeper.set_realm(Realm::of(*runtime_.main_thread));
  keeper.language_data = std::make_unique<Origin>();
  for (const ActiveVariable& active : active_) {
    const Variable& variable = *active.variable;
    if (variable.is_captured) keeper.captures.push_back({std::string(variable.name->view()), true, variable.reg});
  }
  if (outer_keeper_) keeper.captures.push_back({keeper.name, false, static_cast<uint16_t>(upvalue_count_)});
  std::vector<Code*>& children = builder_.description.children;
  cover(free_ + 1);
  emit(line, Opcode::NewClosure, free_, 0, 0, static_cast<int32_t>(children.size()));
  emit(line, Opcode::NewBox, free_);
  children.push_back(CodeBuilder::make_empty(runtime_, enter_interpreter, std::move(keeper)));
  return free_;
}

// See top_levels.h. Each declaration makes a new keeper, so the last one is right however the chunk ends.
void Generator::emit_top_level(const Block& block) {
  const std::string& name = unit_.source->name;
  bool is_module = name.starts_with('@') || name == "=(command line)" || name == "=stdin";
  Box* home = is_module ? top_levels::home_for(runtime_, name) : nullptr;
  for (Statement& statement : block.statements) {
    bool is_kept =
        home && (statement.kind == Statement::Kind::Local || statement.kind == Statement::Kind::LocalFunction);
    if (is_kept) {
      for (Variable& variable : statement.as<LocalStatement>().variables) variable.is_captured |= !variable.constant;
    }
    emit_statement(statement);
    if (!is_kept) continue;
    int line = previous_line();
    Register keeper = emit_keeper(line);
    cover(keeper + 2);
    emit(line, Opcode::GetBox, keeper, keeper);
    emit(line, Opcode::LoadConstant, keeper + 1, 0, 0, constant(Value(home)));
    emit(line, Opcode::SetBox, keeper + 1, keeper);
  }
}

uint32_t Generator::emit(int line, Opcode opcode, uint32_t a, uint32_t b, uint32_t c, int32_t x) {
  if (lineless_) [[unlikely]] {
    for (uint32_t index = *lineless_; index < builder_.next_index(); index++) builder_.line_at(index) = line;
    lineless_.reset();
  }
  return builder_.emit({.opcode = opcode,
                        .a = static_cast<uint16_t>(a),
                        .b = static_cast<uint16_t>(b),
                        .c = static_cast<uint16_t>(c),
                        .x = x},
                       line);
}

// For instructions that stand for nothing in the text, so that they cause no line event of their own.
void Generator::share_next_line(uint32_t first) { lineless_ = first; }

void Generator::emit_taking(Values values, int line, Opcode opcode, uint32_t a, uint32_t c, int32_t x) {
  builder_.at(emit(line, opcode, a, values.fixed, c, x)).takes_open = values.is_open;
}

void Generator::emit_move(Register to, Register from, int line) {
  if (to != from) emit(line, Opcode::Move, to, from);
}

void Generator::emit_jump(JumpList& list, int line, Opcode opcode, uint32_t a, uint32_t b, uint32_t c) {
  list.last = static_cast<int32_t>(emit(line, opcode, a, b, c, list.last));
}

void Generator::emit_loop(uint32_t head, int line, Opcode opcode, uint32_t a) {
  builder_.set_target(emit(line, opcode, a), head);
}

void Generator::bind(JumpList& list) {
  while (list.last != JumpList::kEnd) {
    auto jump = static_cast<uint32_t>(list.last);
    list.last = builder_.at(jump).x;
    builder_.set_target(jump, builder_.next_index());
  }
}

// Going backwards, each Jump that is met as a target already leads to its final one.
void Generator::thread_jumps() {
  for (uint32_t index = builder_.next_index(); index-- > 0;) {
    Instruction& jump = builder_.at(index);
    bool heads_loop = jump.opcode == Opcode::LuaForPrepare || jump.opcode == Opcode::LuaIterate;
    if (!jumps(jump.opcode) || jump.x <= 0 || heads_loop) continue;
    const Instruction& target = builder_.at(index + jump.x);
    if (target.opcode == Opcode::Jump && !builder_.starts_statement(index + jump.x)) jump.x += target.x;
  }
}

Generator::Register Generator::reserve(uint32_t count) {
  Register first = free_;
  free_ += count;
  if (free_ > kMaxRegisters + overhead_) fail("function or expression needs too many registers");
  cover(free_);
  return first;
}

void Generator::cover(Register end) {
  uint16_t& frame_size = builder_.description.frame_size;
  frame_size = std::max(frame_size, static_cast<uint16_t>(end));
}

// Generation goes on to the end, and its result is dropped.
void Generator::fail(std::string_view message) {
  if (!error_.empty()) return;
  Lexer lexer(runtime_, *unit_.source, position_);
  lexer.fail_near_token(message);
  error_ = lexer.error();
}

// The variable's scope starts with the next instruction, and its register must be initialised by then.
void Generator::declare(Variable& variable, Register reg) {
  std::vector<LocalVariable>& locals = builder_.description.locals;
  variable.reg = static_cast<uint16_t>(reg);
  active_.push_back({&variable, reg, variable.constant ? constants_.size() : locals.size()});
  if (variable.constant) return constants_.push_back({detach(variable), builder_.next_index(), 0, depth_});
  locals.push_back(
      {std::string(variable.name->view()), variable.reg, builder_.next_index(), 0, depth_, variable.is_read_only});
}

// For variables whose values the previous instruction has left in consecutive registers.
void Generator::declare_arrived(const List<Variable>& variables, Register first) {
  for (Variable& variable : variables) declare(variable, first++);
  for (const Variable& variable : variables) {
    if (variable.is_closing) emit(previous_line(), Opcode::LuaMarkToClose, variable.reg);
    if (variable.is_captured) emit(previous_line(), Opcode::NewBox, variable.reg);
  }
}

bool Generator::has_closing(size_t level) const {
  return std::ranges::any_of(std::span(active_).subspan(level),
                             [](const ActiveVariable& active) { return active.variable->is_closing; });
}

void Generator::emit_closes(size_t level, int line, std::optional<Register> open) {
  for (size_t i = active_.size(); i-- > level;) {
    const Variable& variable = *active_[i].variable;
    if (variable.is_closing) emit_taking({open.value_or(0), open.has_value()}, line, Opcode::LuaClose, variable.reg);
  }
}

void Generator::end_scope(size_t level) {
  for (; active_.size() > level; active_.pop_back()) {
    const ActiveVariable& active = active_.back();
    size_t index = active.local_index;
    (active.variable->constant ? constants_[index].end : builder_.description.locals[index].end) =
        builder_.next_index();
    free_ = active.free_before;
  }
}

void Generator::leave_scope(size_t level, int line) {
  emit_closes(level, line);
  end_scope(level);
}

}  // namespace weft::lua
