// The tree of tests and suites, and the running of them. Its root is root.js's.
const { addAbortListener } = require("events");
const { runWith, storeOf, withStore } = require("internal/async_context/stores");
const { abortError, checkNumber, checkSignal, checkType, checkUint32, invalidType } = require("internal/errors");
const { SuiteContext, TestContext } = require("internal/test_runner/contexts");
const { failure, isCancellation } = require("internal/test_runner/failures");

const LONGEST_TIMEOUT = 2 ** 31 - 1;
const CURRENT = Symbol("current test");

const currentTest = () => storeOf(CURRENT);
const now = () => Number(process.hrtime.bigint()) / 1e6;

function readLimits({ timeout, signal }, usualTimeout) {
  const isLimited = timeout !== undefined && timeout !== null && timeout !== Infinity;
  if (isLimited) checkNumber(timeout, "options.timeout", 0, LONGEST_TIMEOUT);
  return { timeout: timeout ?? usualTimeout, signal: checkSignal(signal) };
}

function readConcurrency(concurrency, usual) {
  if (concurrency === undefined || concurrency === null) return usual;
  if (typeof concurrency === "boolean") return concurrency ? Infinity : 1;
  if (typeof concurrency !== "number")
    throw invalidType("options.concurrency", "one of type boolean or number", concurrency);
  return checkUint32(concurrency, "options.concurrency", 1);
}

// A reason, true, or undefined.
const readMark = mark => (mark === "" ? true : mark || undefined);

// Of the script's call that is under way.
function locate() {
  const { prepareStackTrace } = Error;
  const holder = {};
  if (!Reflect.set(Error, "prepareStackTrace", (error, sites) => sites)) return {};
  Error.captureStackTrace(holder);
  const site = holder.stack.find?.(each => each.getFileName());
  Error.prepareStackTrace = prepareStackTrace;
  return site ? { line: site.getLineNumber(), column: site.getColumnNumber(), file: site.getFileName() } : {};
}

// A function with a second parameter says by that when it is done.
async function callAndWait(action, context) {
  if (action.length < 2) return action.call(context, context);
  let done;
  const called = new Promise((resolve, reject) => (done = error => (error ? reject(error) : resolve())));
  let count = 0;
  const result = action.call(context, context, error => {
    if (++count > 1) throw failure("multipleCallbackInvocations", "callback invoked multiple times");
    done(error);
  });
  if (typeof result?.then !== "function") return called;
  called.catch(() => {});
  throw failure("callbackAndPromisePresent", "passed a callback but also returned a Promise");
}

// Calls `stop` with a failure if either limit is reached. Gives a function that lifts them.
function enforce({ timeout, signal }, stop) {
  const onAbort = () => stop(failure("testAborted", signal.reason ?? abortError()));
  const onTimeout = () => stop(failure("testTimeoutFailure", `test timed out after ${timeout}ms`));
  if (signal?.aborted) onAbort();
  const listener = signal && !signal.aborted ? addAbortListener(signal, onAbort) : undefined;
  const timer = timeout === Infinity ? undefined : setTimeout(onTimeout, timeout).unref();
  return () => {
    clearTimeout(timer);
    listener?.[Symbol.dispose]();
  };
}

const wrap = (type, error) => (error?.code === "ERR_TEST_FAILURE" ? error : failure(type, error));

class Test {
  children = [];
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  diagnostics = [];
  error = undefined;
  state = "waiting"; // Then "running", "ending" while its last hooks run, and "done".
  duration = 0;
  runsOnlyMarked = false;
  plan = undefined;
  assertionCount = 0;
  mocks = undefined;

