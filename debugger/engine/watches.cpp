#include "debugger/engine/watches.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/object/access_plan.h"
#include "vm/object/watch.h"
#include "vm/stack/inspection/summaries.h"
#include "vm/stack/runtime.h"

namespace weft::debugger {
namespace {

// A tier may hold the same number as an integer or as a float.
bool is_same(Value left, Value right) {
  return left.is_identical(right) ||
         (left.is_number() && right.is_number() && left.tag() != right.tag() && left.to_float() == right.to_float());
}

bool is_field(const WatchTarget& target) { return target.key.is_string() && target.key.as_string()->is_interned(); }

bool may_change(const Code& code, const WatchTarget& target) {
  if (is_field(target)) {
    return std::ranges::any_of(std::span(code.constants(), code.constant_count),
                               [&](Value constant) { return constant.is_identical(target.key); });
  }
  if (target.code == nullptr) return true;
  if (target.box == nullptr) return &code == target.code;
  // Another module may know the variable by another name, but cannot assign to it.
  const CodeDescription& description = code.description;
  return description.source == target.code->description.source &&
         (std::ranges::count(description.captures, target.variable.name, &Capture::name) != 0 ||
          std::ranges::count(description.locals, target.variable.name, &LocalVariable::name) != 0);
}

bool is_in_scope(const WatchTarget& target, Frame& frame) {
  uint32_t index = frame.instruction().value_or(0);
  return std::ranges::any_of(target.code->description.locals, [&](const LocalVariable& local) {
    return local.name == target.variable.name && local.reg == target.variable.home.value().index &&
           local.begin <= index && index < local.end;
  });
}

}  // namespace

struct Watches::Alarm final : Dependent {
  explicit Alarm(Runtime& runtime) : runtime(runtime) {}
  void invalidate() override {
    has_rung = true;
    runtime.call_tools();
  }

  Runtime& runtime;
  bool has_rung = false;
};

Value WatchTarget::read() const {
  if (box != nullptr) return box->get();
  if (code == nullptr) return object.as_any_object()->get(key);
  std::optional<Frame> found = frame.find();
  return found ? variable.read(*found) : Value::nil();
}

void WatchTarget::visit_roots(gc::RootVisitor& visitor) const {
  visit_root(visitor, object);
  visit_root(visitor, key);
  visitor.root(box);
  visitor.root(frame.thread);
  if (code != nullptr) visitor.root(code->owner);
}

void Watches::set_alarm(Entry& entry) {
  Object& object = *entry.target.object.as_any_object();
  String* name = entry.target.key.as_string();
  entry.alarm->has_rung = false;
  object.refresh_shape(entry.alarm->runtime);
  watch_object(entry.alarm->runtime, object);
  object.shape->watch->insist_on(name, true);
  object.shape->watch->depend_on(name, entry.alarm);
}

void Watches::add(Runtime& runtime, int id, WatchTarget target) {
  Value seen = target.read();
  Entry& entry = all_.emplace_back(id, std::move(target), seen);
  if (!is_field(entry.target)) return;
  if (runtime.jit) runtime.jit->drop_optimized_code();  // It may have checked the object's shape already.
  entry.alarm = std::make_shared<Alarm>(runtime);
  set_alarm(entry);
}

void Watches::clear() {
  for (const Entry& entry : std::exchange(all_, {})) {
    if (Watch* watch = entry.alarm ? entry.target.object.as_any_object()->shape->watch : nullptr)
      watch->insist_on(entry.target.key.as_string(), false);
  }
}

bool Watches::concerns(const Code& code) const {
  return std::ranges::any_of(all_, [&](const Entry& entry) { return may_change(code, entry.target); });
}

void Watches::add_traps(const Code& code, Traps& traps) const {
  if (code.description.statements.empty() || !concerns(code)) return;
  traps.are_for_a_step = true;
  for (const StatementStart& statement : code.description.statements) traps.is_set[statement.instruction] = true;
  for (uint32_t i = 1; i < code.instruction_count; i++)
    if (info(code.at(i).opcode).leaves_frame) traps.is_set[i] = true;
}

bool Watches::has_news() const {
  return std::ranges::any_of(all_, [](const Entry& entry) { return entry.alarm && entry.alarm->has_rung; });
}

Watches::Verdict Watches::check(Thread& thread, Frame& frame) {
  Verdict verdict;
  std::erase_if(all_, [&](Entry& entry) {
    const WatchTarget& target = entry.target;
    bool is_in_register = target.code != nullptr && target.box == nullptr;
    if (is_in_register && (frame.code() != target.code || frame.address() != target.frame.address)) return false;
    if (entry.alarm && entry.alarm->has_rung) set_alarm(entry);
    bool has_ended = is_in_register && !is_in_scope(target, frame);
    if (Value value = has_ended ? entry.seen : target.read(); !is_same(value, entry.seen)) {
      verdict.changed.push_back(entry.id);
      verdict.text += fmt::format("{}{} has changed from {} to {}", verdict.text.empty() ? "" : "; ", target.text,
                                  inspection::summarize(thread, entry.seen, *target.language),
                                  inspection::summarize(thread, value, *target.language));
      entry.seen = value;
    }
    has_ended |= is_in_register && info(frame.code()->at(frame.instruction().value_or(0)).opcode).leaves_frame;
    if (has_ended) verdict.log += fmt::format("The watch on {} has ended with its scope.\n", target.text);
    return has_ended;
  });
  return verdict;
}

void Watches::visit_roots(gc::RootVisitor& visitor) const {
  for (const Entry& entry : all_) {
    entry.target.visit_roots(visitor);
    visit_root(visitor, entry.seen);
  }
}

}  // namespace weft::debugger
