// A sample of the rules that the headers of vm/object and vm/stack assert.
#include <gtest/gtest.h>

#include "vm/lua/state.h"
#include "vm/stack/builtin.h"
#include "vm/stack/call.h"
#include "vm/stack/coroutine.h"

namespace weft {
namespace {

class AssertionsDeathTest : public testing::Test {
 protected:
  AssertionsDeathTest() { lua::State::install(runtime); }
  void SetUp() override {
    if (!kHasAssertions) GTEST_SKIP() << "This build has no assertions.";
  }

  Runtime runtime{Options{}};
};

TEST_F(AssertionsDeathTest, ACastNeedsItsTag) {
  EXPECT_DEATH((void)Value::floating(1).as_integer(), "has_right_tag");
  EXPECT_DEATH((void)Value(runtime.string("text")).as_object(), "has_right_tag");
  EXPECT_DEATH(Function::of(Object::create(runtime)), "is_callable_instance");
}

TEST_F(AssertionsDeathTest, ASlotIsWithinItsArray) {
  Object* object = Object::create(runtime);
  ASSERT_TRUE(object->reserve_elements(runtime, 3));
  SlotArray& elements = *object->elements;
  EXPECT_TRUE(elements[elements.capacity - 1].is_nil());
  EXPECT_DEATH(elements[elements.capacity], "index < capacity");
}

TEST_F(AssertionsDeathTest, AStoreToACountedSlotIsLogged) {
  Box* box = Box::create(runtime, Value::nil());
  runtime.heap.retain(*box);
  runtime.collect_now(gc::Collection::Full);
  EXPECT_DEATH(runtime.heap.log_cell(*Box::create(runtime, box)), "is_counted");
}

TEST_F(AssertionsDeathTest, NilIsNoKey) {
  EXPECT_DEATH((void)Object::create(runtime)->set(runtime, Value::nil(), Value::integer(1)), "key.is_nil");
}

TEST_F(AssertionsDeathTest, OnlyAnEmbeddedFunctionHasAFlavor) {
  static constexpr Builtin kNothing("", [](Thread&, Arguments) { return Returned::none(); });
  EXPECT_DEATH(Function::create(runtime, &kNothing, 0)->flavor(), "is_embedded");
}

TEST_F(AssertionsDeathTest, NothingCollectsOrCallsWhereThatIsForbidden) {
  NoCollectionScope no_collection(runtime);
  EXPECT_DEATH(runtime.collect_now(gc::Collection::Full), "may_collect");
  EXPECT_DEATH(runtime.run([](Thread&) {}), "may_run_script");
}

TEST_F(AssertionsDeathTest, OnlyTheRunningThreadCalls) {
  EXPECT_DEATH((void)call_native(*runtime.main_thread, [](Thread&) {}), "may_run_script");
}

TEST_F(AssertionsDeathTest, TheMainThreadDoesNotYield) {
  EXPECT_DEATH(runtime.run([](Thread& thread) { (void)yield(thread, {}); }), "is_yieldable");
}

TEST_F(AssertionsDeathTest, ALanguageIsAddedOnce) {
  EXPECT_DEATH(runtime.add_language(std::make_unique<lua::State>(lua::Realm::of(*runtime.main_thread))), "has\\(");
}

}  // namespace
}  // namespace weft
