// Calls of built-ins that become calls of other functions: `call`, `apply`, bound functions, and the array methods that
// have a twin. As with intrinsics, every check is a guess.
#include "jit/js/builder.h"
#include "vm/js/builtins/array_twins.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/runtime/pristine.h"

namespace weft::jit {
namespace {

namespace id = js::intrinsic_id;
using Forwarding = std::optional<ForwardedCall>;

Forwarding forward_apply(Builder& builder, const std::vector<Node*>& values, int64_t slot) {
  Node* callee = check_function(builder, values[0]);
  Node* receiver = values.size() > 1 ? values[1] : builder.assembler.undefined();
  if (values.size() < 3 || values[2]->is(type::kNullish)) return {{callee, {{receiver}}}};
  return {{callee, spread_arguments(builder, receiver, values[2], slot)}};
}

Forwarding forward_bound(Builder& builder, const Builtin& body, Node* bound, const std::vector<Node*>& values) {
  Compilation& assembler = builder.assembler;
  if (values[0]->is(type::kNewTarget)) return std::nullopt;
  if (values[0]->may_be(type::kNewTarget)) builder.check_type(values[0], type::kAny & ~type::kNewTarget);
  js::Function* known = bound->is_constant() ? js::BoundFunction::from(bound->constant()) : nullptr;
  auto state = [&](js::BoundFunction::State which) {
    if (known != nullptr) return assembler.constant(known->state(which));
    return builder.load_box(assembler.load(bound, field::kCapture, body_offset(bound) + which * int64_t{sizeof(Box*)}));
  };
  Values arguments{{state(js::BoundFunction::kReceiver)}};
  if (js::Array* leading = known ? js::as<js::Array>(known->state(js::BoundFunction::kArguments)) : nullptr) {
    if (leading->length >= Thread::kSpareSlots / 4) return std::nullopt;
    for (Slot value : leading->slots()) arguments.fixed.push_back(assembler.constant(value.get()));
  } else {
    int64_t count = static_cast<const js::Native*>(&body) - js::BoundFunction::kBodies;
    if (count == js::BoundFunction::kManyArguments) return std::nullopt;
    for (int64_t index = 0; index < count; index++) {
      Node* elements =
          assembler.load(assembler.cast(state(js::BoundFunction::kArguments), type::kInstance), field::kElements);
      arguments.fixed.push_back(builder.check_type(
          assembler.load_slot(place_of_element(elements, assembler.integer(index))), type::kPresent));
    }
  }
  arguments.fixed.insert(arguments.fixed.end(), values.begin() + 1, values.end());
  return {{check_function(builder, state(js::BoundFunction::kTarget)), arguments}};
}

// Only where the callback is known, and so can be inlined too.
Forwarding forward_to_twin(Builder& builder, const Builtin& builtin, Node* callee, const std::vector<Node*>& values) {
  Compilation& assembler = builder.assembler;
  if (values.size() < 2 || !callee->is_constant() || !callee->is(type::kInstance)) return std::nullopt;
  Node* callback = unchecked(values[1]);
  bool is_known =
      callback->is_constant() ? js::as<js::Function>(callback->constant()) != nullptr : callback->op == Op::NewClosure;
  if (!is_known || !callback->is(type::kInstance)) return std::nullopt;
  js::Function* twin = js::twin_of(thread_of(builder), *js::as<js::Function>(callee->constant()));
  if (twin == nullptr || !js::is_pristine(thread_of(builder), js::Pristine::ArraySpecies, assembler.request.dependent))
    return std::nullopt;
  builder.guess_from_here();
  Node* array = builder.check_type(values[0], type::kInstance);
  builder.check_shapes(array, {realm_of(builder).array_shape});
  Node* missing = builtin.intrinsic == &id::kArrayReduce ? assembler.nil() : assembler.undefined();
  return {{assembler.constant(twin), {{array, callback, values.size() > 2 ? values[2] : missing}}}};
}

}  // namespace

std::optional<ForwardedCall> JsFrontEnd::forward_call(Builder& builder, const Builtin& builtin, Node* callee,
                                                      const Values& arguments, int64_t slot) const {
  // Nothing is forwarded while calls are traced, since the profile must count the call of the built-in too.
  if (builtin.intrinsic == nullptr || arguments.open_count != nullptr || builder.assembler.runtime.traces_calls)
    return std::nullopt;
  const std::vector<Node*>& values = arguments.fixed;
  // After one failure, `apply` is tried without a guess at the length.
  if (builtin.intrinsic == &id::kFunctionApply && builder.failed_guess_count() < 2) {
    builder.guess_from_here();
    return forward_apply(builder, values, slot);
  }
  if (!builder.may_guess()) return std::nullopt;
  if (builtin.intrinsic == &id::kBoundFunction) {
    builder.guess_from_here();
    return forward_bound(builder, builtin, callee, values);
  }
  if (builtin.intrinsic != &id::kFunctionCall) return forward_to_twin(builder, builtin, callee, values);
  if (values.size() < 2) return std::nullopt;
  builder.guess_from_here();
  return {{check_function(builder, values[0]), {{values.begin() + 1, values.end()}}}};
}

}  // namespace weft::jit
