// The fields and elements of one language's objects, from the other's optimized code.
//
// Only plain data is reached like this. Every check but that of a shape is a guess. The first try also guesses that a
// value has the type that it has had, and after a second failure the instruction takes its slow path.
#include "jit/js/builder.h"
#include "jit/polyglot/conversions.h"
#include "jit/polyglot/crossing.h"
#include "vm/js/runtime/property_plan.h"
#include "vm/object/access_plan.h"
#include "vm/support/utf8.h"

namespace weft::jit {
namespace {

constexpr size_t kTries = 2;
constexpr Field kSlotCount{"slot_count", offsetof(Shape, slot_count), 4, type::kInteger};

// Both languages spell it alike, and neither takes it for a number.
String* plain_name(const Builder& builder) {
  String* name = builder.code().constants()[builder.instruction().x].as_string();
  bool is_plain = !name->is_wide() && is_ascii(name->view()) && name->data()[0] >= '$' && name->data()[0] != '-' &&
                  (name->data()[0] < '0' || name->data()[0] > '9');
  return is_plain ? name : nullptr;
}

Type seen_in_field(const PropertyCache& cache) {
  Type seen = 0;
  for (const PropertyCase& known : std::span(cache.cases, cache.case_count))
    seen |= known.saw_nil ? type::kAny : tag_bit(known.inherited_tag);
  return seen;
}

Type seen_in_element(const Profile& profile) {
  return profile.element_kind != 0 && profile.element_kind != Profile::kMixedKinds
             ? tag_bit(static_cast<Tag>(profile.element_kind - 1))
             : type::kAny;
}

// `seen` is the type that the values had after conversion.
Node* as_before(Builder& builder, Node* value, Type seen) {
  builder.guess_from_here();
  bool crosses_alike = (seen & (type::kNil | type::kNullish | type::kBigInt)) == 0 && builder.may_guess();
  return builder.check_type(value, !crosses_alike          ? type::kPresent
                                   : seen & type::kBoolean ? type::kBoolean | seen
                                                           : seen);
}

Node* lua_value_of(Builder& builder, Node* value) {
  builder.guess_from_here();
  return builder.may_guess() ? to_lua_keeping_floats(builder, value) : to_lua(builder, value);
}

// Builds an arm for each shape that has come, if `plan_for` has a plan for all of them. Otherwise gives false.
template <class PlanFor, class Arm>
bool for_each_shape(Builder& builder, Node* holder, Type kind, PlanFor plan_for, Arm arm, Node** result = nullptr) {
  const auto& cache = builder.feedback<PropertyCache>();
  String* name = plain_name(builder);
  if (cache.receivers != kind || cache.megamorphic || name == nullptr) return false;
  std::vector<std::vector<Shape*>> groups;
  std::vector<typename decltype(plan_for(std::declval<Shape&>(), name))::value_type> plans;
  for (const PropertyCase& known : std::span(cache.cases, cache.case_count)) {
    if (known.shape->has(Shape::kRetired)) continue;
    auto plan = plan_for(*known.shape, name);
    if (!plan) return false;
    groups.push_back({known.shape});
    plans.push_back(*plan);
  }
  if (groups.empty()) return false;
  Node* object = builder.check_type(holder, kind);
  Node* value = builder.dispatch_on_shape(
      object, groups, [&](size_t group) -> Node* { return arm(object, *groups[group][0], name, plans[group]); });
  if (result != nullptr) *result = value != nullptr ? value : builder.assembler.nil();
  return true;
}

void finish_load(Builder& builder, Node* value, bool is_method) {
  const Instruction& instruction = builder.instruction();
  if (is_method) builder.set(instruction.a + kHeaderSlots, builder.get(instruction.b));
  builder.set(instruction.a, value);
}

bool is_indexed(const Builder& builder, Type holder) {
  const auto& profile = builder.feedback<Profile>();
  return profile.left == holder && profile.right == type::kInteger && !profile.common;
}

Place check_element(Builder& builder, Node* object, int64_t shift) {
  Compilation& assembler = builder.assembler;
  Node* index = builder.check_type(builder.get(builder.instruction().c), type::kInteger);
  if (shift > 0) builder.guard(assembler.emit(Op::UnsignedLess, {index, assembler.integer(INT64_MAX)}));
  index = assembler.emit(Op::IntAdd, {index, assembler.integer(shift)});
  Node* elements = assembler.load(object, field::kElements);
  builder.guard(assembler.emit(Op::UnsignedLess, {index, assembler.load(elements, field::kCapacity)}));
  return place_of_element(elements, index);
}

Node* load_present(Builder& builder, Node* object, int64_t shift) {
  return as_before(builder, builder.assembler.load_slot(check_element(builder, object, shift)),
                   seen_in_element(builder.feedback<Profile>()));
}

void replace_present(Builder& builder, Node* object, int64_t shift, Node* value) {
  Place place = check_element(builder, object, shift);
  Type old = builder.check_type(builder.assembler.load_slot(place), type::kPresent)->type;
  builder.assembler.store_slot(place, value)->old_type = old;
  builder.did_effect();
}

// From Lua.

bool load_from_instance(Builder& builder, Node* holder) {
  using Kind = js::GetPlan::Kind;
  auto plan_for = [&](Shape& shape, String* name) {
    js::GetPlan plan = js::plan_get(thread_of(builder), shape, name, builder.assembler.request.dependent);
    bool is_plain = is_one_of(plan.kind, Kind::Own, Kind::Constant, Kind::Inherited, Kind::ArrayLength);
    return is_plain ? std::optional(plan) : std::nullopt;
  };
  auto load = [&](Node* object, Shape& shape, String* name, const js::GetPlan& plan) {
    return load_by_plan(builder, object, &shape, name, plan);
  };
  Node* value = nullptr;
  if (!for_each_shape(builder, holder, type::kInstance, plan_for, load, &value)) return false;
  if (!value->is_constant()) value = as_before(builder, value, seen_in_field(builder.feedback<PropertyCache>()));
  finish_load(builder, lua_value_of(builder, value), builder.instruction().opcode == Opcode::GetMethod);
  return true;
}

bool store_in_instance(Builder& builder, Node* holder) {
  using Kind = js::SetPlan::Kind;
  auto plan_for = [&](Shape& shape, String* name) {
    js::SetPlan plan = js::plan_set(thread_of(builder), shape, name, builder.assembler.request.dependent);
    return is_one_of(plan.kind, Kind::Uncached, Kind::Setter) ? std::nullopt : std::optional(plan);
  };
  auto store = [&](Node* object, Shape& shape, String* name, const js::SetPlan& plan) {
    builder.guess_from_here();
    Node* value = to_javascript(builder, builder.get(builder.instruction().a));
    builder.store_by_plan(object, shape, name, {plan.slot, plan.next_shape, true, plan.new_overflow_capacity}, value);
    return nullptr;
  };
  return for_each_shape(builder, holder, type::kInstance, plan_for, store);
}

// From JavaScript.

// Makes the same quick test as lua::is_list.
Node* check_list(Builder& builder, Node* value) {
  Compilation& assembler = builder.assembler;
  builder.guess_from_here();
  Node* table = builder.check_type(value, type::kObject);
  Node *shape = assembler.load(table, field::kShape), *elements = assembler.load(table, field::kElements);
  auto flag = [&](Shape::Flag which) {
    return assembler.emit(Op::IntAnd, {assembler.load(shape, field::kShapeFlags), assembler.integer(which)});
  };
  auto is_missing = [&](int64_t index) {
    return assembler.is_nil(assembler.load_slot(place_of_element(elements, assembler.integer(index))));
  };
  builder.guard(assembler.equals(flag(Shape::kList), Shape::kList));
  builder.guard(assembler.has_null_payload(assembler.load(assembler.annex_of(table), field::kHash)));
  builder.guard(assembler.emit(Op::IntLess, {assembler.integer(1), assembler.load(elements, field::kCapacity)}));
  static_assert(Shape::kHasMetatable == 1, "it is the count of the slots that are no names");
  Node* has_no_names = assembler.identical(assembler.load(shape, kSlotCount), flag(Shape::kHasMetatable));
  builder.guard(has_no_names);
  builder.guard(assembler.either(assembler.equals(flag(Shape::kSettled), Shape::kSettled),
                                 assembler.both(is_missing(0), assembler.negate(is_missing(1)))));
  return table;
}

bool load_from_table(Builder& builder, Node* holder) {
  auto plan_for = [&](Shape& shape, String* name) {
    LoadPlan plan{shape.find(name), Value::absent()};
    if (plan.slot != Shape::kNoSlot) return std::optional(plan);
    plan = plan_load(builder.assembler.runtime, shape, name, builder.assembler.request.dependent);
    return plan.inherited.is_absent() || plan.inherited.is_nil() ? std::nullopt : std::optional(plan);
  };
  auto load = [&](Node* object, Shape& shape, String* name, const LoadPlan& plan) {
    return plan.slot == Shape::kNoSlot
               ? builder.assembler.constant(plan.inherited)
               : builder.assembler.load_slot(builder.slot_place(object, shape, plan.slot, name));
  };
  Node* value = nullptr;
  if (!for_each_shape(builder, holder, type::kObject, plan_for, load, &value)) return false;
  value = as_before(builder, value, seen_in_field(builder.feedback<PropertyCache>()));
  finish_load(builder, to_javascript(builder, value), builder.instruction().opcode == Opcode::JsGetMethod);
  return true;
}

bool load_length_of_list(Builder& builder, Node* holder) {
  const auto& cache = builder.feedback<PropertyCache>();
  bool saw_lists = std::ranges::any_of(std::span(cache.cases, cache.case_count),
                                       [](const PropertyCase& known) { return known.shape->has(Shape::kList); });
  if (cache.receivers != type::kObject || cache.saw_array || !saw_lists || !builder.may_guess()) return false;
  Node* list = check_list(builder, holder);
  builder.guard(builder.lacks_metatable(list));  // Its `__index` comes first.
  builder.set(builder.instruction().a, builder.assembler.emit(Op::Border, {list}));
  return true;
}

bool store_in_table(Builder& builder, Node* holder) {
  auto plan_for = [&](Shape& shape, String* name) -> std::optional<StorePlan> {
    if (shape.find(name) == Shape::kNoSlot || shape.has(Shape::kList)) return std::nullopt;
    return plan_store(builder.assembler.runtime, shape, name, builder.assembler.request.dependent);
  };
  auto store = [&](Node* object, Shape& shape, String* name, const StorePlan& plan) {
    builder.store_by_plan(object, shape, name, plan, lua_value_of(builder, builder.get(builder.instruction().a)));
    return nullptr;
  };
  return for_each_shape(builder, holder, type::kObject, plan_for, store);
}

}  // namespace

bool build_access_from_lua(Builder& builder) {
  const Instruction& instruction = builder.instruction();
  if (builder.failed_guess_count() >= kTries) return false;
  js::Realm::Scope scope(thread_of(builder), realm_of(builder));
  auto is_foreign = [&] { return builder.feedback<PropertyCache>().receivers == type::kInstance; };
  auto captured = [&] { return builder.load_box(builder.captured_box(instruction.b)); };
  auto array = [&] { return builder.guess_from_here(), check_array(builder, builder.get(instruction.b)); };
  switch (instruction.opcode) {
    case Opcode::GetField:
    case Opcode::GetMethod: return load_from_instance(builder, builder.get(instruction.b));
    case Opcode::GetCapturedField: return is_foreign() && load_from_instance(builder, captured());
    case Opcode::SetField: return store_in_instance(builder, builder.get(instruction.b));
    case Opcode::SetCapturedField: return is_foreign() && store_in_instance(builder, captured());
    case Opcode::GetIndex:
      if (!is_indexed(builder, type::kInstance)) return false;
      builder.set(instruction.a, lua_value_of(builder, load_present(builder, array(), -1)));
      return true;
    case Opcode::SetIndex: {
      if (!is_indexed(builder, type::kInstance) || !builder.may_guess()) return false;
      Node* object = array();
      // A nil may shorten the array.
      replace_present(builder, object, -1,
                      to_javascript(builder, builder.check_type(builder.get(instruction.a), type::kPresent)));
      return true;
    }
    case Opcode::LuaLength: {
      const auto& profile = builder.feedback<Profile>();
      if (profile.left != type::kInstance || profile.common || profile.second_common || !builder.may_guess())
        return false;
      builder.set(instruction.a, builder.assembler.load(array(), kArrayLength));
      return true;
    }
    default: return false;
  }
}

bool build_access_from_javascript(Builder& builder) {
  const Instruction& instruction = builder.instruction();
  if (builder.failed_guess_count() >= kTries) return false;
  auto holder = [&] { return builder.get(instruction.b); };
  switch (instruction.opcode) {
    case Opcode::JsGetField:
    case Opcode::JsGetMethod: return load_from_table(builder, holder());
    case Opcode::JsGetLength: return load_length_of_list(builder, holder());
    case Opcode::JsSetField: return store_in_table(builder, holder());
    case Opcode::JsGetIndex:
      if (!is_indexed(builder, type::kObject)) return false;
      builder.set(instruction.a, to_javascript(builder, load_present(builder, check_list(builder, holder()), 1)));
      return true;
    case Opcode::JsSetIndex: {
      if (!is_indexed(builder, type::kObject)) return false;
      Node* list = check_list(builder, holder());
      Node* value = builder.check_type(builder.get(instruction.a), type::kAny & ~type::kNullish);
      replace_present(builder, list, 1, lua_value_of(builder, value));
      return true;
    }
    default: return false;
  }
}

}  // namespace weft::jit
