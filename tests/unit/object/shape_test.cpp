#include <random>
#include <string>

#include "tests/unit/object/test_space.h"
#include "vm/object/function.h"

namespace weft {
namespace {

class Shapes : public SpaceTest {
 protected:
  LoadPlan load(Object* object, const char* key) {
    return plan_load(space, *object->shape, keep(name(key)), dependent);
  }
  std::optional<StorePlan> store(Object* object, const char* key) {
    return plan_store(space, *object->shape, name(key), dependent);
  }
  bool was_invalidated() { return std::exchange(dependent->invalidations, 0) > 0; }
};

TEST_F(Shapes, MetatablesThatDoTheSameGiveOneShape) {
  Object* prototype = make();
  Object* first = make({{"x", kOne}});
  Object* second = make({{"x", kOne}});
  first->set_metatable(space, make({{"Index", prototype}}));
  second->set_metatable(space, make({{"other", kOne}, {"Index", prototype}}));
  EXPECT_EQ(first->shape, second->shape);
  EXPECT_NE(first->metatable(), second->metatable());
  first->set_metatable(space, nullptr);
  EXPECT_EQ(first->metatable(), nullptr);
  EXPECT_FALSE(first->shape->has(Shape::kHasMetatable));
}

TEST_F(Shapes, AttributesPartTheTreeAndSurviveAChangeOfFlags) {
  Shape& empty = *space.shapes.empty(2);
  Shape* plain = space.shapes.with_name(empty, name("x"));
  Shape* hidden = space.shapes.with_name(empty, name("x"), kHidden);
  EXPECT_NE(plain, hidden);
  EXPECT_EQ(hidden, space.shapes.with_name(empty, name("x"), kHidden));
  Shape* sealed = space.shapes.with_flag(*space.shapes.with_name(*hidden, name("y"), kReadOnly), Shape::kNotExtensible);
  EXPECT_EQ(sealed->attributes_at(0), kHidden);
  EXPECT_EQ(sealed->attributes_at(1), kReadOnly);
  EXPECT_EQ(plain->attributes_at(0), kPlain);
}

TEST_F(Shapes, AnErasedKeyComesBackLast) {
  HashPart& table = *HashPart::create(space.heap, 4);
  for (const char* key : {"a", "b"}) ASSERT_TRUE(table.add(space.heap, name(key), kOne));
  table.erase(space.heap, *table.find_name(name("a")));
  ASSERT_TRUE(table.add(space.heap, name("a"), kTwo, kHidden));
  EXPECT_EQ(table.find_name(name("a")), &table.entries().back());
  EXPECT_EQ(table.entries().back().attributes, kHidden);
}

TEST_F(Shapes, UnusedOnesAreFreed) {
  make();
  collect();
  size_t before = space.heap.bytes_in_use();
  for (int i = 0; i < 6000; i++) put(keep(instance_of(make())), "field" + std::to_string(i), kOne);
  collect();
  space.roots.clear();
  collect();
  EXPECT_EQ(space.heap.bytes_in_use(), before);
}

TEST_F(Shapes, ANewOverrideRetiresTheBehaviorUntilARefresh) {
  for (int i = 0; i < 200; i++) {
    Object* self = make();
    Object* object = make_with(self);
    put(self, "Index", self);
    ASSERT_TRUE(object->shape->has(Shape::kRetired));
    ASSERT_FALSE(store(object, "x"));
    object->refresh_shape(space);
    ASSERT_EQ(object->shape, make_with(self)->shape);
    ASSERT_EQ(object->shape->overrides, override_bit(Override::Index));
  }
}

TEST_F(Shapes, AMetatableThatKeepsChangingStopsInvalidating) {
  Object* metatable = make({{"Index", make()}});
  Object* object = make_with(metatable);
  for (int i = 0; i < 1000; i++) {
    object->refresh_shape(space);
    load(object, "x");
    put(metatable, "NewIndex", i % 2 ? Value::nil() : kOne);
    ASSERT_TRUE(i % 2 || object->shape->may_have(Override::NewIndex));
  }
  EXPECT_LT(dependent->invalidations, 100);
}

TEST_F(Shapes, InheritedValuesAreConstantUntilTheChainChanges) {
  Object* base = make({{"method", kOne}});
  Object* derived = instance_of(base);
  Object* object = instance_of(derived);
  EXPECT_TRUE(load(object, "method").inherited.is_identical(kOne));
  EXPECT_TRUE(load(object, "missing").inherited.is_nil());
  put(base, "method", kOne);
  put(base, "unrelated", kOne);
  EXPECT_FALSE(was_invalidated());

  set(derived, name("method"), kTwo);
  EXPECT_TRUE(was_invalidated());
  EXPECT_TRUE(load(object, "method").inherited.is_identical(kTwo));
  put(derived, "method", kOne);
  EXPECT_TRUE(was_invalidated());
  EXPECT_TRUE(load(object, "method").inherited.is_absent());

  load(object, "missing");
  derived->set_metatable(space, make({{"Index", kOne}}));
  EXPECT_TRUE(was_invalidated());
  EXPECT_TRUE(load(object, "missing").inherited.is_absent());
}

TEST_F(Shapes, ALoopOfPrototypesHasNoPlan) {
  Object* object = make();
  object->set_metatable(space, make({{"Index", object}}));
  EXPECT_TRUE(load(object, "missing").inherited.is_absent());
}

TEST_F(Shapes, TheDeathOfAPrototypeRetiresItsBehavior) {
  Object* object = instance_of(make());
  Shape* shape = keep(object->shape);
  load(object, "x");
  collect();
  EXPECT_TRUE(shape->has(Shape::kRetired));
  EXPECT_TRUE(was_invalidated());
}

TEST_F(Shapes, StorePlansMatchWhatAStoreDoes) {
  Object* object = make({{"a", kOne}, {"b", kOne}});
  StorePlan plan = store(object, "c").value();
  put(object, "c", kOne);
  EXPECT_EQ(plan.next_shape, object->shape);
  EXPECT_EQ(plan.slot, 2);
  EXPECT_EQ(plan.new_overflow_capacity, object->annex().overflow_capacity());
  EXPECT_EQ(store(object, "d")->new_overflow_capacity, 0U);

  EXPECT_FALSE(store(make_with(make({{"NewIndex", kOne}})), "a"));
  EXPECT_FALSE(store(instance_of(object)->metatable(), "Index"));
  watch_object(space, *object);
  EXPECT_FALSE(store(object, "a"));
  put(object, "a", kTwo);
  EXPECT_TRUE(store(object, "a"));
}

TEST_F(Shapes, MetatablePlansMatchWhatSettingOneDoes) {
  Object* prototype = make();
  Object* metatable = make({{"Index", prototype}});
  Object* object = make();
  auto general = plan_set_prototype(space, *object->shape, *metatable->shape, *prototype, dependent).value();
  auto particular = plan_set_metatable(space, *object->shape, *metatable, dependent).value();
  object->set_metatable(space, metatable);
  for (MetatablePlan plan : {general, particular}) {
    EXPECT_EQ(plan.object_shape, object->shape);
    EXPECT_EQ(plan.metatable_shape, metatable->shape);
  }
  put(metatable, "Finalize", kOne);
  EXPECT_TRUE(was_invalidated());
  EXPECT_FALSE(plan_set_metatable(space, *make()->shape, *metatable, dependent));
}

TEST_F(Shapes, CellsNotifyTheirDependents) {
  Box* box = keep(Box::create(space, kOne));
  box->watch();
  space.depend_on(*box, dependent);
  box->set(space, kTwo);
  EXPECT_TRUE(was_invalidated());
  EXPECT_EQ(box->history(), Box::kMutable);

  space.depend_on(*space.stand_in(Tag::Float), dependent);
  space.set_metatable_of(kOne, make());
  EXPECT_TRUE(was_invalidated());

  space.depend_on(*make(), dependent);
  collect();
  EXPECT_TRUE(was_invalidated());
}

TEST_F(Shapes, AWatchpointFiresEachLivingDependentOnce) {
  Watchpoint watchpoint;
  auto other = std::make_shared<CountingDependent>();
  for (int i = 0; i < 100; i++)
    for (const auto& each : {dependent, other, std::make_shared<CountingDependent>()}) watchpoint.add(each);
  watchpoint.fire();
  watchpoint.fire();
  EXPECT_EQ(dependent->invalidations, 1);
  EXPECT_EQ(other->invalidations, 1);
}

// Whatever happens to a few objects that serve as each other's metatables and prototypes, a plan that has not been
// invalidated gives what a lookup gives.
TEST_F(Shapes, PlansAgreeWithLookupsUnderRandomChanges) {
  struct Cached {
    Shape* shape;
    String* key;
    LoadPlan plan;
    std::shared_ptr<CountingDependent> dependent;
  };
  String* keys[] = {name("a"), name("b"), name("c"), name("Index"), name("Index"), name("NewIndex")};
  auto look_up = [&](Object* object, String* key) {
    for (int length = 0; length < 100; length++) {
      if (Value own = object->get_name(key); !own.is_nil() || !object->metatable()) return own;
      Value next = space.override_of(*object->metatable(), Override::Index);
      if (!next.is_object()) return next.is_nil() ? next : Value::absent();
      object = next.as_object();
    }
    return Value::absent();
  };

  std::mt19937 random(7);
  size_t checked = 0;
  for (int round = 0; round < 400; round++) {
    space.roots.clear();
    std::vector<Object*> objects(6);
    for (Object*& object : objects) object = keep(make());
    std::vector<Cached> cache;
    for (int step = 0; step < 80; step++) {
      Object* object = objects[random() % objects.size()];
      Object* other = objects[random() % objects.size()];
      String* key = keys[random() % std::size(keys)];
      Value value = random() % 5 == 0 ? Value::nil() : random() % 5 == 0 ? kOne : other;
      switch (random() % 16) {
        case 0: set(object, key, value); break;
        case 1 ... 4: object->set_name(space, key, value); break;
        case 5 ... 7: object->set_metatable(space, value.is_object() ? other : nullptr); break;
        case 8 ... 9: object->refresh_shape(space); break;
        case 10: collect(); break;
        default:
          Cached& cached =
              cache.emplace_back(Cached{keep(object->shape), key, {}, std::make_shared<CountingDependent>()});
          cached.plan = plan_load(space, *cached.shape, key, cached.dependent);
      }
      for (Object* each : objects) {
        if (each->metatable())
          ASSERT_EQ(space.behaviors.overrides_of(*each->metatable()).overrides & ~each->shape->overrides, 0);
        for (const Cached& cached : cache) {
          if (cached.shape != each->shape || cached.dependent->invalidations > 0) continue;
          Value planned = cached.plan.slot == Shape::kNoSlot ? Value::nil() : each->slot(cached.plan.slot).get();
          if (planned.is_nil()) planned = cached.plan.inherited;
          if (planned.is_absent()) continue;
          ASSERT_TRUE(planned.is_identical(look_up(each, cached.key))) << round << ":" << step;
          checked++;
        }
      }
    }
  }
  EXPECT_GT(checked, 10000U);
}

}  // namespace
}  // namespace weft
