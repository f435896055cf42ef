#include "tests/unit/object/test_space.h"

namespace weft {
namespace {

class WeakObjects : public SpaceTest {
 protected:
  Object* make_weak(const char* mode) { return keep(make_with(make({{"Mode", name(mode)}}))); }
};

TEST_F(WeakObjects, LoseDeadValuesInEveryPartButKeepStrings) {
  Object* table = make_weak("v");
  for (const char* key : {"inline", "second", "overflow"}) put(table, key, make());
  set(table, kOne, make());
  set(table, make(), make());
  set(table, kTwo, name("a string"));
  put(table, "kept", keep(make()));
  collect();
  EXPECT_EQ(size_of(table), 2U);
}

TEST_F(WeakObjects, TakeAModeThatIsSetLater) {
  Object* table = keep(make_with(make()));
  set(table, make(), kOne);
  collect();
  EXPECT_EQ(size_of(table), 1U);
  put(table->metatable(), "Mode", name("k"));
  collect();
  EXPECT_EQ(size_of(table), 0U);
}

TEST_F(WeakObjects, ALongChainOfEphemeronsLivesAndDiesWithItsHead) {
  for (bool is_reversed : {false, true}) {
    Object* table = make_weak("k");
    Object* first = make();
    Object* last = first;
    for (int i = 0; i < 200'000; i++) {
      Object* previous = std::exchange(last, make());
      set(table, is_reversed ? last : previous, is_reversed ? previous : last);
    }
    Object* head = keep(is_reversed ? last : first);
    collect();
    EXPECT_EQ(size_of(table), 200'000U);
    drop(head);
    collect();
    EXPECT_EQ(size_of(table), 0U);
  }
}

TEST_F(WeakObjects, ValuesAreClearedBeforeFinalizationAndKeysAfter) {
  Object* by_value = make_weak("v");
  Object* by_key = make_weak("k");
  Object* dying = make_with(make({{"Finalize", kOne}}));
  set(by_value, kOne, dying);
  set(by_key, dying, make({{"owner", dying}}));
  collect();
  EXPECT_EQ(space.heap.next_to_finalize(), dying);
  EXPECT_EQ(size_of(by_value), 0U);
  EXPECT_TRUE(by_key->get(dying).is_object());
  collect();
  EXPECT_EQ(size_of(by_key), 0U);
}

TEST_F(WeakObjects, AWeakMetatableCanLoseItsPrototype) {
  Object* metatable = make_weak("v");
  put(metatable, "Index", make({{"x", kOne}}));
  Object* object = keep(make_with(metatable));
  EXPECT_TRUE(plan_load(space, *object->shape, name("x"), dependent).inherited.is_identical(kOne));
  collect();
  EXPECT_GT(dependent->invalidations, 0);
  object->refresh_shape(space);
  EXPECT_FALSE(object->shape->may_have(Override::Index));
  EXPECT_TRUE(constant_field(space, *metatable, name("x"), dependent).is_absent());
}

}  // namespace
}  // namespace weft
