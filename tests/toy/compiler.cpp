// From forms to the common bytecode. Registers are a stack: each `push` function leaves its value in a new one on top.
#include <fmt/core.h>

#include <algorithm>

#include "tests/toy/toy.h"
#include "vm/bytecode/builder.h"
#include "vm/ops/interpreter.h"

namespace weft::toy {
namespace {

using Forms = std::span<const Form>;

constexpr uint16_t kMaxRegisters = 250;

bool is_name(const Form& form) { return form.kind == Form::Kind::Name; }

bool starts_with(const Form& form, std::string_view keyword) {
  return !form.items.empty() && is_name(form.items[0]) && form.items[0].text == keyword;
}

class FunctionCompiler {
 public:
  FunctionCompiler(Thread& thread, const std::shared_ptr<const Source>& source, std::string& error)
      : thread_(thread), error_(error) {
    description.set_realm(Realm::of(thread));
    description.source = source;
  }

  // Null if there is an error.
  Code* compile(Forms parameters, Forms body) {
    line_ = std::max(description.first_line, 1);
    description.parameter_count = static_cast<uint16_t>(parameters.size());
    emit({.opcode = Opcode::Enter, .a = description.parameter_count});
    for (const Form& parameter : parameters) declare(parameter, allocate());
    emit({.opcode = Opcode::Return, .a = push_body(body)});
    end_scope(0);
    return error_.empty() ? builder_.finish(*thread_.runtime, enter_interpreter) : nullptr;
  }

 private:
  uint32_t emit(Instruction instruction) { return builder_.emit(instruction, line_); }
  int32_t constant(Value value) { return static_cast<int32_t>(builder_.constant(value)); }

  void fail(std::string_view message) {
    if (error_.empty()) error_ = fmt::format("{}:{}: {}", description.source->display_name, line_, message);
  }

  uint16_t allocate() {
    if (top_ == kMaxRegisters) fail("too many values at once");
    description.frame_size = std::max<uint16_t>(description.frame_size, top_ + 1);
    return top_++;
  }

  void declare(const Form& name, uint16_t reg) {
    if (!is_name(name)) fail("a name is expected");
    in_scope_.push_back(description.locals.size());
    description.locals.push_back({name.text, reg, builder_.next_index(), 0});
  }

  void end_scope(size_t outer_count) {
    for (; in_scope_.size() > outer_count; in_scope_.pop_back())
      description.locals[in_scope_.back()].end = builder_.next_index();
  }

  // Loads a variable into `reg`, or stores `reg` in it.
  void access(const Form& name, uint16_t reg, bool stores) {
    if (!is_name(name) || name.text.size() > String::kMaxInternedLength) return fail("a short name is expected");
    for (auto index = in_scope_.rbegin(); index != in_scope_.rend(); ++index) {
      const LocalVariable& local = description.locals[*index];
      if (local.name != name.text) continue;
      emit({.opcode = Opcode::Move, .a = stores ? local.reg : reg, .b = stores ? reg : local.reg});
      return;
    }
    const std::vector<Capture>& captures = description.captures;
    if (auto capture = std::ranges::find(captures, name.text, &Capture::name); capture != captures.end()) {
      emit({.opcode = stores ? Opcode::SetCapture : Opcode::GetCapture, .a = reg, .b = capture->index});
      return;
    }
    uint16_t globals = push_constant(Realm::of(thread_).globals);
    int32_t key = constant(thread_.runtime->string(name.text));
    emit({.opcode = stores ? Opcode::SetField : Opcode::GetField, .a = reg, .b = globals, .x = key});
    top_ = globals;
  }

  uint16_t push_nil() {
    emit({.opcode = Opcode::LoadNil, .a = allocate(), .b = 1});
    return top_ - 1;
  }

  uint16_t push_constant(Value value) {
    emit({.opcode = Opcode::LoadConstant, .a = allocate(), .x = constant(value)});
    return top_ - 1;
  }

  void move_down(uint16_t target, uint16_t top) {
    emit({.opcode = Opcode::Move, .a = target, .b = top});
    top_ = top;
  }

