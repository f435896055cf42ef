#include "debugger/engine/stop.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "debugger/engine/completion.h"
#include "debugger/engine/expression.h"
#include "debugger/engine/places.h"
#include "vm/stack/inspection/original_name.h"
#include "vm/stack/inspection/places.h"
#include "vm/stack/inspection/summaries.h"
#include "vm/stack/protocol.h"

namespace weft::debugger {
namespace {

constexpr std::string_view kVarargsName = "...";
constexpr size_t kMaxAwaiters = 200;

std::string name_of(const Code& code) {
  if (!code.description.name.empty()) return inspection::original_name_of(code);
  return inspector_of(code).is_top_level(code) ? "(top level)" : "(anonymous)";
}

// A statement's first instruction may belong to a later line of it.
ShownFrame describe(const Code& code, uint32_t index, bool is_about_to_run, std::string_view tier) {
  const StatementStart* statement = is_about_to_run ? statement_at(code, index) : nullptr;
  SourcePlace place =
      inspection::original_or_same(statement != nullptr ? inspection::generated_place_of(code, *statement)
                                                        : inspection::generated_place_of(code, index));
  return {0, name_of(code), place.source, place.line, std::max(place.column, 1), tier};
}

ShownFrame describe(const Frame& frame, std::optional<uint32_t> index, bool is_about_to_run) {
  if (index) return describe(*frame.code(), *index, is_about_to_run, weft::name_of(frame.kind()));
  return {.id = 0, .name = std::string(frame.name()), .tier = weft::name_of(frame.kind())};
}

std::string path_to(const Child& child, bool is_variable, const std::string& holder) {
  bool is_name = inspection::is_plain_name(child.name);
  if (is_variable) return is_name ? child.name : "";
  if (holder.empty() || child.key.is_nil()) return "";
  return is_name ? holder + '.' + child.name : child.key.is_integer() ? holder + child.name : "";
}

Expected<Value> translate(Thread& thread, Value value, const Language& from, const Language& to) {
  if (&from == &to) return value;
  Catcher catcher(thread);
  Result<Value> adopted = to.protocol().adopt(thread, from.protocol().share(thread, value));
  if (adopted.threw()) return Refusal{inspection::describe_error(thread, catcher.recover(), to)};
  return adopted.value();
}

}  // namespace

ShownFrame show_frame(const Frame& frame) { return describe(frame, frame.instruction(), false); }

Stop::Stop(Thread& thread, StopCause cause, int& last_id) : thread(thread), cause(std::move(cause)), last_id_(last_id) {
  for (const Inspector::Awaiter& awaiter : awaiters_of(thread, kMaxAwaiters)) awaiters_.push_back({.awaiter = awaiter});
}

std::vector<ShownFrame> Stop::frames(Thread& subject, Page page, size_t& total) {
  std::vector<ShownFrame> shown;
  total = 0;
  for (StackWalker walker(subject); !walker.done(); walker.advance()) {
    const Frame& frame = walker.frame();
    // The built-in that raised an error is no place to show.
    bool is_hidden =
        frame.code() == nullptr && (frame.name().empty() || (total == 0 && cause.error && &subject == &thread));
    if (is_hidden || total++ < page.start || shown.size() == page.count) continue;
    bool is_on_top = total == 1 && &subject == &thread;
    shown.push_back(describe(frame, is_on_top && cause.call ? cause.call : frame.instruction(),
                             is_on_top && !cause.error && !cause.call));
    frames_[shown.back().id = ++last_id_] = {&subject, frame.address()};
  }
  for (const FrameHandle& handle : &subject == &thread ? std::span(awaiters_) : std::span<FrameHandle>()) {
    if (total++ < page.start || shown.size() == page.count) continue;
    shown.push_back(describe(*handle.awaiter.value().code, handle.awaiter.value().instruction, false, "awaiting"));
    shown.back().name.insert(0, "async ");
    frames_[shown.back().id = ++last_id_] = handle;
  }
  return shown;
}

Expected<FrameHandle> Stop::find_frame(std::optional<int> id) const {
  if (!id) {
    std::optional<Frame> top = top_script_frame(thread);
    return top ? FrameHandle{&thread, top->address()} : FrameHandle{};
  }
  auto found = frames_.find(*id);
  if (found == frames_.end() || (!found->second.awaiter && !found->second.find()))
    return Refusal{fmt::format("there is no frame {} at this stop", *id)};
  return found->second;
}

Expected<Stop::Reference> Stop::find_reference(int id) const {
  auto found = references_.find(id);
  if (found == references_.end()) return Refusal{fmt::format("there is no variable reference {} at this stop", id)};
  return found->second;
}

const Language& Stop::language_in(FrameHandle handle) const {
  if (std::optional<Frame> frame = handle.find()) return language_of(thread, *frame);
  if (handle.awaiter) return *handle.awaiter->code->description.language;
  for (const LanguageState* state = thread.first_language; state != nullptr; state = state->next.get()) {
    if (state->language.inspector().traits.has_event_loop) return state->language;
  }
  return thread.runtime->default_language();
}

int Stop::refer_to(Reference reference) {
  references_.emplace(++last_id_, std::move(reference));
  return last_id_;
}

ShownValue Stop::show(const Child& child, FrameHandle frame, size_t string_length, const std::string& path) {
  ChildCounts counts = inspection::count_children(thread, child.value);
  return {child.name,
          inspection::summarize(thread, child.value, *child.language, string_length),
          inspection::type_of(thread, child.value, *child.language),
          counts.indexed + counts.named > 0 ? refer_to({.frame = frame, .object = child.value, .path = path}) : 0,
          counts,
          path};
}

// A child's key is the variable's position among all of the frame's, or below zero a vararg's.
std::vector<Child> Stop::variables_in(Frame& frame, int depth) {
  std::vector<Child> children;
  if (frame.code() == nullptr) return children;
  const Language* language = frame.code()->description.language;
  const Inspector::Traits& traits = language->inspector().traits;
  for (int64_t position = 0; const Variable& variable : variables_of(*thread.runtime, frame)) {
    Value key = variable.is_constant ? Value::nil() : Value::integer(position);
    position++;
    if (variable.depth != depth || variable.is_hidden) continue;
    Value value = variable.read(frame);
    if (value.is_nil() && traits.nil_is_no_value) continue;
    for (Child& earlier : children) {
      if (earlier.name == variable.name) earlier.name += fmt::format(" (shadowed {})", &earlier - children.data() + 1);
    }
    children.push_back({variable.name, value, language, key});
  }
  for (int64_t i = 0; depth == 0 && traits.lists_varargs && i < frame.vararg_count(); i++)
    children.push_back(
        {fmt::format("{}[{}]", kVarargsName, i + 1), frame.read_vararg(i), language, Value::integer(-1 - i)});
  return children;
}

// A child's key is its position among the declarations. Those that are gone are left out.
std::vector<Child> Stop::variables_around(FrameHandle handle) {
  std::vector<Child> children;
  const Language& language = language_in(handle);
  Surroundings surroundings(thread, handle, Surroundings::Effort::SearchHeap);
  for (int64_t position = 0; const Declaration& declaration : declarations_around(*handle.find().value().code())) {
    Value key = declaration.is_constant ? Value::nil() : Value::integer(position);
    position++;
    Whereabouts place = surroundings.find(declaration);
    std::optional<Frame> frame = place.frame.find();
    if (!frame || declaration.name == language.inspector().traits.environment_name || declaration.name.starts_with('#'))
      continue;
    Value value = place.variable.read(*frame);
    if (!value.is_nil() || !language.inspector().traits.nil_is_no_value)
      children.push_back({declaration.name, value, &language, key});
  }
  return children;
}

std::vector<Child> Stop::children_in(const Reference& reference, Page page) {
  if (!reference.scope) return inspection::children_of(thread, reference.object, page);
  std::vector<Child> all;
  if (reference.scope == ShownScope::kError) {
    all.push_back({"error", cause.error.value_or(Value::nil()), cause.error_language});
  } else if (reference.scope == ShownScope::kReturned) {
    for (const auto& [reg, value] : cause.results)
      all.push_back({all.empty() ? "value" : fmt::format("value {}", all.size() + 1), value,
                     &language_in(reference.frame), Value::integer(std::ssize(all))});
  } else if (reference.scope == ShownScope::kEnclosing) {
    all = variables_around(reference.frame);
  } else if (reference.frame.awaiter) {
    for (const Variable& variable : variables_of(*reference.frame.awaiter)) {
      if (variable.depth == reference.depth && !variable.folded.is_nil())
        all.push_back({variable.name, variable.folded, &language_in(reference.frame)});
    }
  } else if (std::optional<Frame> frame = reference.frame.find()) {
    all = variables_in(*frame, reference.depth);
  }
  all.erase(all.begin(), all.begin() + static_cast<ptrdiff_t>(std::min(page.start, all.size())));
  all.erase(all.begin() + static_cast<ptrdiff_t>(std::min(page.count, all.size())), all.end());
  return all;
}

Expected<std::vector<ShownScope>> Stop::scopes(int frame_id) {
  FrameHandle handle = EXPECT(find_frame(frame_id));
  std::vector<ShownScope> scopes;
  auto add = [&](ShownScope::Kind kind, int depth = 0) {
    Reference reference{handle, kind, depth};
    size_t count = children_in(reference, {}).size();
    if (count > 0 || kind == ShownScope::kFunction) scopes.push_back({kind, refer_to(reference), {0, count}});
  };
  FrameHandle top = EXPECT(find_frame(std::nullopt));
  if (!handle.awaiter && handle.thread == top.thread && handle.address == top.address) {
    add(ShownScope::kReturned);
    if (cause.error) add(ShownScope::kError);
  }
  std::set<int> depths;
  if (std::optional<Frame> frame = handle.find()) {
    for (const Variable& variable : variables_of(*thread.runtime, *frame)) depths.insert(variable.depth);
  }
  for (int depth : depths | std::views::reverse) {
    if (depth > 0) add(ShownScope::kBlock, depth);
  }
  add(ShownScope::kFunction);
  add(ShownScope::kClosure, Variable::kClosure);
  // Listing these may take a search of the heap, so they are not counted.
  if (std::optional<Frame> frame = handle.find(); frame && frame->code() != nullptr && frame->code()->lineage.parent)
    scopes.push_back({ShownScope::kEnclosing, refer_to({handle, ShownScope::kEnclosing}), {}});
  Value globals = language_in(handle).inspector().globals(thread);
  scopes.push_back({ShownScope::kGlobals, refer_to({.frame = handle, .object = globals}),
                    inspection::count_children(thread, globals)});
  return scopes;
}

Expected<std::vector<ShownValue>> Stop::variables(int id, Filter filter, Page page) {
  Reference reference = EXPECT(find_reference(id));
  size_t indexed =
      filter == Filter::All || reference.scope ? 0 : inspection::count_children(thread, reference.object).indexed;
  if (filter == Filter::Named) page.start += indexed;
  if (filter == Filter::Indexed) page.count = std::min(page.count, indexed - std::min(page.start, indexed));
  page.count = std::min(page.count, kMaxChildren);
  std::vector<ShownValue> shown;
  bool has_variables =
      reference.scope && reference.scope != ShownScope::kReturned && reference.scope != ShownScope::kError;
  for (const Child& child : children_in(reference, page))
    shown.push_back(
        show(child, reference.frame, inspection::kListedLength, path_to(child, has_variables, reference.path)));
  return shown;
}

Expected<std::vector<Value>> Stop::run(FrameHandle frame, std::string_view text) {
  is_evaluating = true;
  auto results = Expression(thread, frame, language_in(frame), text, Inspector::Use::Value).run(thread, frame);
  is_evaluating = false;
  return results;
}

bool Stop::store(const Reference& reference, const Child& child, Value value) {
  if (child.key.is_nil()) return false;
  if (!reference.scope) return child.language->inspector().assign_child(thread, reference.object, child.key, value);
  std::optional<Frame> frame = reference.frame.find();
  if (!frame) return false;
  int64_t position = child.key.as_integer();
  if (reference.scope == ShownScope::kReturned) {
    auto& [reg, result] = cause.results[position];
    if (!cause.call || !inspector_of(*frame->code()).write_result(*frame, *cause.call, reg, value)) return false;
    result = value;
  } else if (reference.scope == ShownScope::kEnclosing) {
    thread.push(value);
    Declaration declaration = declarations_around(*frame->code())[position];
    Whereabouts place = Surroundings(thread, reference.frame, Surroundings::Effort::SearchHeap).find(declaration);
    if (frame = place.frame.find(); frame) place.variable.write(*thread.runtime, *frame, value);
  } else if (position < 0) {
    frame->write_vararg(-1 - position, value);
  } else {
    return variables_of(*thread.runtime, *frame)[position].write(*thread.runtime, *frame, value);
  }
  return true;
}

Expected<ShownValue> Stop::assign(int id, const std::string& name, std::string_view text) {
  Reference reference = EXPECT(find_reference(id));
  Value* end = thread.stack_end();
  std::vector<Value> results = EXPECT(run(reference.frame, text));
  if (results.empty()) return Refusal{fmt::format("'{}' has no value", text)};
  for (Page page{.count = kMaxChildren};; page.start += page.count) {
    std::vector<Child> children = children_in(reference, page);
    if (children.empty()) return Refusal{fmt::format("there is no '{}' here", name)};
    auto child = std::ranges::find(children, name, &Child::name);
    if (child == children.end()) continue;
    child->value = EXPECT(translate(thread, results[0], language_in(reference.frame), *child->language));
    if (!store(reference, *child, child->value)) return Refusal{fmt::format("'{}' cannot be assigned", name)};
    auto position = static_cast<size_t>(child - children.begin());
    // A call's further results follow the first.
    for (size_t i = 1; reference.scope == ShownScope::kReturned && i < results.size() && position + i < children.size();
         i++)
      store(reference, children[position + i], results[i]);
    thread.pop_to(end);
    // It may have been converted, or be gone.
    std::vector<Child> stored = children_in(reference, {page.start + position, 1});
    return show(!stored.empty() && stored[0].name == name ? stored[0] : *child, reference.frame,
                inspection::kListedLength);
  }
}

Expected<ShownValue> Stop::evaluate(std::optional<int> frame_id, std::string_view text) {
  FrameHandle frame = EXPECT(find_frame(frame_id));
  const Language& language = language_in(frame);
  std::vector<Value> results = EXPECT(run(frame, text));
  if (results.size() == 1) return show({"", results[0], &language}, frame, inspection::kEvaluatedLength);
  ShownValue shown;
  for (Value value : results)
    shown.text += (shown.text.empty() ? "" : ", ") + inspection::summarize(thread, value, language);
  return shown;
}

// The names that could end the text. A path such as `a.b.` is followed through plain fields.
Expected<std::vector<std::string>> Stop::complete(std::optional<int> frame_id, std::string_view text) {
  FrameHandle handle = EXPECT(find_frame(frame_id));
  std::vector<Child> variables;
  if (std::optional<Frame> frame = handle.find()) {
    for (const Variable& variable : variables_of(*thread.runtime, *frame))
      variables.insert(variables.begin(), {variable.name, variable.read(*frame), &language_in(handle)});
    if (frame->code() != nullptr) {
      Surroundings surroundings(thread, handle, Surroundings::Effort::Cheap);
      for (const Declaration& declaration : declarations_around(*frame->code())) {
        Whereabouts place = surroundings.find(declaration);
        std::optional<Frame> home = place.frame.find();
        variables.push_back({declaration.name, home ? place.variable.read(*home) : Value::nil(), &language_in(handle)});
      }
    }
  }
  return complete_name(thread, language_in(handle), text, std::move(variables));
}

Expected<bool> Stop::request_step(Step::Kind kind, Step::Manner manner, Thread& subject, std::optional<int> frame_id) {
  FrameHandle handle = frame_id ? EXPECT(find_frame(frame_id)) : FrameHandle{&subject};
  if (handle.awaiter) return Refusal{"that call is suspended; set a breakpoint after its 'await'"};
  std::optional<Frame> frame = handle.find();
  step.emplace(kind, std::move(manner), *handle.thread,
               frame && frame->code() != nullptr ? frame : top_script_frame(*handle.thread));
  // The error is already on its way.
  if (cause.error) step->on_throw(thread);
  return true;
}

Expected<bool> Stop::request_restart(int frame_id) {
  Expected<Restart> plan = plan_restart(thread, EXPECT(find_frame(frame_id)), *catcher);
  if (const auto& refusal = plan.refusal()) return Refusal{"that frame cannot be restarted: " + refusal->reason};
  restart = plan.value();
  return restart->has_original_arguments;
}

void Stop::visit_roots(gc::RootVisitor& visitor) const {
  visit_root(visitor, cause.error.value_or(Value::nil()));
  for (const auto& [reg, value] : cause.results) visit_root(visitor, value);
  for (const auto& [id, frame] : frames_) visitor.root(frame.thread);
  for (const FrameHandle& handle : awaiters_) {
    visitor.root(handle.awaiter.value().function->owner());
    for (Value value : handle.awaiter.value().registers) visit_root(visitor, value);
  }
  for (const auto& [id, reference] : references_) visit_root(visitor, reference.object);
}

}  // namespace weft::debugger
