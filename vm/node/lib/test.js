// node:test. lib/internal/test_runner has a file for each part.
const { defineLazily, named } = require("internal/objects");
const { currentTest, Suite, Test } = require("internal/test_runner/tests");

const owner = () => currentTest() ?? require("internal/test_runner/harness").rootOfProcess();

function definer(Kind) {
  const withOptions = forced => (name, options, action) => owner().add(Kind, [name, options, action], forced);
  const variants = ["skip", "todo", "only"].map(name => [name, withOptions({ [name]: true })]);
  return Object.assign(withOptions({}), Object.fromEntries(variants));
}

const [test, suite] = [definer(Test), definer(Suite)];
named("test", test);

for (const name of ["after", "afterEach", "before", "beforeEach"]) {
  test[name] = (action, options) => owner().addHook(name, action, options);
}
Object.assign(test, { describe: suite, it: test, suite, test });
test.run = options => require("internal/test_runner/files").run(options);

module.exports = defineLazily(test, { mock: () => new (require("internal/test_runner/mocks").MockTracker)() });
