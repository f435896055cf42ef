#include <gtest/gtest.h>

#include <weft.hpp>

namespace {

template <class Body>
weft::Error error_of(Body body) {
  try {
    body();
  } catch (const weft::Error& error) {
    return error;
  }
  throw std::logic_error("nothing was thrown");
}

TEST(Wrapper, ConvertsAndCalls) {
  weft::Runtime runtime;
  weft::Value join = runtime.eval(WEFT_JS, "join", "(...all) => all.map(String).join()");
  EXPECT_EQ(join(1, 2.5, true, nullptr, "a", std::string("b\0c", 3), runtime.value(INT64_MAX)).string(),
            std::string("1,2.5,true,undefined,a,b") + '\0' + "c,9223372036854775807");
  EXPECT_EQ(join().string(), "");
  weft::Value list = runtime.array(WEFT_JS);
  list.set(0, "first");
  EXPECT_EQ(list.call_method("push", 0.5).integer(), 2);
  EXPECT_EQ(list[1].number(), 0.5);
  EXPECT_EQ(list.keys().length(), 2);
  EXPECT_EQ(list.describe(), "[ 'first', 0.5 ]");
  EXPECT_EQ(runtime.globals(WEFT_LUA)["string"]["upper"]("a").string(), "A");
}

TEST(Wrapper, ThrowsFailures) {
  weft::Runtime runtime;
  weft::Error error = error_of([&] { runtime.eval(WEFT_LUA, "bad.lua", "error('boom')"); });
  EXPECT_STREQ(error.what(), "bad.lua:1: boom");
  EXPECT_NE(error.traceback.find("bad.lua:1: in main chunk"), std::string::npos);
  EXPECT_EQ(error_of([&] { runtime.eval(WEFT_LUA, "exit", "os.exit(3)"); }).exit_status, 3);
  EXPECT_EQ(error_of([&] { runtime.value("a").integer(); }).kind, WEFT_ERROR_ARGUMENT);
  EXPECT_EQ(error_of([] { weft::Runtime tiny({1, 0, 0}); }).kind, WEFT_ERROR_ARGUMENT);
  weft::Runtime other;
  EXPECT_EQ(error_of([&] { runtime.array(WEFT_LUA).set(0, other.array(WEFT_LUA)); }).kind, WEFT_ERROR_ARGUMENT);
}

TEST(Wrapper, ExceptionsBecomeErrorsOfScripts) {
  weft::Runtime runtime;
  weft::Value globals = runtime.globals(WEFT_JS);
  globals.set("apply", runtime.function("apply", [](const weft::Arguments& all) { return all.at(0)(); }));
  globals.set("fail", runtime.function("fail", [](const weft::Arguments&) { throw std::runtime_error("100%s"); }));
  EXPECT_EQ(runtime.eval(WEFT_JS, "a", "apply(() => ({n: 'kept'})).n").string(), "kept");
  EXPECT_EQ(runtime.eval(WEFT_JS, "b", "try { apply(fail) } catch (error) { error.message }").string(), "100%s");
  EXPECT_TRUE(runtime.eval(WEFT_JS, "c", "try { apply(() => { throw Math }) } catch (e) { e === Math }").boolean());
  EXPECT_EQ(error_of([&] { runtime.eval(WEFT_JS, "d", "apply()"); }).kind, WEFT_ERROR_SCRIPT);
  runtime.set_time_limit(0.05);
  EXPECT_EQ(error_of([&] { runtime.eval(WEFT_JS, "e", "for (;;) try { apply(() => { for (;;); }) } catch {}"); }).kind,
            WEFT_ERROR_TIME);
}

TEST(Wrapper, ValuesReleaseThemselves) {
  weft::Runtime runtime;
  weft::Value weak = runtime.eval(WEFT_LUA, "weak", "setmetatable({}, {__mode = 'v'})"), copy;
  {
    weft::Value held = runtime.object(WEFT_LUA);
    weak.set("held", held);
    copy = held;
  }
  runtime.collect();
  EXPECT_EQ(weak["held"].type(), WEFT_TYPE_OBJECT);
  copy = {};
  runtime.collect();
  EXPECT_EQ(weak["held"].type(), WEFT_TYPE_NIL);
}

struct Button {
  void listen(const weft::Arguments& arguments) { listener = arguments.at(0); }
  weft::Value press(const weft::Arguments&) { return listener(++*presses); }

  std::shared_ptr<int> presses;
  weft::Value listener;
};

const weft_method kButtonMethods[] = {
    {"listen", weft::method<Button, &Button::listen>}, {"press", weft::method<Button, &Button::press>}, {}};
const weft_class kButton = {"Button", kButtonMethods, weft::destroy<Button>};

TEST(Wrapper, ObjectsOwnValues) {
  auto presses = std::make_shared<int>();
  {
    weft::Runtime runtime;
    weft::Value button = runtime.wrap(kButton, new Button{presses, {}});
    runtime.define_module("button", button);
    runtime.define_module("setup", WEFT_LUA, "require('button'):listen(function(n) return 'press ' .. n end)");
    EXPECT_EQ(runtime.eval(WEFT_JS, "main", "require('setup'); require('button').press()").string(), "press 1");
    EXPECT_EQ(button.unwrap<Button>(kButton).presses, presses);
  }
  EXPECT_EQ(presses.use_count(), 1);
}

TEST(Wrapper, SettlesPromises) {
  weft::Runtime runtime;
  auto [promise, resolve, reject] = runtime.promise();
  weft::Value next = promise.call_method("then", runtime.eval(WEFT_LUA, "next", "function(n) return n + 1 end"));
  EXPECT_FALSE(runtime.poll());
  resolve(1);
  runtime.run_loop();
  EXPECT_EQ(next.await().integer(), 2);
}

}  // namespace
