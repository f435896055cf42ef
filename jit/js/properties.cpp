// Access by name. The inline cache says which shapes come; property_plan.h says what to do for each.
#include "jit/graph/shape_groups.h"
#include "jit/js/builder.h"
#include "vm/js/execution/globals.h"
#include "vm/js/runtime/function.h"
#include "vm/js/runtime/property_plan.h"
#include "vm/object/access_plan.h"

namespace weft::jit {
namespace {

using Get = js::GetPlan::Kind;
using Set = js::SetPlan::Kind;

struct Access {
  Node* holder;
  String* name;
};

// Its name is null if the access must take the slow path.
Access access_of(Builder& builder) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  const auto& cache = builder.feedback<PropertyCache>();
  if (info(instruction.opcode).x != Operand::Constant) {
    if (cache.megamorphic || !builder.may_guess() || !builder.get(instruction.c)->is_constant()) return {};
    return {builder.get(instruction.b), static_cast<String*>(builder.get(instruction.c)->constant().as_cell())};
  }
  String* name = builder.code().constants()[instruction.x].as_string();
  if (instruction.opcode != Opcode::JsGetGlobal && instruction.opcode != Opcode::JsSetGlobal)
    return {builder.get(instruction.b), name};
  js::Globals& globals = js::Globals::of(thread_of(builder));
  js::Object* global = realm_of(builder).global;
  if (globals.find(name) != nullptr || !global->find_own(js::PropertyKey::from_name(name))) return {};
  globals.new_declaration.add(assembler.request.dependent);
  return {assembler.constant(global), name};
}

// False for a global or a private name, where a missing property is an error and does not read as undefined.
bool is_by_spelled_name(const Builder& builder) {
  Opcode opcode = builder.instruction().opcode;
  return opcode != Opcode::JsGetGlobal && opcode != Opcode::JsGetPrivate;
}

bool was_reached(const PropertyCache& cache) {
  return cache.receivers != 0 || cache.case_count != 0 || cache.saw_array || cache.saw_override || cache.megamorphic;
}

// For one object's own property. A function, or an object that holds functions, is a class or a module; other data is
// too likely to change.
js::GetPlan plan_constant_get(Builder& builder, js::Object& object, String* name) {
  js::PropertyKey key = js::PropertyKey::from_name(name);
  if (object.exotic_methods_for(thread_of(builder), key) != nullptr) return {};
  Value stored = object.find_own(key).value;
  Value value = stored.is_accessor() ? stored.as_accessor()->getter : stored;
  bool is_worth_watching =
      object.shape->has(Shape::kWatched) || object.has_kind(CellKind::CallableInstance) || js::is_callable(value);
  if (value.is_nil() || !is_worth_watching || (stored.is_accessor() && !value.is_callable_instance())) return {};
  if (constant_field(builder.assembler.runtime, object, name, builder.assembler.request.dependent).is_absent())
    return {};
  return {.kind = stored.is_accessor() ? Get::Getter : Get::Constant, .value = value};
}

Node* load_from_object(Builder& builder, Access access) {
  auto [receiver, name] = access;
  if (receiver->is_constant() && receiver->is(type::kInstance)) {
    js::GetPlan plan = plan_constant_get(builder, *js::as_instance(receiver->constant()), name);
    if (plan.kind != Get::Uncached) return load_by_plan(builder, receiver, nullptr, name, plan);
  }
  ShapeGroups<js::GetPlan> groups;
  for (Shape* shape : builder.shapes_to_expect(receiver, type::kInstance)) {
    js::GetPlan plan = js::plan_get(thread_of(builder), *shape, name, builder.assembler.request.dependent);
    groups.add(shape, plan, [&](const js::GetPlan& other, const Shape&) {
      return other.kind == plan.kind && other.value.is_identical(plan.value);
    });
  }
  if (groups.plans.empty() && builder.feedback<PropertyCache>().megamorphic && is_by_spelled_name(builder))
    return unless_nil(builder, peek_field(builder, receiver, name), true);
  if (groups.plans.empty()) return builder.generic_value();
  Node* object = builder.check_type(receiver, type::kInstance);
  return builder.dispatch_on_shape(object, groups.shapes, [&](size_t group) {
    return load_by_plan(builder, object, groups.shapes[group][0], name, groups.plans[group]);
  });
}

Node* load_from_primitive(Builder& builder, Access access, Type kind) {
  Value sample{static_cast<Tag>(std::countr_zero(kind)), 0};
  js::Object* prototype = realm_of(builder).prototype_of_primitive(sample);
  js::GetPlan plan =
      js::plan_inherited_get(thread_of(builder), prototype, access.name, builder.assembler.request.dependent);
  return load_by_plan(builder, builder.check_type(access.holder, kind), nullptr, access.name, plan);
}

Node* load_by_type(Builder& builder, Access access, Type seen) {
  for (Type kind : {type::kString, type::kNumber, type::kBoolean}) {
    if ((seen & kind) == 0) continue;
    auto load = [&] { return load_from_primitive(builder, access, kind); };
    if (is_subset(seen, kind)) return load();
    return builder.if_else(builder.assembler.has_type(access.holder, kind), load,
                           [&] { return load_by_type(builder, access, seen & ~kind); });
  }
  return load_from_object(builder, {builder.check_type(access.holder, type::kInstance), access.name});
}

// Arrays and strings leave no case in the cache.
Node* load_length(Builder& builder, Access access) {
  Compilation& assembler = builder.assembler;
  const auto& cache = builder.feedback<PropertyCache>();
  Node* value = access.holder;
  bool saw_others = cache.case_count != 0 || cache.megamorphic || cache.saw_override || !builder.may_guess();
  auto of_array = [&] { return assembler.load(assembler.cast(value, type::kInstance), kArrayLength); };
  auto of_other = [&] { return load_from_object(builder, access); };
  auto of_object = [&] {
    if (!cache.saw_array) return of_other();
    if (!saw_others) return assembler.load(check_array(builder, value), kArrayLength);
    return builder.if_else(
        assembler.has_type(value, type::kInstance),
        [&] {
          return builder.if_else(assembler.has_kind(assembler.cast(value, type::kInstance), CellKind::Array), of_array,
                                 of_other);
        },
        [&] { return builder.generic_value(); });
  };
  if ((cache.receivers & type::kString) == 0) return of_object();
  if (!cache.saw_array && !saw_others)
    return assembler.load(builder.check_type(value, type::kString), field::kStringLength);
  return builder.if_else(
      assembler.has_type(value, type::kString),
      [&] { return assembler.load(assembler.cast(value, type::kString), field::kStringLength); }, of_object);
}

Node* load(Builder& builder, Access access) {
  if (access.name == nullptr) return builder.generic_value();
  if (builder.instruction().opcode == Opcode::JsGetLength) return load_length(builder, access);
  Type seen = access.holder->is(type::kInstance) ? type::kInstance : builder.feedback<PropertyCache>().receivers;
  constexpr Type kPrimitive = type::kString | type::kNumber | type::kBoolean;
  bool has_primitives = (seen & kPrimitive) != 0 && is_subset(seen, kPrimitive | type::kInstance);
  return has_primitives && builder.may_guess() ? load_by_type(builder, access, seen)
                                               : load_from_object(builder, access);
}

js::SetPlan plan_store(Builder& builder, Shape& shape, String* name) {
  Opcode opcode = builder.instruction().opcode;
  const DependentRef& dependent = builder.assembler.request.dependent;
  if (opcode == Opcode::JsDefineField || opcode == Opcode::JsDefinePrivate) {
    return js::plan_define(thread_of(builder), shape, name, kPlain, dependent);
  }
  return js::plan_set(thread_of(builder), shape, name, dependent);
}

}  // namespace

