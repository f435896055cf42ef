// What the tools may know of a JavaScript function and its frames.
#include <algorithm>

#include "vm/js/execution/awaiters.h"
#include "vm/js/execution/function_info.h"
#include "vm/js/execution/globals.h"
#include "vm/js/inspection/inspector.h"
#include "vm/js/modules/module.h"
#include "vm/js/runtime/scripts.h"
#include "vm/stack/script_frame.h"

namespace weft::js {

using inspection::Variable;

bool JsInspector::is_hosts_own(const Code& code) const {
  return code.description.twin_of != nullptr || info_of(code).unit->fixed_globals != nullptr;
}

bool JsInspector::is_top_level(const Code& code) const { return is_whole_text(code); }

size_t JsInspector::offset_in_source(const Code& code) const { return info_of(code).header.begin; }

int JsInspector::column_of(const Code& code, uint32_t instruction) const { return js::column_of(code, instruction); }

int JsInspector::column_at(const Code& code, size_t offset) const {
  if (code.description.twin_of != nullptr) return 0;  // It has no text.
  return info_of(code).unit->position_of(static_cast<uint32_t>(offset)).column;
}

std::vector<Inspector::Awaiter> JsInspector::awaiters(Thread& thread, size_t limit) const {
  std::vector<Awaiter> found;
  for (const Coroutine* call : find_awaiters(thread, limit)) {
    const Code& code = code_of(call->function->body);
    const Value* saved = call->registers->values().data();
    found.push_back(
        {&code, code.index_of(call->suspended_at), &call->function->body, {saved, saved + call->suspended_at->a}});
  }
  return found;
}

Box* JsInspector::box_of_text(Thread& thread, const Source& source, uint16_t capture) const {
  const Module* module = Modules::of(thread).find(source);
  return module != nullptr && capture < module->boxes.size() ? module->boxes[capture] : nullptr;
}

Result<Code*> JsInspector::compile_lazy(Thread& thread, Code& lazy) const { return compile_now(thread, lazy); }

void JsInspector::complete_variables(Runtime&, Frame& frame, std::vector<Variable>& variables) const {
  for (Variable& variable : variables) {
    variable.is_hidden = variable.name.starts_with('#');  // It holds the key of a private member.
    if (variable.depth != Variable::kClosure || variable.name != kThisName) continue;
    variable.name = "this";
    variable.is_constant = true;
  }
  if (std::ranges::count(variables, "this", &Variable::name) == 0 && !unused_receiver(frame).is_nil())
    variables.push_back({.name = "this", .is_constant = true, .is_unused_receiver = true});
}

// A function that never says `this` has no variable for it.
Value JsInspector::unused_receiver(Frame& frame) const {
  const compiler::FunctionHeader& header = info_of(*frame.code()).header;
  if (header.form == compiler::Form::Arrow || header.is_resumable()) return {};
  std::optional<std::vector<Value>> arguments = frame.original_arguments();
  return arguments && is_object(arguments->front()) ? arguments->front() : Value::nil();
}

std::string_view JsInspector::inherited_receiver(const Code& code) const {
  return info_of(code).header.form == compiler::Form::Arrow ? "this" : "";
}

Inspector::Suspending JsInspector::why_it_suspends(const Instruction& instruction) const {
  switch (static_cast<Suspension>(instruction.c)) {
    case Suspension::Start: return Suspending::AtStart;
    case Suspension::Await: return Suspending::ToAwait;
    default: return Suspending::ToYield;
  }
}

std::string_view JsInspector::why_not_restart(const Code& code) const {
  if (!info_of(code).header.is_resumable()) return {};
  return "a generator or an async function may have been suspended since it began";
}

// A frame that is constructing has replaced its receiver with the new object.
bool JsInspector::can_restart_from_parameters(Frame& frame) const {
  const Code& code = *frame.code();
  for (uint32_t i = 0; i < code.instruction_count; i++) {
    if (code.at(i).opcode == Opcode::JsUnlessNew) return frame.read(code.at(i).a).is_undefined();
  }
  return true;
}

std::optional<Value> JsInspector::stand_in_for(uint32_t parameter) const {
  bool is_receiver = parameter == 0;
  return is_receiver ? std::optional(Value::undefined()) : std::nullopt;
}

}  // namespace weft::js
