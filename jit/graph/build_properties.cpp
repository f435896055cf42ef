// Access by name. The inline cache says which shapes come; access_plan.h says what to do for each.
#include <algorithm>

#include "jit/graph/builder.h"
#include "jit/graph/helpers.h"
#include "jit/graph/shape_groups.h"
#include "vm/object/access_plan.h"

namespace weft::jit {
namespace {

Node* has_one_of(Compilation& assembler, Node* object, const std::vector<Shape*>& shapes) {
  Node* shape = assembler.load(object, field::kShape);
  Node* matches = assembler.boolean(false);
  for (Shape* candidate : shapes)
    matches = assembler.either(matches, assembler.identical(shape, assembler.shape(candidate)));
  return matches;
}

}  // namespace

void Builder::check_shapes(Node* object, const std::vector<Shape*>& shapes) {
  // A watchpoint fires if a watched table changes its shape, so a constant one needs no check.
  Shape* known = object->is_constant() && object->is(type::kObject) ? object->constant().as_object()->shape : nullptr;
  if (known != nullptr && known->watch != nullptr && std::ranges::count(shapes, known) != 0)
    return depend_on_shape(*known, assembler.request.dependent);
  guard(has_one_of(assembler, object, shapes));
}

std::vector<Shape*> Builder::shapes_to_expect(Node* object, Type wanted) {
  const auto& cache = feedback<PropertyCache>();
  if (!may_guess()) return {};
  if (object->is_constant() && object->is(wanted)) {
    Object& known = *object->constant().as_any_object();
    if (known.shape->has(Shape::kRetired)) known.refresh_shape(assembler.runtime);
    return {known.shape};
  }
  // A base class's constructor meets every subclass, but where it is inlined only one.
  auto likely = assembler.likely_shapes.find(unchecked(object));
  if (cache.megamorphic && likely != assembler.likely_shapes.end() && object->is(wanted)) {
    guess_from_here();
    return {likely->second};
  }
  if (cache.megamorphic || !is_subset(cache.receivers & object->type, wanted)) return {};
  std::vector<Shape*> shapes;
  for (const PropertyCase& known : std::span(cache.cases, cache.case_count)) {
    bool is_wanted = (known.shape->object_class != nullptr) == (wanted == type::kInstance);
    if (is_wanted && !known.shape->has(Shape::kRetired)) shapes.push_back(known.shape);
  }
  return shapes;
}

Place Builder::slot_place(Node* object, const Shape& shape, int32_t slot, const String* name) {
  if (slot < shape.inline_capacity) return place_of_property(object, name, Object::bytes_for(slot));
  return place_of_property(assembler.annex_of(object), name, Annex::offset_of(slot - shape.inline_capacity));
}

Node* Builder::dispatch_on_shape(Node* object, std::span<const std::vector<Shape*>> groups,
                                 const std::function<Node*(size_t)>& arm, size_t first) {
  if (first + 1 == groups.size()) {
    check_shapes(object, groups[first]);
    return arm(first);
  }
  return if_else(
      has_one_of(assembler, object, groups[first]), [&] { return arm(first); },
      [&] { return dispatch_on_shape(object, groups, arm, first + 1); });
}

// If this site has only ever seen one table, that table is treated as a constant from here on, and so are its methods.
Node* Builder::pin_singleton(Node* receiver) {
  if (receiver->is_constant()) return receiver;
  std::vector<Shape*> shapes = shapes_to_expect(receiver, type::kObject);
  Object* singleton = shapes.size() == 1 ? singleton_of(*shapes[0]) : nullptr;
  if (singleton == nullptr) return receiver;
  Node* constant = assembler.constant(singleton);
  Node* object = check_type(receiver, type::kObject);
  guard(assembler.identical(object, constant));
  refine(object, constant);
  return constant;
}

// Null unless watchpoints can vouch for the value.
Node* Builder::load_constant_property(Node* receiver, String* name) {
  const auto& cache = feedback<PropertyCache>();
  Value value = Value::absent();
  if (receiver->is_constant() && receiver->is(type::kObject)) {
    Object& object = *receiver->constant().as_object();
    // A table of functions is a module or a class. Other data is too likely to change.
    if (!object.shape->has(Shape::kWatched) && object.get_name(name).is_function())
      watch_object(assembler.runtime, object);
    if (object.shape->has(Shape::kWatched))
      value = constant_field(assembler.runtime, object, name, assembler.request.dependent);
    if (value.is_nil()) return nullptr;
  } else if (receiver->is(type::kString) || (cache.receivers == type::kString && may_guess())) {
    Object& stand_in = *assembler.runtime.stand_in(Tag::String);
    assembler.hold(&stand_in);
    if (!stand_in.shape->may_have(Override::Index)) return nullptr;
    value = plan_load(assembler.runtime, *stand_in.shape, name, assembler.request.dependent).inherited;
    if (!value.is_absent()) check_type(receiver, type::kString);
  }
  return value.is_absent() ? nullptr : assembler.constant(value);
}

Node* Builder::load_property(Node* receiver, String* name) {
  const auto& cache = feedback<PropertyCache>();
  if (cache.receivers == 0) {
    exit(ExitReason::kUnreached);
    return assembler.nil();
  }
  receiver = pin_singleton(receiver);
  if (Node* constant = load_constant_property(receiver, name)) return constant;
  std::vector<Shape*> shapes = shapes_to_expect(receiver, type::kObject);
  if (shapes.empty()) return generic_value();
  Node* object = check_type(receiver, type::kObject);

  bool saw_nil =
      cache.megamorphic || std::ranges::any_of(std::span(cache.cases, cache.case_count), &PropertyCase::saw_nil);
  ShapeGroups<LoadPlan> groups;
  for (Shape* shape : shapes) {
    LoadPlan plan{shape->find(name), Value::absent()};
    if (saw_nil || plan.slot == Shape::kNoSlot || !shape->may_have(Override::Index)) {
      plan = plan_load(assembler.runtime, *shape, name, assembler.request.dependent);
    }
    groups.add(shape, plan, [&](const LoadPlan& other, const Shape& other_shape) {
      return other.inherited.is_identical(plan.inherited) &&
             (!plan.inherited.is_absent() || other_shape.overrides == shape->overrides);
    });
  }
  return dispatch_on_shape(object, groups.shapes, [&](size_t group) {
    const LoadPlan& plan = groups.plans[group];
    const Shape& shape = *groups.shapes[group][0];
    if (plan.slot == Shape::kNoSlot) {
      if (!plan.inherited.is_absent()) return assembler.constant(plan.inherited);
      return shape.may_have(Override::Index) ? generic_value()
                                             : assembler.call(helper::get_name(), {object, assembler.constant(name)});
    }
    Node* value = assembler.load_slot(slot_place(object, shape, plan.slot, name));
    if (plan.inherited.is_nil()) return value;
    if (!saw_nil) return check_type(value, type::kPresent);
    if (!plan.inherited.is_absent())
      return assembler.select(assembler.is_nil(value), assembler.constant(plan.inherited), value);
    return if_else(assembler.is_nil(value), [&] { return generic_value(); }, [&] { return value; });
  });
}

void Builder::store_by_plan(Node* object, Shape& shape, String* name, const StorePlan& plan, Node* value) {
  if (plan.new_overflow_capacity != 0)
    assembler.call(helper::grow_overflow(), {object, assembler.integer(plan.new_overflow_capacity)});
  Place place = slot_place(object, shape, plan.slot, name);
  if (!plan.replaces_nil) check_type(assembler.load_slot(place), type::kPresent);
  Node* store = assembler.store_slot(place, value);
  if (plan.next_shape != nullptr) {
    store->old_type = type::kNil;
    assembler.store(object, field::kShape, assembler.shape(plan.next_shape));
    auto likely = assembler.likely_shapes.find(unchecked(object));
    if (likely != assembler.likely_shapes.end() && likely->second == &shape) likely->second = plan.next_shape;
  }
  did_effect();
}

void Builder::store_property(Node* receiver, String* name, Node* value) {
  const auto& cache = feedback<PropertyCache>();
  if (cache.receivers == 0) return exit(ExitReason::kUnreached);
  receiver = pin_singleton(receiver);
  ShapeGroups<StorePlan> groups;
  for (Shape* shape : shapes_to_expect(receiver, type::kObject)) {
    std::optional<StorePlan> plan = plan_store(assembler.runtime, *shape, name, assembler.request.dependent);
    if (!plan || (!plan->replaces_nil && cache.saw_override)) return build_generic();
    groups.add(shape, *plan, [&](const StorePlan& other, const Shape&) {
      return other.next_shape == plan->next_shape && other.replaces_nil == plan->replaces_nil;
    });
  }
  if (groups.plans.empty()) return build_generic();
  Node* object = check_type(receiver, type::kObject);

  dispatch_on_shape(object, groups.shapes, [&](size_t group) {
    store_by_plan(object, *groups.shapes[group][0], name, groups.plans[group], value);
    return nullptr;
  });
}

}  // namespace weft::jit
