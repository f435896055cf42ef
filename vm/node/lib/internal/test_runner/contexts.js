// What the function of a test, of a suite or of a hook is given.
const { checkUint32, coded } = require("internal/errors");

const ASSERTIONS = `deepEqual deepStrictEqual doesNotMatch doesNotReject doesNotThrow equal fail ifError match
  notDeepEqual notDeepStrictEqual notEqual notStrictEqual ok rejects strictEqual throws`.split(/\s+/);

let testOf;

class SuiteContext {
  #test;

  static {
    testOf = context => context.#test;
  }

  constructor(test) {
    this.#test = test;
  }

  get signal() {
    return this.#test.signal;
  }
  get name() {
    return this.#test.name;
  }
  get fullName() {
    return this.#test.lineage.map(test => test.name).join(" > ");
  }
}

class TestContext extends SuiteContext {
  #assert;

  get error() {
    return testOf(this).error ?? null;
  }
  get passed() {
    return testOf(this).state !== "running" && !testOf(this).error;
  }
  get mock() {
    return (testOf(this).mocks ??= new (require("internal/test_runner/mocks").MockTracker)());
  }

  // These count towards the plan.
  get assert() {
    const counting =
      name =>
      (...values) => {
        testOf(this).assertionCount++;
        return require("assert")[name](...values);
      };
    return (this.#assert ??= Object.fromEntries(ASSERTIONS.map(name => [name, counting(name)])));
  }

  plan(count) {
    if (testOf(this).plan !== undefined) throw coded(Error, "ERR_TEST_FAILURE", "cannot set plan more than once");
    testOf(this).plan = checkUint32(count, "count");
  }
  diagnostic(message) {
    testOf(this).diagnostics.push(`${message}`);
  }
  runOnly(isOn) {
    testOf(this).runsOnlyMarked = Boolean(isOn);
  }
  skip(reason) {
    testOf(this).skip = reason || true;
  }
  todo(reason) {
    testOf(this).todo = reason || true;
  }
  test(name, options, action) {
    testOf(this).assertionCount++;
    return testOf(this).add(require("internal/test_runner/tests").Test, [name, options, action]);
  }
}

for (const kind of ["before", "after", "beforeEach", "afterEach"]) {
  TestContext.prototype[kind] = function (action, options) {
    testOf(this).addHook(kind, action, options);
  };
}

module.exports = { SuiteContext, TestContext };
