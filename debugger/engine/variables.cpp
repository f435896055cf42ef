#include "debugger/engine/variables.h"

#include <algorithm>

#include "vm/js/execution/function_info.h"
#include "vm/js/execution/globals.h"
#include "vm/lua/compiler/compiler.h"

namespace weft::debugger {
namespace {

Variable folded(Runtime& runtime, const lua::OuterConstant& constant, int depth) {
  Value value = constant.value.is_string() ? runtime.string(constant.text) : constant.value;
  return {.name = constant.name, .depth = depth, .is_constant = true, .folded = value};
}

void add_lua_constants(Runtime& runtime, const Code& code, uint32_t index, std::vector<Variable>& variables) {
  const lua::Origin& origin = lua::Origin::of(code);
  for (const lua::OuterConstant& constant : origin.constants)
    variables.push_back(folded(runtime, constant, Variable::kClosure));
  for (const lua::ScopedConstant& own : origin.own_constants) {
    if (own.begin <= index && index < own.end) variables.push_back(folded(runtime, own.constant, own.depth));
  }
}

// A function that never says `this` has no variable for it.
Value unused_receiver(Frame& frame) {
  const js::compiler::FunctionHeader& header = js::info_of(*frame.code()).header;
  if (header.form == js::compiler::Form::Arrow || header.is_resumable()) return {};
  std::optional<std::vector<Value>> arguments = frame.original_arguments();
  return arguments && js::is_object(arguments->front()) ? arguments->front() : Value::nil();
}

bool is_spellable(std::string_view name) { return !name.starts_with('(') && !name.starts_with('<'); }

}  // namespace

Value Variable::read(Frame& frame) const {
  if (!home) return name == "this" && folded.is_nil() ? unused_receiver(frame) : folded;
  return home->kind == VariableHome::kCapture ? box(frame)->get() : frame.read(home->index);
}

void Variable::write(Runtime& runtime, Frame& frame, Value value) const {
  if (!home || is_constant) return;
  home->kind == VariableHome::kCapture ? box(frame)->set(runtime, value) : frame.write(home->index, value);
}

Box* Variable::box(Frame& frame) const {
  if (!home) return nullptr;
  return home->kind == VariableHome::kCapture ? frame.function().captures()[home->index] : frame.box_in(home->index);
}

std::vector<Variable> variables_of(Runtime& runtime, Frame& frame) {
  std::vector<Variable> variables;
  std::optional<uint32_t> index = frame.instruction();
  if (!index) return variables;
  const Code& code = *frame.code();
  for (uint16_t number = 0; const Capture& capture : code.description.captures) {
    bool is_this = capture.name == js::kThisName;
    variables.push_back(
        {is_this ? "this" : capture.name, Variable::kClosure, is_this, {{VariableHome::kCapture, number++}}});
  }
  for (const LocalVariable& local : code.description.locals) {
    if (local.begin > *index || *index >= local.end) continue;
    VariableHome home{frame.box_in(local.reg) != nullptr ? VariableHome::kBoxInRegister : VariableHome::kRegister,
                      local.reg};
    variables.push_back({local.name, local.depth, local.is_constant, home});
  }
  if (language_of(code) == LanguageId::Lua) {
    add_lua_constants(runtime, code, *index, variables);
  } else if (std::ranges::count(variables, "this", &Variable::name) == 0 && !unused_receiver(frame).is_nil()) {
    variables.push_back({.name = "this", .is_constant = true});
  }
  std::erase_if(variables, [](const Variable& variable) { return !is_spellable(variable.name); });
  std::vector<Variable> sorted;
  for (Variable& variable : variables)
    sorted.insert(std::ranges::upper_bound(sorted, variable.depth, {}, &Variable::depth), std::move(variable));
  return sorted;
}

}  // namespace weft::debugger
