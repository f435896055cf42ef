#include "vm/js/instructions/comparison.h"

#include "vm/js/runtime/operations.h"
#include "vm/js/runtime/peek.h"

namespace weft::ops {
namespace {

void record(Profile& profile, Value left, Value right) {
  profile.record(left, right);
  if (left.tag() == right.tag() && (left.is_string() || left.is_bigint())) {
    profile.events |= Profile::kUnusual;
  } else if (!left.is_number() || !right.is_number()) {
    profile.events |= Profile::kOverride;
  }
}

}  // namespace

Result<bool> js_equal_slowly(Operands& operands, Value left, Value right, bool is_strict) {
  record(operands.feedback<Profile>(), left, right);
  if (is_strict) return js::is_strictly_equal(operands.thread, left, right);
  return js::is_loosely_equal(operands.thread, left, right);
}

Result<std::optional<int>> js_compare_slowly(Operands& operands, Value left, Value right) {
  record(operands.feedback<Profile>(), left, right);
  return js::compare(operands.thread, left, right);
}

Outcome JsInstanceOf::slow(Operands& operands) {
  auto& profile = operands.feedback<Profile>();
  profile.record(operands.b(), operands.c());
  if (Value answer = js::peek_instance_of(operands.thread, operands.b(), operands.c()); !answer.is_nil())
    return finish_with(operands.a(), answer);
  // The first time, a function has yet to make its `prototype`.
  if (std::exchange(profile.second_common, true)) profile.events |= Profile::kOverride;
  return finish_with(operands.a(), Value::boolean(TRY(js::instance_of(operands.thread, operands.b(), operands.c()))));
}

}  // namespace weft::ops
