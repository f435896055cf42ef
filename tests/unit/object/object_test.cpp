#include <map>
#include <random>
#include <string>

#include "tests/unit/object/test_space.h"

namespace weft {
namespace {

using Objects = SpaceTest;

TEST_F(Objects, ShortStringsAreInternedWeakly) {
  String* kept = keep(name("kept"));
  collect();
  size_t before = space.heap.bytes_in_use();
  for (int i = 0; i < 10000; i++) name("garbage " + std::to_string(i));
  collect();
  EXPECT_EQ(space.heap.bytes_in_use(), before);
  EXPECT_EQ(name("kept"), kept);
  EXPECT_EQ(name("x"), space.character('x'));
  EXPECT_EQ(name("")->length, 0U);
  std::string long_text(41, 'x');
  EXPECT_NE(name(long_text), name(long_text));
  EXPECT_TRUE(name(long_text)->equals(*name(long_text)));
  EXPECT_EQ(space.long_string(String::kMaxLength + 1), nullptr);
}

TEST_F(Objects, DenseKeysBecomeElementsInAnyOrder) {
  Object* backwards = make();
  Object* scattered = make();
  for (int i = 0; i < 5000; i++) {
    set(backwards, Value::integer(5000 - i), kOne);
    set(scattered, Value::integer(i * 1237 % 5000 + 1), kOne);
  }
  for (Object* object : {backwards, scattered}) {
    EXPECT_GT(object->elements->capacity, 5000U);
    EXPECT_EQ(object->border(), 5000);
  }
}

TEST_F(Objects, FarKeysStaySparse) {
  Object* object = make();
  for (int64_t key = 1; key < int64_t{1} << 40; key *= 2) set(object, Value::integer(key), kOne);
  set(object, Value::integer(1'000'000'000), kOne);
  EXPECT_LT(object->elements->capacity, 100U);
}

TEST_F(Objects, AQueueOrADictionaryOfSteadySizeDoesNotGrow) {
  Object* queue = keep(make());
  Object* dictionary = keep(make());
  for (int i = 1; i <= 200'000; i++) {
    set(queue, Value::integer(i), kOne);
    set(queue, Value::integer(i - 100), Value::nil());
    set(dictionary, name(std::to_string(i)), kOne);
    set(dictionary, name(std::to_string(i - 100)), Value::nil());
  }
  collect();
  EXPECT_EQ(size_of(queue), 100U);
  EXPECT_EQ(size_of(dictionary), 100U);
  EXPECT_LT(space.heap.bytes_in_use(), 100'000U);
}

TEST_F(Objects, TheBorderFollowsPushesAndPops) {
  Object* stack = make();
  for (int i = 1; i <= 300; i++) {
    set(stack, Value::integer(stack->border() + 1), kOne);
    ASSERT_EQ(stack->border(), i);
  }
  for (int i = 299; i >= 0; i--) {
    set(stack, Value::integer(stack->border()), Value::nil());
    ASSERT_EQ(stack->border(), i);
  }
}

TEST_F(Objects, TheBorderSearchDoesNotOverflow) {
  Object* object = make();
  for (int power = 62; power >= 0; power--) set(object, Value::integer(int64_t{1} << power), kOne);
  set(object, Value::integer(INT64_MAX), kOne);
  EXPECT_FALSE(object->get_integer(object->border()).is_nil());
}

TEST_F(Objects, ATraversalSurvivesClearingCollectingAndWatching) {
  Object* object = keep(make({{"a", kOne}, {"b", kOne}, {"c", kOne}}));
  for (int i = 0; i < 20; i++) {
    for (Value key : {Value(make()), Value::integer(i), Value(name("key" + std::to_string(i)))}) set(object, key, kOne);
  }
  size_t visited = 0;
  Value key, value;
  for (Object::Cursor cursor = 0; object->next(cursor, key, value); visited++) {
    if (key.is_string())
      object->set_name(space, key.as_string(), Value::nil());
    else
      set(object, key, Value::nil());
    if (visited == 30) watch_object(space, *object);
    if (key.is_cell()) space.roots = {object, key.as_cell()};
    collect();
    cursor = object->cursor_after(key).value();
  }
  EXPECT_EQ(visited, 63U);
  EXPECT_FALSE(object->cursor_after(name("never there")));
}

TEST_F(Objects, NamesBeyondTheLimitOfAShapeAreHashed) {
  Object* object = keep(make());
  constexpr int kFields = Shape::kMaxSharedSlots + 100;
  for (int i = 0; i < kFields; i++) put(object, "field" + std::to_string(i), Value::integer(i));
  collect();
  EXPECT_EQ(object->shape->slot_count, Shape::kMaxSharedSlots);
  for (int i = 0; i < kFields; i++) EXPECT_EQ(object->get(name("field" + std::to_string(i))).as_integer(), i);
}

class ObjectModel : public SpaceTest, public testing::WithParamInterface<unsigned> {
 protected:
  static constexpr int kKeys = 1200;

  // Each number stands for a different key. Most are remade at each use, and in either of their forms.
  Value key_for(int number) {
    if (number < 600) return random() % 2 ? Value::integer(number - 10) : Value::floating(number - 10);
    if (number < 700) return Value::integer(int64_t{number} << 22);
    if (number < 800) return Value::floating(number + 0.5);
    if (number < 1050) return name(std::to_string(number));
    if (number < 1100) return name(std::string(50, '-') + std::to_string(number));
    if (number < 1102) return Value::boolean(number % 2);
    Object*& object = object_keys[number];
    return object ? object : object = keep(make());
  }

  void compare(Object* object) {
    ASSERT_EQ(size_of(object), model.size());
    for (int number = 0; number < kKeys; number++) {
      Value value = object->get(key_for(number));
      ASSERT_EQ(!value.is_nil(), model.contains(number)) << number;
      if (!value.is_nil()) ASSERT_EQ(value.as_string()->view(), model[number]);
    }
    Value key, value;
    for (Object::Cursor cursor = 0; object->next(cursor, key, value);) {
      ASSERT_TRUE(object->get(key).is_identical(value));
      ASSERT_EQ(object->cursor_after(key), cursor);
    }
  }

  std::mt19937 random{GetParam()};
  std::map<int, std::string> model;
  std::map<int, Object*> object_keys;
};

TEST_P(ObjectModel, AgreesWithAMap) {
  Object* object = keep(make());
  for (int phase = 0; phase < 60; phase++) {
    unsigned first = random() % 3 == 0 ? 0 : random() % kKeys, width = 1 + random() % 500, removals = random() % 5;
    bool is_in_order = random() % 2;
    for (unsigned step = 0; step < 400; step++) {
      int number = static_cast<int>((first + (is_in_order ? step : random()) % width) % kKeys);
      Value key = key_for(number), value;
      if (random() % 4 < removals)
        model.erase(number);
      else
        value = name(model[number] = std::to_string(random()));
      if (key.is_string() && key.as_string()->is_interned() && random() % 2)
        object->set_name(space, key.as_string(), value);
      else
        set(object, key, value);

      int64_t border = object->border();
      ASSERT_TRUE(border == 0 || !object->get_integer(border).is_nil());
      ASSERT_TRUE(object->get_integer(border + 1).is_nil());
      if (random() % 150 == 0) space.heap.collect(gc::Collection::Scheduled);
    }
    if (random() % 8 == 0) object->set_metatable(space, random() % 2 ? make({{"Index", make()}}) : nullptr);
    if (random() % 40 == 0) watch_object(space, *object);
    ASSERT_NO_FATAL_FAILURE(compare(object));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, ObjectModel, testing::Range(1U, 13U));

}  // namespace
}  // namespace weft
