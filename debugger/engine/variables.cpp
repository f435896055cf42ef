#include "debugger/engine/variables.h"

#include <algorithm>
#include <ranges>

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
  // JavaScript's names reach back to the start of their scope, where its functions are made.
  bool hoists = language_of(code) == LanguageId::JavaScript;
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
  if (language_of(*child) == LanguageId::JavaScript && js::info_of(*child).header.form == js::compiler::Form::Arrow)
    found.push_back({{.name = "this"}, {}});
  for (const Code* parent = nullptr; (parent = parent_of(*thread.runtime, *child)) != nullptr; child = parent) {
    if (std::optional<uint32_t> definition = definition_of(*parent, *child))
      add_variables_at(thread, *parent, *definition, found);
  }
  return found;
}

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