Node* load_by_plan(Builder& builder, Node* object, const Shape* shape, String* name, const js::GetPlan& plan) {
  Compilation& assembler = builder.assembler;
  const Instruction& instruction = builder.instruction();
  switch (plan.kind) {
    case Get::Own: return assembler.load_slot(builder.slot_place(object, *shape, plan.slot, name));
    case Get::Constant: return assembler.constant(plan.value);
    case Get::ArrayLength: return assembler.load(object, kArrayLength);
    case Get::Inherited:
      return assembler.load_slot(
          builder.slot_place(assembler.constant(plan.value), *js::as_instance(plan.value)->shape, plan.slot, name));
    case Get::Getter:
      if (instruction.opcode == Opcode::JsGetMethod) break;  // It could not go on from inside the getter.
      return builder.call_accessor(
          assembler.constant(plan.value),
          {{instruction.opcode == Opcode::JsGetSuperField ? builder.get(instruction.c) : object}});
    case Get::OwnAccessor: {
      // Bundlers and TypeScript define a module's exports like this.
      if (instruction.opcode != Opcode::JsGetField && instruction.opcode != Opcode::JsGetLength) break;
      if (!builder.may_guess()) break;
      builder.guess_from_here();
      Node* accessor =
          assembler.cast(assembler.load_slot(builder.slot_place(object, *shape, plan.slot, name)), type::kAccessor);
      Node* getter = assembler.emit(
          Op::LoadRegister, {assembler.emit(Op::Offset, {accessor, assembler.integer(offsetof(Accessor, getter))})});
      return builder.call_accessor(check_function(builder, getter), {{object}});
    }
    case Get::Uncached:
      if (!object->is(type::kInstance) || !is_by_spelled_name(builder)) break;
      return unless_nil(builder, peek_value(builder, object, assembler.constant(name)), true);
    default: break;
  }
  return builder.generic_value();
}

