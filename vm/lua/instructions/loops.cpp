#include "vm/lua/instructions/loops.h"

#include <cmath>
#include <limits>

#include "vm/lua/errors.h"
#include "vm/lua/numbers.h"
#include "vm/lua/semantics.h"

namespace weft::ops {
namespace {

Result<Value> loop_number(Thread& thread, Value value, std::string_view role) {
  if (std::optional<Value> number = lua::to_number(value)) return *number;
  return lua::raise_here(thread, "bad 'for' " + std::string(role) + " (number expected, got " +
                                     std::string(lua::describe_type(thread, value)) + ")");
}

// The furthest integer that the loop may reach; nothing if it runs no turn whatever its start.
std::optional<int64_t> integer_limit(Value limit, int64_t step) {
  if (limit.is_integer()) return limit.as_integer();
  int64_t rounded = 0;
  if (float_to_integer(step > 0 ? std::floor(limit.as_float()) : std::ceil(limit.as_float()), rounded)) return rounded;
  if (step > 0 && limit.as_float() > 0) return std::numeric_limits<int64_t>::max();
  if (step < 0 && !(limit.as_float() > 0)) return std::numeric_limits<int64_t>::min();
  return std::nullopt;
}

Outcome prepare_integers(Thread& thread, NumericLoop& loop) {
  int64_t start = loop.index.as_integer();
  int64_t step = loop.step.as_integer();
  if (step == 0) return lua::raise_here(thread, "'for' step is zero");
  std::optional<int64_t> limit = integer_limit(TRY(loop_number(thread, loop.limit, "limit")), step);
  if (!limit || (step > 0 ? start > *limit : start < *limit)) return Outcome::kJump;
  auto first = static_cast<uint64_t>(start);
  auto bound = static_cast<uint64_t>(*limit);
  uint64_t turns = step > 0 ? (bound - first) / loop.step.payload() : (first - bound) / (0 - loop.step.payload());
  loop.limit = {Tag::Integer, first + turns * loop.step.payload()};
  loop.variable = loop.index;
  return Outcome::kNext;
}

Outcome prepare_floats(Thread& thread, NumericLoop& loop) {
  double limit = TRY(loop_number(thread, loop.limit, "limit")).to_float();
  double step = TRY(loop_number(thread, loop.step, "step")).to_float();
  double start = TRY(loop_number(thread, loop.index, "initial value")).to_float();
  if (step == 0) return lua::raise_here(thread, "'for' step is zero");
  loop = {Value::floating(start), Value::floating(limit), Value::floating(step), Value::floating(start)};
  return Outcome::jump_if(step > 0 ? limit < start : start < limit);
}

std::string variable_name(const Operands& operands) {
  const CodeDescription& description = operands.code.description;
  uint32_t index = operands.code.index_of(operands.instruction);
  // The variable may come into scope only after this instruction.
  for (const LocalVariable& variable : description.locals) {
    if (variable.reg == operands.number_a() && variable.end > index && !description.hides_debug_info)
      return variable.name;
  }
  return "?";
}

}  // namespace

Outcome LuaForPrepare::slow(Operands& operands) {
  auto& loop = reinterpret_cast<NumericLoop&>(operands.a());
  auto& profile = operands.feedback<Profile>();
  profile.record(loop.index, loop.limit);
  profile.record(loop.step, loop.limit);
  if (loop.step.is_number() && loop.step.to_float() == 0) profile.events |= Profile::kOverride;
  bool is_integral = loop.index.is_integer() && loop.step.is_integer();
  return is_integral ? prepare_integers(operands.thread, loop) : prepare_floats(operands.thread, loop);
}

Outcome LuaMarkToClose::slow(Operands& operands) {
  Thread& thread = operands.thread;
  Value value = operands.a();
  if (value.is_nil_or_false()) return Outcome::kNext;
  operands.feedback<Profile>().events |= Profile::kUnusual;
  if (lua::metamethod(thread, value, lua::Metamethod::Close).is_nil()) {
    return lua::raise_here(thread, "variable '" + variable_name(operands) + "' got a non-closable value");
  }
  thread.resources.push_back({&operands.a(), value, &lua::kLanguage});
  return Outcome::kNext;
}

Outcome LuaClose::slow(Operands& operands) {
  Thread& thread = operands.thread;
  operands.feedback<Profile>().events |= Profile::kUnusual;
  if (thread.resources.empty() || thread.resources.back().variable != &operands.a()) return Outcome::kNext;
  Value resource = thread.resources.back().value;
  thread.resources.pop_back();
  return lua::kLanguage.close(thread, resource, Value::nil());
}

}  // namespace weft::ops
