#include "debugger/engine/variables.h"

#include <algorithm>
#include <ranges>

#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

bool is_spellable(std::string_view name) { return !name.starts_with('(') && !name.starts_with('<'); }

Code* parent_of(Runtime& runtime, const Code& child) {
  for (Code* code = runtime.first_code; code != nullptr; code = code->next) {
    if (std::ranges::count(code->description.children, &child) != 0) return code;
  }
  return nullptr;
}

std::optional<uint32_t> definition_of(const Code& parent, const Code& child) {
  for (uint32_t i = 0; !parent.is_lazy && i < parent.instruction_count; i++) {
    Instruction instruction = parent.at(i);
    if (info(instruction.opcode).x == Operand::Child && parent.description.children[instruction.x] == &child) return i;
  }
  return std::nullopt;
}

// That of code which has run only once, as a file's top level has.
FrameHandle only_frame_of(Thread& running, const Code& code) {
  for (Thread* thread = &running; thread != nullptr && code.entries <= 1; thread = thread->resumer) {
    for (StackWalker walker(*thread); !walker.done(); walker.advance()) {
      if (walker.frame().code() == &code) return {thread, walker.frame().address()};
    }
  }
  return {};
}

void add_variables_at(Thread& thread, const Code& code, uint32_t definition, std::vector<OuterVariable>& found) {
  FrameHandle handle = only_frame_of(thread, code);
  std::optional<Frame> frame = handle.find();
  std::vector<Variable> live = frame ? variables_of(*thread.runtime, *frame) : std::vector<Variable>();
  auto add = [&](const std::string& name, int depth, uint32_t index) {
    auto same = std::ranges::find_if(live, [&](const Variable& other) {
      return depth <= 0 && other.name == name && other.depth == depth && other.home && other.home->index == index;
    });
    found.push_back(same != live.end() ? OuterVariable{*same, handle} : OuterVariable{{.name = name}, {}});
  };
  bool hoists = inspector_of(code).traits.hoists_names;
  for (const LocalVariable& local : code.description.locals | std::views::reverse) {
    if ((hoists && local.depth == 0) || (local.begin <= definition && definition < local.end))
      add(local.name, local.depth, local.reg);
  }
  for (uint32_t index = 0; const Capture& capture : code.description.captures)
    add(capture.name, Variable::kClosure, index++);
}

}  // namespace

std::vector<OuterVariable> uncaptured_variables_of(Thread& thread, Frame& frame) {
  std::vector<OuterVariable> found;
  const Code* child = frame.code();
  if (child == nullptr) return found;
  if (std::string_view receiver = inspector_of(*child).inherited_receiver(*child); !receiver.empty())
    found.push_back({{.name = std::string(receiver)}, {}});
  for (const Code* parent = nullptr; (parent = parent_of(*thread.runtime, *child)) != nullptr; child = parent) {
    if (std::optional<uint32_t> definition = definition_of(*parent, *child))
      add_variables_at(thread, *parent, *definition, found);
  }
  return found;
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