Node* constant_own_value(Builder& builder, js::Object& object, String* name) {
  js::GetPlan plan = plan_constant_get(builder, object, name);
  return plan.kind == Get::Constant ? builder.assembler.constant(plan.value) : nullptr;
}

void build_js_load(Builder& builder) {
  const Instruction& instruction = builder.instruction();
  if (!was_reached(builder.feedback<PropertyCache>())) return builder.exit(ExitReason::kUnreached);
  Node* value = load(builder, access_of(builder));
  if (instruction.opcode == Opcode::JsGetMethod) builder.set(instruction.a + kHeaderSlots, builder.get(instruction.b));
  builder.set(instruction.a, value);
}

void build_js_store(Builder& builder) {
  Compilation& assembler = builder.assembler;
  if (!was_reached(builder.feedback<PropertyCache>())) return builder.exit(ExitReason::kUnreached);
  Access access = access_of(builder);
  if (access.name == nullptr) return builder.build_generic();
  ShapeGroups<js::SetPlan> groups;
  for (Shape* shape : builder.shapes_to_expect(access.holder, type::kInstance)) {
    js::SetPlan plan = plan_store(builder, *shape, access.name);
    groups.add(shape, plan, [&](const js::SetPlan& other, const Shape&) {
      return other.kind == plan.kind && other.next_shape == plan.next_shape && other.setter.is_identical(plan.setter);
    });
  }
  if (groups.plans.empty()) return builder.build_generic();

  Node* object = builder.check_type(access.holder, type::kInstance);
  Node* value = builder.get(builder.instruction().a);
  builder.dispatch_on_shape(object, groups.shapes, [&](size_t group) {
    const js::SetPlan& plan = groups.plans[group];
    if (plan.kind == Set::Uncached) {
      builder.call_slow_path();
    } else if (plan.kind == Set::Setter) {
      builder.call_accessor(assembler.constant(plan.setter), {{object, value}});
    } else {
      builder.store_by_plan(object, *groups.shapes[group][0], access.name,
                            {plan.slot, plan.next_shape, true, plan.new_overflow_capacity}, value);
    }
    return nullptr;
  });
}

}  // namespace weft::jit
