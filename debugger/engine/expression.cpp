#include "debugger/engine/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "vm/stack/call.h"
#include "vm/stack/inspection/summaries.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

std::set<std::string_view> words_in(std::string_view text, std::string_view signs) {
  auto is_part = [signs](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80 || signs.find(static_cast<char>(byte)) != signs.npos;
  };
  std::set<std::string_view> words;
  for (const char* begin = nullptr; (begin = std::ranges::find_if(text, is_part)) != text.end();) {
    const char* end = std::find_if_not(begin, text.end(), is_part);
    words.emplace(begin, end);
    text = {end, text.end()};
  }
  return words;
}

// Whether the instruction only reads. Any other effect of such an instruction goes through a call or a slow path.
bool only_reads(Opcode opcode, const Inspector& inspector) {
  using enum Opcode;
  constexpr Opcode kCommon[] = {Enter,        EnterVariadic, Move,          LoadNil,          LoadBoolean, LoadInteger,
                                LoadConstant, GetBox,        GetCapture,    GetCapturedField, GetField,    GetIndex,
                                Jump,         JumpIfNil,     JumpUnlessNil, ReturnNone,       Return};
  auto is_form_of = [&](Opcode listed) { return opcode == listed || opcode == info(listed).with_constant; };
  return std::ranges::count(kCommon, opcode) != 0 ||
         std::ranges::any_of(inspector.reading_opcodes(), [&](Opcode listed) {
           std::optional<Opcode> opposite = info(listed).opposite;
           return is_form_of(listed) || (opposite && is_form_of(*opposite));
         });
}

bool uses_capture(const Code& code, size_t number) {
  for (uint32_t i = 0; i < code.instruction_count; i++) {
    if (info(code.at(i).opcode).b == Operand::Capture && code.at(i).b == number) return true;
  }
  return std::ranges::any_of(code.description.children, [&](const Code* child) {
    return std::ranges::any_of(child->description.captures, [&](const Capture& capture) {
      return !capture.from_register && capture.index == number;
    });
  });
}

const Language& language_in(FrameHandle frame, const Language& usual) {
  std::optional<Frame> found = frame.find();
  const Code* code = found ? found->code() : nullptr;
  return code != nullptr && code->description.language == &usual ? usual.inspector().language_of_expressions(*code)
                                                                 : usual;
}

}  // namespace

Expression::Expression(Thread& thread, FrameHandle frame, const Language& language, std::string_view text,
                       Inspector::Use use)
    : runtime_(*thread.runtime), language_(language_in(frame, language)) {
  choose_inputs(thread, frame, text);
  Inspector::Readings readings = language_.inspector().readings_of(text, use);
  must_be_awaited_ = readings.must_be_awaited;
  for (const std::string& reading : readings.texts) {
    std::string error = compile(thread, reading);
    if (&reading == &readings.texts[readings.blamed]) error_ = std::move(error);
    if (code_ == nullptr) continue;
    // A word may only have looked like an outer variable, as a field's name does.
    size_t count = inputs_.size();
    for (size_t i = count; i-- > 0;) {
      if (inputs_[i].outer && !uses_capture(*code_, i)) inputs_.erase(inputs_.begin() + static_cast<ptrdiff_t>(i));
    }
    if (inputs_.size() < count) error_ = compile(thread, reading);
    break;
  }
  if (code_ == nullptr) return;
  runtime_.heap.retain(*code_->owner);
  code_->closures_made = 2;
  code_->is_known_to_debugger = true;
}

Expression::~Expression() {
  if (code_ != nullptr) runtime_.heap.release(*code_->owner);
  for (const Input& input : inputs_) {
    for (Box* box : {input.fixed, input.found})
      if (box != nullptr) runtime_.heap.release(*box);
  }
}

void Expression::choose_inputs(Thread& thread, FrameHandle frame, std::string_view text) {
  const Inspector& inspector = language_.inspector();
  std::set<std::string_view> words = words_in(text, inspector.traits.signs_in_names);
  std::vector<Variable> variables;
  if (std::string_view environment = inspector.traits.environment_name; !environment.empty()) {
    words.insert(environment);
    variables.push_back({.name = std::string(environment), .is_constant = true, .folded = inspector.globals(thread)});
  }
  std::optional<Frame> found = frame.find();
  const Code* code = found ? found->code() : frame.awaiter ? frame.awaiter->code : nullptr;
  for (std::string_view word : words) {
    if (Value value = inspector.provide(thread, code ? code->description.source.get() : nullptr, word); !value.is_nil())
      variables.push_back({.name = std::string(word), .is_constant = true, .folded = value});
  }
  if (found) std::ranges::copy(variables_of(runtime_, *found), std::back_inserter(variables));
  if (frame.awaiter) std::ranges::copy(variables_of(*frame.awaiter), std::back_inserter(variables));
  for (const Variable& variable : variables | std::views::reverse) {
    if (words.erase(variable.name) == 0) continue;
    bool is_fixed = !variable.home && !variable.is_unused_receiver;
    inputs_.push_back({variable, is_fixed ? Box::create(runtime_, variable.folded) : nullptr});
    if (is_fixed) runtime_.heap.retain(*inputs_.back().fixed);
  }
  if (code == nullptr || words.empty()) return;
  for (Declaration& declaration : declarations_around(*code)) {
    if (words.erase(declaration.name) != 0)
      inputs_.push_back({{.name = declaration.name}, nullptr, std::move(declaration)});
  }
}