  #startedCount = 0;
  #runningCount = 0;
  #preparation = Promise.resolve(); // Its `before` hooks.
  #aborter = new AbortController();
  #context;
  #onStop;
  #onDone;
  done = new Promise(resolve => (this.#onDone = resolve));
  #stopped = new Promise(resolve => (this.#onStop = resolve));

  constructor(parent, name, options, action) {
    this.parent = parent;
    this.root = parent?.root ?? this;
    this.nesting = parent ? parent.nesting + 1 : -1;
    this.name = name;
    this.action = action;
    this.limits = readLimits(options, parent?.parent ? parent.limits.timeout : Infinity);
    this.concurrency = readConcurrency(options.concurrency, parent?.concurrency ?? 1);
    this.skip = readMark(options.skip);
    this.todo = readMark(options.todo) || (parent?.todo && true) || undefined;
    this.isMarked = Boolean(options.only);
    if (options.plan !== undefined) this.context.plan(options.plan);
    this.location = locate();
  }

  get context() {
    return (this.#context ??= this.isSuite ? new SuiteContext(this) : new TestContext(this));
  }
  get signal() {
    return this.#aborter.signal;
  }
  // The outermost first, without the root.
  get lineage() {
    return this.parent ? [...this.parent.lineage, this] : [];
  }
  get isIdle() {
    return this.#runningCount === 0 && this.#startedCount === this.children.length;
  }

  // Each of a name, options and a function may be left out. Gives a promise of the end.
  add(Kind, given, forced = {}) {
    const [action, options] = ["function", "object"].map(type => given.find(value => typeof value === type && value));
    const name = (typeof given[0] === "string" && given[0]) || action?.name || "<anonymous>";
    const isLate = this.parent && (this.state === "ending" || this.state === "done");
    const child = new Kind(isLate ? this.root : this, name, { ...options, ...forced }, action);
    if (isLate) child.stop(failure("parentAlreadyFinished", "test could not be started because its parent finished"));
    child.parent.adopt(child);
    return this.isSuite ? Promise.resolve() : child.done;
  }

  adopt(child) {
    this.children.push(child);
    this.root.tell("test:enqueue", child);
    child.collect?.();
    this.#startChildren();
  }

  addHook(kind, action, options = {}) {
    const hook = { action: checkType(action, "fn", "function"), limits: readLimits(options ?? {}, Infinity) };
    this.hooks[kind].push(hook);
    if (kind === "before" && this.state !== "waiting") this.#prepare();
  }

  within(action) {
    return runWith(withStore(CURRENT, this), action);
  }

  fail(error) {
    this.error ??= error;
  }

  // It fails, and no longer waits for its function.
  stop(error) {
    if (this.state === "done") return;
    this.fail(error);
    this.#onStop();
    if (isCancellation(error)) this.#aborter.abort();
    for (const child of this.children) {
      child.stop(failure("cancelledByParent", "test did not finish before its parent and was cancelled"));
    }
  }

  async #runHook({ action, limits }) {
    let lift;
    try {
      await new Promise((resolve, reject) => {
        lift = enforce(limits, reject);
        this.root.unfinishedHooks.add(reject);
        this.within(() => callAndWait(action, this.context))
          .then(resolve, reject)
          .finally(() => this.root.unfinishedHooks.delete(reject));
      });
    } catch (error) {
      this.fail(failure("hookFailed", error?.code === "ERR_TEST_FAILURE" ? error.cause : error));
    }
    lift();
  }

  #prepare() {
    const hooks = this.hooks.before.splice(0);
    this.#preparation = this.#preparation.then(async () => {
      for (const hook of hooks) if (!this.error) await this.#runHook(hook);
    });
    return this.#preparation;
  }

  async runAfterHooks() {
    for (const hook of this.hooks.after.splice(0)) await this.#runHook(hook);
  }

  #startChildren() {
    while (
      this.state !== "waiting" &&
      this.#runningCount < this.concurrency &&
      this.#startedCount < this.children.length
    ) {
      const child = this.children[this.#startedCount++];
      this.#runningCount++;
      child.#run().then(() => {
        this.#runningCount--;
        this.#startChildren();
        if (this.isIdle) this.onIdle?.();
      });
    }
  }

  // Until none is left, since one may be added meanwhile.
  async #waitForChildren() {
    this.#startChildren();
    for (const child of this.children) await child.done;
  }

  async runBody() {
    if (this.action) await this.within(() => callAndWait(this.action, this.context));
  }

  async #runWithHooks() {
    const ancestors = this.isSuite ? [] : [this.root, ...this.parent.lineage];
    for (const hook of ancestors.flatMap(ancestor => ancestor.hooks.beforeEach)) {
      if (!this.error) await this.#runHook(hook);
    }
    const lift = enforce(this.limits, error => this.stop(error));
    const run = async () => {
      if (this.isSuite) await this.#prepare();
      if (!this.error) await this.runBody();
      if (this.error) this.stop(this.error);
    };
    await Promise.race([run().catch(error => this.stop(wrap("testCodeFailure", error))), this.#stopped]);
    await this.#waitForChildren();
    lift();
    this.#judge();
    this.state = "ending";
    for (const hook of ancestors.reverse().flatMap(ancestor => ancestor.hooks.afterEach)) await this.#runHook(hook);
    await this.runAfterHooks();
    this.mocks?.reset();
  }

  #judge() {
    if (this.plan !== undefined && this.plan !== this.assertionCount) {
      this.fail(
        failure("testCodeFailure", `plan expected ${this.plan} assertions but received ${this.assertionCount}`),
      );
    }
    const count = this.children.filter(child => child.error && !child.todo).length;
    if (count > 0) this.fail(failure("subtestsFailed", `${count} subtest${count > 1 ? "s" : ""} failed`));
  }

  async #run() {
    const { parent } = this;
    await parent.#preparation;
    if (parent.error?.failureType === "hookFailed") this.stop(parent.error);
    if (this.collected) await Promise.race([this.collected, this.#stopped]);
    this.skip ??= this.root.reasonToSkip(this);
    this.root.tell("test:dequeue", this);
    const start = now();
    this.state = "running";
    if (this.skip) this.children = [];
    else if (this.error) this.stop(this.error);
    await (this.skip || this.error ? this.#waitForChildren() : this.#runWithHooks());
    this.duration = now() - start;
    this.state = "done";
    this.#aborter.abort();
    this.root.onTestDone(this);
    this.#onDone();
  }
}

// Its function runs at once, and only says what it holds.
class Suite extends Test {
  get isSuite() {
    return true;
  }

  collect() {
    if (this.skip || !this.action) return;
    const collecting = (async () => this.within(() => this.action.call(this.context, this.context)))();
    this.collected = collecting.catch(error => this.stop(failure("testCodeFailure", error)));
  }

  runBody() {}
}

module.exports = { currentTest, now, readConcurrency, Suite, Test };
