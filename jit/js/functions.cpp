// Closures, calls and construction. Once a constructor is inlined its receiver's tag is known, and all that is left of
// `new` is one allocation.
#include "jit/js/builder.h"
#include "vm/js/execution/function_info.h"
#include "vm/js/instructions/objects.h"
#include "vm/object/access_plan.h"

namespace weft::jit {
namespace {

void build_new_closure(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  Code& child = *builder.code().description.children[instruction.x];
  if (child.closures_made == 0) return builder.exit(ExitReason::kUnreached);
  js::FunctionKind kind = js::info_of(child).kind;
  bool is_plain = kind == js::FunctionKind::Method || kind == js::FunctionKind::Normal;
  if (child.is_lazy || child.closures_made < 2 || !is_plain ||
      js::Function::bytes_for(child.description.captures.size()) > gc::Heap::kMaxInlineBytes) {
    return builder.build_generic();
  }
  js::Realm& realm = realm_of(builder);
  std::vector<Node*> inputs = builder.boxes_for(child);
  inputs.push_back(assembler.shape(realm.function_shapes[0]));
  builder.set(instruction.a, assembler.emit(Op::NewClosure, std::move(inputs),
                                            ClosureLayout{type::kInstance, &child, static_cast<uint8_t>(kind)}));
}

Node* load_vararg(Builder& builder, size_t index) {
  Compilation& assembler = builder.assembler;
  if (const std::vector<Node*>* known = builder.known_varargs())
    return index < known->size() ? (*known)[index] : assembler.undefined();
  Node* count = assembler.load(assembler.address(builder.slot_of(0)), field::kVarargCount);
  auto slot = static_cast<int64_t>(builder.code().description.parameter_count + index);
  return builder.if_else(
      assembler.emit(Op::IntLess, {assembler.integer(static_cast<int64_t>(index)), count}),
      [&] { return assembler.emit(Op::LoadRegister, {assembler.argument_address(slot)}); },
      [&] { return assembler.undefined(); });
}

void build_coerce_this(Builder& builder) {
  Compilation& assembler = builder.assembler;
  uint32_t a = builder.instruction().a;
  Type others = builder.feedback<Profile>().left;
  if (builder.get(a)->is(type::kInstance)) return;
  if (!is_subset(others, type::kNullish) || !builder.may_guess()) return builder.build_generic();
  Node* receiver = builder.check_type(builder.get(a), type::kInstance | others);
  builder.set(a,
              assembler.select(assembler.has_type(receiver, type::kInstance), assembler.cast(receiver, type::kInstance),
                               assembler.constant(realm_of(builder).global)));
}

void build_prepare_new(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  if (!builder.may_guess()) return builder.build_generic();
  builder.guess_from_here();
  Node* callee = check_function(builder, builder.get(instruction.a));
  if (!assembler.is_reachable()) return;
  builder.guard(assembler.equals(
      assembler.emit(Op::IntAnd,
                     {assembler.load(callee, field::kFunctionDetail, body_offset(callee)), assembler.integer(1)}),
      1));
  builder.set(instruction.a + kHeaderSlots,
              assembler.cast(assembler.cast(builder.get(instruction.b), type::kInstance), type::kNewTarget));
}

void build_unless_new(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  const auto& profile = builder.feedback<Profile>();
  Node* receiver = builder.get(instruction.b);
  if (profile.common != profile.second_common && !only_tag(receiver->type) && builder.may_guess()) {
    receiver = builder.check_type(receiver, profile.common ? type::kAny & ~type::kNewTarget : type::kNewTarget);
  }
  builder.on_both_paths(
      assembler.has_type(receiver, type::kNewTarget),
      [&] { builder.set(instruction.a, assembler.cast(receiver, type::kInstance)); },
      [&] {
        builder.set(instruction.a, assembler.undefined());
        builder.jump();
      });
}

// Null if the new.target has not yet settled on a shape for this prototype.
js::Object* allocate_instance(Runtime* runtime, js::Function* target, Value prototype) {
  const AllocationSite* site = ops::instance_site(*target, prototype);
  if (site == nullptr || site->size_class == 0) return nullptr;
  return js::Object::with_shape(*runtime->current_thread, site->shape);
}

Node* new_instance(Builder& builder, Node* target, Node* prototype) {
  static const Helper kAllocate("allocate_instance", allocate_instance, Helper::allocating());
  Compilation& assembler = builder.assembler;
  if (target->is_constant() && prototype->is_constant()) {
    const AllocationSite* site = ops::instance_site(*js::as<js::Function>(target->constant()), prototype->constant());
    if (site != nullptr) return new_js_object(builder, *site->shape);
  }
  Node* object = assembler.call(kAllocate, {assembler.cast(target, type::kInstance), prototype});
  return builder.if_else(
      assembler.has_null_payload(object), [&] { return assembler.cast(builder.generic_value(), type::kInstance); },
      [&] { return object; });
}

void build_pick_result(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  Node* value = builder.get(instruction.b);
  Node* self = builder.get(instruction.c);
  Node* keeps_value =
      assembler.either(assembler.has_type(self, type::kUndefined), assembler.has_type(value, type::kInstance));
  Node* is_usual = assembler.either(keeps_value, assembler.both(assembler.has_type(value, type::kUndefined),
                                                                assembler.negate(assembler.is_nil(self))));
  if (!is_usual->is(type::kTrue) && !builder.may_guess()) return builder.build_generic();
  builder.guess_from_here();
  builder.guard(is_usual);
  builder.set(instruction.a, assembler.select(keeps_value, value, self));
}

void build_get_prototype(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  Node* object = assembler.cast(builder.get(instruction.b), type::kInstance);
  // A watched object leaves its shape when its prototype changes.
  if (js::Object* known = object->is_constant() ? js::as_instance(object->constant()) : nullptr;
      known && known->prototype()) {
    watch_object(assembler.runtime, *known);
    depend_on_shape(*known->shape, assembler.request.dependent);
    return builder.set(instruction.a, assembler.constant(known->prototype()));
  }
  Node* address = assembler.load(assembler.load(object, field::kShape), field::kPrototype);
  builder.set(instruction.a, assembler.select(assembler.has_null_payload(address), assembler.constant(Value::null()),
                                              assembler.cast(address, type::kInstance)));
}

void build_call(Builder& builder) {
  const Instruction& instruction = builder.instruction();
  const auto& cache = builder.feedback<CallCache>();
  if (cache.calls == 0) return builder.exit(ExitReason::kUnreached);
  if ((cache.seen & CallCache::kCallable) != 0) return build_foreign_call(builder) ? void() : builder.build_generic();
  Node* callee = check_function(builder, builder.get(instruction.a));
  if (builder.assembler.is_reachable())
    builder.set(
        instruction.a,
        builder.call_for(1, instruction.a, callee, builder.operand_values(instruction.a + kHeaderSlots)).fixed[0]);
}

void build_spread_call(Builder& builder) {
  constexpr uint8_t kManyArguments = 1U << 7;
  uint32_t a = builder.instruction().a;
  const auto& cache = builder.feedback<CallCache>();
  if (cache.calls == 0) return builder.exit(ExitReason::kUnreached);
  if ((cache.seen & CallCache::kCallable) != 0 || builder.failed_guess_count() > 1) return builder.build_generic();
  std::optional<size_t> count;
  if (std::has_single_bit(cache.result_counts) && cache.result_counts != kManyArguments)
    count = std::countr_zero(cache.result_counts);
  Node* callee = check_function(builder, builder.get(a));
  Values arguments = spread_arguments(builder, builder.get(a + kHeaderSlots), builder.get(a + kHeaderSlots + 1),
                                      builder.slot_of(a + kHeaderSlots), count);
  if (builder.assembler.is_reachable()) builder.set(a, builder.call_for(1, a, callee, arguments).fixed[0]);
}

}  // namespace

Node* check_function(Builder& builder, Node* value) {
  Node* object = builder.check_type(value, type::kInstance);
  auto is_function = [](const Node* input) {
    return input->is_constant() && js::as<js::Function>(input->constant()) != nullptr;
  };
  if (object->op != Op::Phi || !std::ranges::all_of(object->inputs, is_function)) {
    builder.guard(builder.assembler.has_kind(object, CellKind::CallableInstance));
  }
  return object;
}

bool JsFrontEnd::jumps_in_plain_calls(Opcode opcode) const { return opcode == Opcode::JsUnlessNew; }

void build_js_function_instruction(Builder& builder) {
  const Instruction& instruction = builder.instruction();
  switch (instruction.opcode) {
    case Opcode::JsNewClosure: return build_new_closure(builder);
    case Opcode::JsLoadCallee: return builder.set(instruction.a, builder.function());
    case Opcode::JsLoadVararg: return builder.set(instruction.a, load_vararg(builder, instruction.x));
    case Opcode::JsCollectVarargs: return build_js_collect_varargs(builder);
    case Opcode::JsCoerceThis: return build_coerce_this(builder);
    case Opcode::JsPrepareNew: return build_prepare_new(builder);
    case Opcode::JsUnlessNew: return build_unless_new(builder);
    case Opcode::JsNewThis:
      return builder.set(instruction.a, new_instance(builder, builder.get(instruction.b), builder.get(instruction.c)));
    case Opcode::JsPickResult: return build_pick_result(builder);
    case Opcode::JsGetPrototype: return build_get_prototype(builder);
    case Opcode::JsCall:
    case Opcode::JsCallOpen: return build_call(builder);
    case Opcode::JsCallSpread: return build_spread_call(builder);
    default: return builder.build_generic();
  }
}

}  // namespace weft::jit
