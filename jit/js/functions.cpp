// Closures, calls and construction. Once a constructor is inlined its receiver's tag is known, and all that is left of
// `new` is one allocation.
#include "jit/js/builder.h"
#include "vm/js/builtins/intrinsic_ids.h"
#include "vm/js/execution/arguments.h"
#include "vm/js/execution/function_info.h"
#include "vm/js/instructions/objects.h"
#include "vm/object/access_plan.h"

namespace weft::jit {
namespace {

using enum Helper::Parameter;

Node* check_function(Builder& builder, Node* value) {
  Node* object = builder.check_type(value, type::kJsObject);
  auto is_function = [](const Node* input) {
    return input->is_constant() && js::as<js::Function>(input->constant()) != nullptr;
  };
  if (object->op != Op::Phi || !std::ranges::all_of(object->inputs, is_function)) {
    builder.guard(builder.as.has_kind(object, CellKind::CallableInstance));
  }
  return object;
}

void build_new_closure(Builder& builder) {
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  Code& child = *builder.code().description.children[in.x];
  if (child.closures_made == 0) return builder.exit(ExitReason::kUnreached);
  js::FunctionKind kind = js::info_of(child).kind;
  bool is_plain = kind == js::FunctionKind::Method || kind == js::FunctionKind::Normal;
  if (child.is_lazy || child.closures_made < 2 || !is_plain ||
      js::Function::bytes_for(child.description.captures.size()) > gc::Heap::kMaxInlineBytes) {
    return builder.build_generic();
  }
  js::Realm& realm = realm_of(builder);
  std::vector<Node*> inputs = builder.boxes_for(child);
  inputs.push_back(as.shape(realm.function_shapes[0]));
  inputs.push_back(as.constant(realm[js::Intrinsic::FunctionPrototype]));
  builder.set(in.a, as.emit(Op::NewClosure, type::kJsObject, std::move(inputs), static_cast<int64_t>(kind), &child));
}

Node* load_vararg(Builder& builder, size_t index) {
  Compilation& as = builder.as;
  if (const std::vector<Node*>* known = builder.known_varargs())
    return index < known->size() ? (*known)[index] : as.undefined();
  Node* count = as.load(as.address(builder.slot_of(0)), field::kVarargCount);
  auto slot = static_cast<int64_t>(builder.code().description.parameter_count + index);
  return builder.if_else(
      as.test(Op::IntLess, as.integer(static_cast<int64_t>(index)), count),
      [&] { return as.emit(Op::LoadRegister, type::kAny, {as.emit(Op::ArgumentAddress, type::kPointer, {}, slot)}); },
      [&] { return as.undefined(); });
}

void build_collect_varargs(Builder& builder) {
  const Instruction& in = builder.instruction();
  const std::vector<Node*>* known = builder.known_varargs();
  if (known != nullptr && static_cast<js::VarargsAs>(in.b) == js::VarargsAs::Array) {
    std::vector rest(known->begin() + std::min<ptrdiff_t>(in.x, std::ssize(*known)), known->end());
    if (Node* array = new_array(builder, rest)) return builder.set(in.a, array);
  }
  builder.store_varargs();
  builder.build_generic();
}

void build_coerce_this(Builder& builder) {
  Compilation& as = builder.as;
  uint32_t a = builder.instruction().a;
  Type others = builder.feedback<Profile>().left;
  if (builder.get(a)->is(type::kJsObject)) return;
  if (!is_subset(others, type::kNullish) || !builder.may_guess()) return builder.build_generic();
  Node* receiver = builder.check_type(builder.get(a), type::kJsObject | others);
  builder.set(a, as.select(as.has_type(receiver, type::kJsObject), as.as(receiver, type::kJsObject),
                           as.constant(realm_of(builder).global)));
}

void build_prepare_new(Builder& builder) {
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  if (!builder.may_guess()) return builder.build_generic();
  builder.guess_from_here();
  Node* callee = check_function(builder, builder.get(in.a));
  if (!as.is_reachable()) return;
  builder.guard(as.equals(
      as.integer(Op::IntAnd, as.load(callee, field::kFunctionDetail, body_offset(callee)), as.integer(1)), 1));
  builder.set(in.a + kHeaderSlots, as.as(as.as(builder.get(in.b), type::kJsObject), type::kNewTarget));
}

void build_unless_new(Builder& builder) {
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  Node* receiver = builder.get(in.b);
  if (profile.common != profile.second_common && !only_tag(receiver->type) && builder.may_guess()) {
    receiver = builder.check_type(receiver, profile.common ? type::kAny & ~type::kNewTarget : type::kNewTarget);
  }
  builder.on_both_paths(
      as.has_type(receiver, type::kNewTarget), [&] { builder.set(in.a, as.as(receiver, type::kJsObject)); },
      [&] {
        builder.set(in.a, as.undefined());
        builder.jump();
      });
}

// Null if the new.target has not yet settled on a shape for this prototype.
js::Object* allocate_instance(Runtime* runtime, js::Function* target, Value prototype) {
  const AllocationSite* site = ops::instance_site(*target, prototype);
  if (site == nullptr || site->size_class == 0) return nullptr;
  return js::Object::create(*runtime->current_thread, site->shape, js::as_instance(prototype));
}

Node* new_instance(Builder& builder, Node* target, Node* prototype) {
  static const Helper kAllocate{
      "allocate_instance", helper::address_of(allocate_instance), {kRuntime, kWord, kTagged}, type::kJsObject};
  Compilation& as = builder.as;
  if (target->is_constant() && prototype->is_constant()) {
    const AllocationSite* site = ops::instance_site(*js::as<js::Function>(target->constant()), prototype->constant());
    if (site != nullptr) return new_js_object(builder, *site->shape, js::as_instance(prototype->constant()));
  }
  Node* object = as.call(kAllocate, {target, prototype});
  return builder.if_else(
      as.has_null_payload(object), [&] { return as.as(builder.generic_value(), type::kJsObject); },
      [&] { return object; });
}

void build_pick_result(Builder& builder) {
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  Node* value = builder.get(in.b);
  Node* self = builder.get(in.c);
  Node* keeps_value = as.either(as.has_type(self, type::kUndefined), as.has_type(value, type::kJsObject));
  Node* is_usual = as.either(keeps_value, as.both(as.has_type(value, type::kUndefined), as.negate(as.is_nil(self))));
  if (!is_usual->is(type::kTrue) && !builder.may_guess()) return builder.build_generic();
  builder.guess_from_here();
  builder.guard(is_usual);
  builder.set(in.a, as.select(keeps_value, value, self));
}

void build_get_prototype(Builder& builder) {
  Compilation& as = builder.as;
  const Instruction& in = builder.instruction();
  Node* object = as.as(builder.get(in.b), type::kJsObject);
  // A watched object leaves its shape when its prototype changes.
  if (js::Object* known = object->is_constant() ? js::as_instance(object->constant()) : nullptr;
      known && known->prototype()) {
    watch_object(as.runtime, *known);
    depend_on_shape(*known->shape, as.request.dependent);
    return builder.set(in.a, as.constant(known->prototype()));
  }
  Node* address = as.load(object, field::kMetatable);
  builder.set(in.a,
              as.select(as.has_null_payload(address), as.constant(Value::null()), as.as(address, type::kJsObject)));
}

void build_call(Builder& builder) {
  const Instruction& in = builder.instruction();
  const auto& cache = builder.feedback<CallCache>();
  if (cache.calls == 0) return builder.exit(ExitReason::kUnreached);
  if ((cache.seen & CallCache::kCallable) != 0) return build_call_to_lua(builder) ? void() : builder.build_generic();
  Node* callee = check_function(builder, builder.get(in.a));
  if (builder.as.is_reachable())
    builder.set(in.a, builder.call_for(1, in.a, callee, builder.operand_values(in.a + kHeaderSlots)).fixed[0]);
}

}  // namespace

Node* find_forwarded_callee(Builder& builder, const Builtin& builtin, const Values& arguments) {
  bool is_call = builtin.intrinsic == &js::intrinsic_id::kFunctionCall;
  // The tracer is to count the built-in too.
  if (!is_call || arguments.size() < 2 || arguments.open_count != nullptr || builder.as.runtime.traces_calls ||
      !builder.may_guess())
    return nullptr;
  builder.guess_from_here();
  return check_function(builder, arguments.fixed[0]);
}

void build_js_function_instruction(Builder& builder) {
  const Instruction& in = builder.instruction();
  switch (in.opcode) {
    case Opcode::JsNewClosure: return build_new_closure(builder);
    case Opcode::JsLoadCallee: return builder.set(in.a, builder.function());
    case Opcode::JsLoadVararg: return builder.set(in.a, load_vararg(builder, in.x));
    case Opcode::JsCollectVarargs: return build_collect_varargs(builder);
    case Opcode::JsCoerceThis: return build_coerce_this(builder);
    case Opcode::JsPrepareNew: return build_prepare_new(builder);
    case Opcode::JsUnlessNew: return build_unless_new(builder);
    case Opcode::JsNewThis: return builder.set(in.a, new_instance(builder, builder.get(in.b), builder.get(in.c)));
    case Opcode::JsPickResult: return build_pick_result(builder);
    case Opcode::JsGetPrototype: return build_get_prototype(builder);
    case Opcode::JsCall:
    case Opcode::JsCallOpen: return build_call(builder);
    default: return builder.build_generic();
  }
}

}  // namespace weft::jit
