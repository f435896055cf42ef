#include "debugger/engine/variables.h"

#include <algorithm>

#include "vm/stack/runtime.h"

namespace weft::debugger {

bool is_spellable(std::string_view name) { return !name.starts_with('(') && !name.starts_with('<'); }

std::vector<Variable> variables_of(const Inspector::Awaiter& awaiter) {
  std::vector<Variable> variables;
  auto add = [&](const std::string& name, int depth, Value value) {
    if (is_spellable(name))
      variables.push_back({.name = name,
                           .depth = depth,
                           .is_constant = true,
                           .folded = value.is_box() ? value.as_box()->get() : value});
  };
  const CodeDescription& description = awaiter.code->description;
  for (size_t index = 0; const Capture& capture : description.captures)
    add(capture.name, Variable::kClosure, awaiter.function->captures()[index++]->get());
  for (const LocalVariable& local : description.locals) {
    if (local.begin <= awaiter.instruction && awaiter.instruction < local.end && local.reg < awaiter.registers.size())
      add(local.name, 0, awaiter.registers[local.reg]);
  }
  return variables;
}

std::vector<Variable> variables_of(Runtime& runtime, Frame& frame) {
  std::vector<Variable> variables;
  std::optional<uint32_t> index = frame.instruction();
  if (!index) return variables;
  const Code& code = *frame.code();
  for (uint16_t number = 0; const Capture& capture : code.description.captures)
    variables.push_back({capture.name, Variable::kClosure, false, {{VariableHome::kCapture, number++}}});
  for (const LocalVariable& local : code.description.locals) {
    if (local.begin > *index || *index >= local.end) continue;
    VariableHome home{frame.box_in(local.reg) != nullptr ? VariableHome::kBoxInRegister : VariableHome::kRegister,
                      local.reg};
    variables.push_back({local.name, local.depth, local.is_constant, home});
  }
  inspector_of(code).complete_variables(runtime, frame, variables);
  std::erase_if(variables, [](const Variable& variable) { return !is_spellable(variable.name); });
  std::vector<Variable> sorted;
  for (Variable& variable : variables)
    sorted.insert(std::ranges::upper_bound(sorted, variable.depth, {}, &Variable::depth), std::move(variable));
  return sorted;
}

}  // namespace weft::debugger
