#include "vm/js/instructions/comparison.h"

#include "vm/js/crossing/crossing.h"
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
  if (js::is_foreign(left) && left.tag() == right.tag())
    return js::to_boolean(TRY(js::operate_on_foreign(operands.thread, Operator::Equal, left, right)));
  return js::is_loosely_equal(operands.thread, left, right);
}

Result<bool> js_compare_slowly(Operands& operands, JsRelation relation, Value left, Value right) {
  record(operands.feedback<Profile>(), left, right);
  bool is_strict = relation == JsRelation::Less || relation == JsRelation::Greater;
  bool is_reversed = relation == JsRelation::Greater || relation == JsRelation::GreaterEqual;
  if (js::is_foreign(left) || js::is_foreign(right)) {
    if (is_reversed) std::swap(left, right);
    return js::to_boolean(
        TRY(js::operate_on_foreign(operands.thread, is_strict ? Operator::Less : Operator::LessEqual, left, right)));
  }
  std::optional<int> order = TRY(js::compare(operands.thread, left, right));
  return order && (*order == 0 ? !is_strict : (*order > 0) == is_reversed);
}

Outcome JsInstanceOf::slow(Operands& operands) {
  auto& profile = operands.feedback<Profile>();
  profile.record(operands.b(), operands.c());
  if (Value answer = js::peek_instance_of(operands.thread, operands.b(), operands.c()); !answer.is_nil())
    return finish_with(operands.a(), answer);
  // The first miss is not recorded, since a function makes its `prototype` lazily.
  if (std::exchange(profile.second_common, true)) profile.events |= Profile::kOverride;
  return finish_with(operands.a(), Value::boolean(TRY(js::instance_of(operands.thread, operands.b(), operands.c()))));
}

}  // namespace weft::ops