Expected<std::vector<Whereabouts>> Expression::locate_inputs(Thread& thread, FrameHandle frame) const {
  std::vector<Whereabouts> places;
  std::optional<Surroundings> surroundings;
  for (const Input& input : inputs_) {
    places.push_back({input.variable, frame});
    if (!input.outer) continue;
    Variable& variable = places.back().variable;
    variable.is_constant = input.outer->is_constant;
    variable.home = {VariableHome::kFixedBox, 0, input.found};
    if (input.found != nullptr) continue;
    if (!surroundings) surroundings.emplace(thread, frame, Surroundings::Effort::SearchHeap);
    places.back() = surroundings->find(*input.outer);
    if (!variable.home) return Refusal{places.back().why_gone};
    if (variable.home->box != nullptr && input.outer->is_unique())
      runtime_.heap.retain(*(input.found = variable.home->box));
  }
  return places;
}

std::string Expression::compile(Thread& thread, const std::string& text) {
  std::vector<std::string> names;
  for (const Input& input : inputs_) names.push_back(input.variable.name);
  Inspector::Compiled compiled = language_.inspector().compile(thread, text, std::move(names));
  code_ = compiled.code;
  return std::move(compiled.error);
}

Expected<std::vector<Value>> Expression::call(Thread& thread, std::span<Box* const> boxes,
                                              std::span<const Value> varargs) const {
  Catcher catcher(thread);
  Result<std::vector<Value>> results = language_.inspector().call(thread, *code_, boxes, varargs);
  if (!results.threw() && must_be_awaited_) {
    Value pending = results.value().at(0);
    thread.push(pending);
    Result<Value> settled = language_.inspector().wait_for(thread, pending);
    if (!settled.threw()) return std::vector{settled.value()};
  } else if (!results.threw()) {
    return results.value();
  }
  return Refusal{inspection::describe_error(thread, catcher.recover(), language_)};
}

// A variable that is in a register gets a temporary box. The boxes stay on the stack, as do the results.
Expected<std::vector<Value>> Expression::run(Thread& thread, FrameHandle handle) const {
  if (code_ == nullptr) return Refusal{error_};
  if (!thread.has_room_for(inputs_.size() + Thread::kSpareSlots)) return Refusal{"the stack is full"};
  std::vector<Box*> boxes;
  std::vector<Value> before;
  std::vector<Whereabouts> places = EXPECT(locate_inputs(thread, handle));
  for (const auto& [variable, home, why_gone] : places) {
    std::optional<Frame> frame = home.find();
    Box* kept = variable.home ? variable.home->box : nullptr;
    Box* own = variable.is_constant ? nullptr : frame ? variable.box(*frame) : kept;
    before.push_back(kept != nullptr ? kept->get() : frame ? variable.read(*frame) : variable.folded);
    thread.push(boxes.emplace_back(own != nullptr ? own : Box::create(runtime_, before.back())));
  }
  std::optional<Frame> frame = handle.find();
  std::vector<Value> varargs;
  for (uint32_t i = 0; frame && i < frame->vararg_count(); i++) varargs.push_back(frame->read_vararg(i));

  Expected<std::vector<Value>> results = call(thread, boxes, varargs);
  for (size_t i = 0; i < inputs_.size(); i++) {
    const Variable& variable = places[i].variable;
    if (boxes[i]->get().is_identical(before[i])) continue;
    frame = places[i].frame.find();
    if (variable.is_constant) {
      results = Refusal{fmt::format("'{}' is a constant", variable.name)};
    } else if (frame && variable.home && !variable.write(runtime_, *frame, boxes[i]->get())) {
      results = Refusal{fmt::format("'{}' cannot hold that value", variable.name)};
    }
  }
  return results;
}

std::optional<TrapCondition> Expression::as_trap_condition() const {
  if (code_ == nullptr) return std::nullopt;
  for (uint32_t i = 0; i < code_->instruction_count; i++) {
    if (!only_reads(code_->at(i).opcode, language_.inspector())) return std::nullopt;
  }
  TrapCondition condition{code_, {}};
  for (const auto& [variable, fixed, outer, found] : inputs_) {
    if (found != nullptr) {
      condition.captures.push_back({VariableHome::kFixedBox, 0, found});
      continue;
    }
    if (outer || (!variable.home && fixed == nullptr)) return std::nullopt;
    condition.captures.push_back(variable.home.value_or(VariableHome{VariableHome::kFixedBox, 0, fixed}));
  }
  return condition;
}

}  // namespace weft::debugger