  uint16_t push_body(Forms body) {
    uint16_t result = push_nil();
    size_t outer_count = in_scope_.size();
    for (const Form& form : body) {
      builder_.begin_statement(line_ = form.line);
      if (starts_with(form, "let") && form.items.size() == 3) {
        declare(form.items[1], push(form.items[2]));
      } else {
        move_down(result, push(form));
      }
    }
    end_scope(outer_count);
    top_ = result + 1;
    return result;
  }

  uint16_t push_if(Forms operands) {
    uint16_t result = push(operands[0]);
    uint32_t skip = emit({.opcode = Opcode::JumpIfNil, .a = result});
    move_down(result, push(operands[1]));
    uint32_t leave = emit({.opcode = Opcode::Jump});
    builder_.set_target(skip, builder_.next_index());
    if (operands.size() == 3) move_down(result, push(operands[2]));
    builder_.set_target(leave, builder_.next_index());
    return result;
  }

  uint16_t push_while(Forms operands) {
    uint32_t head = builder_.next_index();
    uint16_t condition = push(operands[0]);
    uint32_t leave = emit({.opcode = Opcode::JumpIfNil, .a = condition});
    top_ = push_body(operands.subspan(1));
    builder_.set_target(emit({.opcode = Opcode::Loop}), head);
    builder_.set_target(leave, builder_.next_index());
    return condition;
  }

  uint16_t push_definition(const Form& form) {
    Forms signature = form.items[1].items;
    FunctionCompiler inner(thread_, description.source, error_);
    inner.description.name = signature[0].text;
    inner.description.first_line = form.line;
    inner.description.last_line = form.last_line;
    description.children.push_back(inner.compile(signature.subspan(1), Forms(form.items).subspan(2)));
    uint16_t result = allocate();
    emit({.opcode = Opcode::NewClosure, .a = result, .x = static_cast<int32_t>(description.children.size() - 1)});
    access(signature[0], result, true);
    return result;
  }

  uint16_t push_call(const Form& form) {
    uint16_t base = push(form.items[0]);
    allocate();  // For the callee's frame header.
    for (const Form& argument : Forms(form.items).subspan(1)) push(argument);
    line_ = form.line;
    emit({.opcode = Opcode::Call, .a = base, .b = static_cast<uint16_t>(form.items.size() - 1)});
    top_ = base + 1;
    return base;
  }

  uint16_t push_list(const Form& form) {
    Forms operands = Forms(form.items).subspan(1);
    if (starts_with(form, "if") && (operands.size() == 2 || operands.size() == 3)) return push_if(operands);
    if (starts_with(form, "while") && !operands.empty()) return push_while(operands);
    if (starts_with(form, "define") && !operands.empty() && !operands[0].items.empty()) return push_definition(form);
    if (starts_with(form, "set") && operands.size() == 2) {
      uint16_t value = push(operands[1]);
      access(operands[0], value, true);
      return value;
    }
    for (std::string_view keyword : {"if", "while", "define", "set", "let"}) {
      if (starts_with(form, keyword)) fail(fmt::format("a malformed or misplaced '{}'", keyword));
    }
    return push_call(form);
  }

  uint16_t push(const Form& form) {
    line_ = form.line;
    switch (form.kind) {
      case Form::Kind::Integer: return push_constant(Value::integer(form.integer));
      case Form::Kind::Text: return push_constant(thread_.runtime->string(form.text));
      case Form::Kind::List: return form.items.empty() ? push_nil() : push_list(form);
      case Form::Kind::Name: break;
    }
    uint16_t result = allocate();
    access(form, result, false);
    return result;
  }

  Thread& thread_;
  std::string& error_;
  CodeBuilder builder_;
  std::vector<size_t> in_scope_;  // Indexes of the description's locals, innermost last.
  uint16_t top_ = 0;
  int line_ = 1;

 public:
  CodeDescription& description = builder_.description;
};

}  // namespace

Inspector::Compiled compile(Thread& thread, const std::shared_ptr<const Source>& source,
                            const std::vector<std::string>& captures) {
  std::string error;
  Form forms = read_forms(*source, error);
  FunctionCompiler compiler(thread, source, error);
  for (uint16_t index = 0; const std::string& name : captures)
    compiler.description.captures.push_back({name, false, index++});
  Code* code = compiler.compile({}, forms.items);
  return {code, error};
}

}  // namespace weft::toy
