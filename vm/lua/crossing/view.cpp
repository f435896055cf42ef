// The objects of other languages as Lua sees them: through one metatable. Their elements count from 1.
#include <fmt/core.h>

#include <algorithm>

#include "vm/lua/crossing/crossing.h"
#include "vm/lua/library/support.h"
#include "vm/lua/names.h"

namespace weft::lua {
namespace {

constexpr auto kCounting = Key::Counting::FromOne;

// A script can get at these metamethods and call them with a Lua value. Then the language that owns instances answers.
const Protocol& owner_of(Thread& thread, Value self) {
  const Protocol& owner = Protocol::of(thread, self);
  return &owner != &kAnswers ? owner : thread.runtime->language_of(Value(Tag::Instance, 0)).protocol();
}

Returned index(Thread& thread, Arguments arguments) {
  return owner_of(thread, arguments[0]).read(as_asker(thread), arguments[0], {arguments[1], kCounting});
}

Returned new_index(Thread& thread, Arguments arguments) {
  TRY(owner_of(thread, arguments[0]).write(as_asker(thread), arguments[0], {arguments[1], kCounting}, arguments[2]));
  return Value::nil();
}

Returned length_of(Thread& thread, Arguments arguments) {
  return owner_of(thread, arguments[0]).length(as_asker(thread), arguments[0]);
}

Returned to_text(Thread& thread, Arguments arguments) {
  return owner_of(thread, arguments[0]).to_text(as_asker(thread), arguments[0]);
}

// An error object joins a string as its message does, since Lua code takes an error for a string.
Returned join(Thread& thread, Arguments arguments) {
  std::string joined;
  for (size_t side = 0; side < 2; side++) {
    Value operand = arguments[side];
    if (std::optional<std::string> message = Protocol::of(thread, operand).error_message(thread, operand))
      joined += *message;
    else if (operand.is_string() || operand.is_number())
      joined += TRY(check_text(thread, arguments, side));
    else
      return raise_error(thread, fmt::format("attempt to concatenate a {} value", describe_type(thread, operand)));
  }
  return make_string(thread, joined);
}

template <Operator kOperation>
Returned operate(Thread& thread, Arguments arguments) {
  Value foreign = &Protocol::of(thread, arguments[0]) != &kAnswers ? arguments[0] : arguments[1];
  const Protocol& owner = owner_of(thread, foreign);
  std::optional<Value> result = TRY(owner.operate(as_asker(thread), kOperation, arguments[0], arguments[1]));
  if (result) return *result;
  return raise_error(thread, fmt::format("attempt to apply '{}' to a {} value, where an operand stands for no number",
                                         symbol_of(kOperation), owner.title()));
}

Returned to_json(Thread& thread, Arguments arguments) {
  return owner_of(thread, arguments[0]).to_json(as_asker(thread), arguments[0]);
}

// For a tail call, and for a call from a built-in such as pcall. An ordinary call instruction needs no metamethod.
Returned call_function(Thread& thread, Arguments arguments) {
  const Protocol& owner = owner_of(thread, arguments[0]);
  if (!arguments[0].is_callable_instance())
    return raise_error(thread, fmt::format("attempt to call a {} value that is not a function", owner.title()));
  bool is_method = name_of_frame(StackWalker(thread)).kind == "method";
  Value* call_base = thread.stack_end();
  TRY(thread.check_stack(call_base + arguments.size()));
  *call_base = arguments[0];
  std::ranges::copy(arguments.from(1), call_base + kHeaderSlots);
  return owner.call(as_asker(thread), call_base, static_cast<uint32_t>(arguments.size() - 1), is_method);
}

Returned entry_at(Thread& thread, Arguments arguments, Value self, Traversal& traversal) {
  KeyAndValue entry = TRY(owner_of(thread, self).next_entry(as_asker(thread), self, traversal, kCounting));
  return entry.key.is_nil() ? Value::nil() : arguments.results(entry.key, entry.value);
}

enum PairsUpvalue : uint8_t { kObject, kKeys, kPosition };

Returned step_pairs(Thread& thread, Arguments arguments) {
  Box& position = upvalue(arguments, kPosition);
  Traversal traversal{upvalue(arguments, kKeys).get(), position.get().payload()};
  Returned entry = entry_at(thread, arguments, upvalue(arguments, kObject).get(), traversal);
  position.set(*thread.runtime, {Tag::Integer, traversal.position});
  return entry;
}

constexpr Builtin kStepPairs("", step_pairs);

Returned pairs(Thread& thread, Arguments arguments) {
  Traversal start = TRY(owner_of(thread, arguments[0]).traverse(as_asker(thread), arguments[0], {}, {}));
  return Value(new_builtin(thread, kStepPairs, {arguments[0], start.keys, Value(Tag::Integer, start.position)}));
}

struct ForeignMetamethod {
  std::string_view key;
  Builtin builtin;
};

// They have no names, so traces leave them out.
constexpr ForeignMetamethod kMetamethods[] = {{"__index", {"", index}},
                                              {"__newindex", {"", new_index}},
                                              {"__len", {"", length_of}},
                                              {"__tostring", {"", to_text}},
                                              {"__pairs", {"", pairs}},
                                              {"__concat", {"", join}},
                                              {"__add", {"", operate<Operator::Add>}},
                                              {"__sub", {"", operate<Operator::Subtract>}},
                                              {"__mul", {"", operate<Operator::Multiply>}},
                                              {"__div", {"", operate<Operator::Divide>}},
                                              {"__mod", {"", operate<Operator::Remainder>}},
                                              {"__pow", {"", operate<Operator::Power>}},
                                              {"__unm", {"", operate<Operator::Negate>}},
                                              {"__lt", {"", operate<Operator::Less>}},
                                              {"__le", {"", operate<Operator::LessEqual>}},
                                              {"__tojson", {"", to_json}},  // dkjson and others ask for it.

                                              {"__call", {"", call_function, Builtin::kTransparent}}};

// The two built-ins of a loop share these. The owner is nil once the loop has ended, and during a step.
enum LoopUpvalue : uint8_t { kOwner, kIterator, kStep, kLoopUpvalueCount };

const Protocol& owner_of_loop(Value owner) { return *static_cast<const Protocol*>(owner.as_pointer()); }
Iteration iteration_of(Arguments arguments) {
  return {upvalue(arguments, kIterator).get(), upvalue(arguments, kStep).get()};
}

Returned step_loop(Thread& thread, Arguments arguments) {
  Box& state = upvalue(arguments, kOwner);
  Value owner = state.get();
  if (owner.is_nil()) return owner;
  state.set(*thread.runtime, Value::nil());
  Value value = TRY(owner_of_loop(owner).step_iteration(as_asker(thread), iteration_of(arguments)));
  if (!value.is_nil()) state.set(*thread.runtime, owner);
  return value;
}

Returned close_loop(Thread& thread, Arguments arguments) {
  if (Value owner = upvalue(arguments, kOwner).get(); !owner.is_nil())
    TRY(owner_of_loop(owner).end_iteration(as_asker(thread), iteration_of(arguments)));
  return Value::nil();
}

constexpr Builtin kStepLoop("", step_loop), kCloseLoop("", close_loop);

}  // namespace

Object* create_metatable_for_foreign_values(Thread& thread) {
  Object* metatable = new_table(thread);
  for (const ForeignMetamethod& metamethod : kMetamethods)
    set_field(thread, *metatable, metamethod.key, new_builtin(thread, metamethod.builtin));
  return metatable;
}

Returned next_of_foreign_object(Thread& thread, Arguments arguments) {
  Value self = arguments[0];
  State::RecentTraversal& recent = State::of(thread).recent_traversal;
  Traversal hint = recent.object == self.payload() ? Traversal{recent.keys, recent.position} : Traversal{};
  Traversal traversal = TRY(owner_of(thread, self).traverse(as_asker(thread), self, {arguments[1], kCounting}, hint));
  Returned entry = entry_at(thread, arguments, self, traversal);
  recent = {self.payload(), traversal.keys, traversal.position};
  return entry;
}

Returned iterate_foreign_value(Thread& thread, Arguments arguments, const Protocol& owner) {
  Iteration iteration = TRY(owner.begin_iteration(as_asker(thread), arguments[0]));
  Function* step = new_builtin(thread, kStepLoop, {Value::pointer(&owner), iteration.iterator, iteration.step});
  Function* close = Function::create(*thread.runtime, &kCloseLoop, kLoopUpvalueCount);
  std::copy_n(step->captures(), kLoopUpvalueCount, close->captures());
  Object* closer = new_table(thread);
  set_field(thread, *closer, "__close", close);
  closer->set_metatable(*thread.runtime, closer);
  return arguments.results(step, Value::nil(), Value::nil(), closer);
}

}  // namespace weft::lua
