#include "vm/js/builtins/regexp.h"
#include "vm/js/regexp/program.h"

namespace weft::js {
namespace {

constexpr int64_t kWorkBetweenReports = 10'000;

regexp::Host host_for(Thread& thread) {
  regexp::Host host{&thread, [](void* context) { return poll(*static_cast<Thread*>(context)).threw(); }};
  host.room = [](void* context) { return heap_of(*static_cast<Thread*>(context)).room(); };
  if (!thread.runtime->jit) return host;
  host.on_work = [](void* context, const std::shared_ptr<regexp::Program>& program, bool is_wide) {
    Thread& thread = *static_cast<Thread*>(context);
    regexp::Program::Native& native = program->native[is_wide];
    if (native.program == nullptr) {
      native.program = program.get();
      native.language = &kLanguage;
      native.name = "regular expression";
      native.size = program->code.size();
    }
    thread.runtime->jit->on_hot_routine({program, &native});
  };
  host.work_between_reports = thread.runtime->options.stress_jit ? 1 : kWorkBetweenReports;
  return host;
}

}  // namespace

RegExpMatcher::RegExpMatcher(Thread& thread, CompiledRegExp* compiled, String* subject)
    : thread_(thread), compiled_(compiled), subject_(subject), registers_(few_registers_) {
  size_t count = compiled_->register_count;
  if (count <= std::size(few_registers_)) return;
  many_registers_ = std::make_unique<int32_t[]>(count);
  registers_ = many_registers_.get();
}

Result<bool> RegExpMatcher::find(size_t from, bool sticky) {
  if (from > subject_->length) return false;
  regexp::Host host = host_for(thread_);
  auto match = [&](auto units) { return compiled_->pattern->match(units, from, sticky, registers_, host); };
  switch (units_of(thread_, subject_).visit(match)) {
    case regexp::Outcome::Failed: return false;
    case regexp::Outcome::Matched: remember_match(); return true;
    case regexp::Outcome::Interrupted: return Thrown{};
    case regexp::Outcome::OutOfStack:
      return throw_range_error(thread_, "Regular expression needs too much backtracking");
  }
}

void RegExpMatcher::remember_match() const {
  LastMatch& last = LastMatch::of(thread_);
  last.compiled = compiled_;
  last.subject = last.input = subject_;
  last.begin = begin();
}

Result<bool> RegExpMatcher::find_after_match() {
  regexp::Flags flags = compiled_->flags;
  return find(begin() < end() ? end() : advance_index(units_of(thread_, subject_), end(), flags.by_code_point()),
              flags.sticky);
}

Result<bool> RegExpMatcher::execute(RegExp& regexp, uint64_t last_index) {
  regexp::Flags flags = compiled_->flags;
  if (!flags.global && !flags.sticky) return find(0, false);
  bool found = TRY(find(last_index, flags.sticky));
  TRY(regexp.set_last_index(thread_, found ? end() : 0));
  return found;
}

Value RegExpMatcher::capture(size_t group) const {
  return is_set(group) ? substring(thread_, subject_, begin(group), end(group)) : Value::undefined();
}

Value RegExpMatcher::named_groups(std::span<const Slot> by_number) const {
  std::span<const regexp::GroupName> group_names = compiled_->pattern->names();
  if (group_names.empty()) return Value::undefined();
  Object* object = Object::create(thread_, nullptr);
  for (const auto& [name, groups] : group_names) {
    Value value = Value::undefined();
    for (uint32_t group : groups) {
      if (is_set(group)) value = by_number.empty() ? capture(group) : by_number[group].get();
    }
    object->add_own(thread_, PropertyKey::from_string(thread_, make_string(thread_, std::u16string_view(name))), value);
  }
  return object;
}

Array* RegExpMatcher::indices() const {
  Array* pairs = Array::create(thread_, group_count());
  for (size_t group = 0; group < group_count(); ++group) {
    pairs->append(thread_, is_set(group) ? create_pair(thread_, index_value(begin(group)), index_value(end(group)))
                                         : Value::undefined());
  }
  pairs->add_own(thread_, names(thread_).groups, named_groups(pairs->slots()));
  return pairs;
}

Array* RegExpMatcher::result() const {
  Array* array = Array::create(thread_, group_count());
  for (size_t group = 0; group < group_count(); ++group) array->append(thread_, capture(group));
  add_match_properties(thread_, *array, index_value(begin()), subject_, named_groups(array->slots()));
  if (compiled_->flags.has_indices) array->add_own(thread_, names(thread_).indices, indices());
  return array;
}

}  // namespace weft::js
