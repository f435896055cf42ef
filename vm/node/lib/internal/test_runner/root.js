// The root of a tree of tests. It chooses which of them run, and turns their ends into events. Those come in the order
// in which the tests were defined, however they finish.
const { isCancellation } = require("internal/test_runner/failures");
const { now, Test } = require("internal/test_runner/tests");

const hasDescendant = (test, isWanted) =>
  test.children.some(child => isWanted(child) || hasDescendant(child, isWanted));

class Root extends Test {
  unfinishedHooks = new Set(); // A function for each, which fails it.
  hasFailed = false;
  #send;
  #patterns;
  #start = now();
  #topCount = 0;
  #counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  #progress = new WeakMap(); // For a test whose start has been told, how many of its children have been reported.

  // `send` is given the type and the data of each event.
  constructor(send, { concurrency, signal, only = false, patterns = [] }) {
    super(undefined, "<root>", { concurrency, signal });
    this.#send = send;
    this.#patterns = patterns;
    this.runsOnlyMarked = this.obeysMarks = only;
    this.state = "running";
    this.#progress.set(this, 0);
  }

  #matches(test) {
    const fullName = test.lineage.map(each => each.name).join(" ");
    return this.#patterns.some(pattern => test.name.search(pattern) >= 0 || fullName.search(pattern) >= 0);
  }

  reasonToSkip(test) {
    const matches = each => this.#matches(each);
    if (this.#patterns.length > 0 && !test.lineage.some(matches) && !hasDescendant(test, matches)) {
      return "test name does not match pattern";
    }
    const { parent } = test;
    if (!this.obeysMarks) {
      if (test.isMarked || parent.runsOnlyMarked) {
        test.diagnostics.push("'only' and 'runOnly' require the --test-only command-line option.");
      }
      return undefined;
    }
    test.runsOnlyMarked = hasDescendant(test, each => each.isMarked);
    return parent.runsOnlyMarked && !test.isMarked && !test.runsOnlyMarked ? "'only' option not set" : undefined;
  }

  #count({ details, skip, todo }) {
    const { error, type } = details;
    if (error && todo === undefined) this.hasFailed = true;
    if (type === "suite") return void this.#counts.suites++;
    this.#counts.tests++;
    const failed = isCancellation(error) ? "cancelled" : "fail";
    return void this.#counts[skip !== undefined ? "skipped" : todo !== undefined ? "todo" : error ? failed : "pass"]++;
  }

  // The events of other processes come through here too.
  emit(type, data) {
    if (type === "test:pass" || type === "test:fail") {
      if (data.nesting === 0) data.testNumber = ++this.#topCount;
      this.#count(data);
    }
    this.#send(type, data);
  }

  tell(type, test, data) {
    this.emit(type, { name: test.name, nesting: test.nesting, ...data, ...test.location });
  }

  #outcomeOf(test) {
    const { duration, error, skip, todo } = test;
    const details = {
      duration_ms: Number(duration.toFixed(6)),
      ...(test.isSuite && { type: "suite" }),
      ...(error && { error }),
    };
    return { details, ...(skip ? { skip } : todo && { todo }) };
  }

  #report(test, testNumber) {
    const { nesting, location, children } = test;
    if (children.length > 0) this.emit("test:plan", { nesting: nesting + 1, count: children.length, ...location });
    this.tell(test.error ? "test:fail" : "test:pass", test, { testNumber, ...this.#outcomeOf(test) });
    for (const message of test.diagnostics) this.emit("test:diagnostic", { nesting, message, ...location });
  }

  // Reports the children that are done, up to the first that is not.
  flush(parent = this) {
    for (let index = this.#progress.get(parent); index < parent.children.length;) {
      const test = parent.children[index];
      test.forward?.();
      const isDone = test.state === "done";
      if (
        !test.isHidden &&
        !this.#progress.has(test) &&
        (isDone || test.children.some(child => child.state !== "waiting"))
      ) {
        this.#progress.set(test, 0);
        this.tell("test:start", test);
      }
      if (this.#progress.has(test)) this.flush(test);
      if (!isDone) return;
      this.#progress.set(parent, ++index);
      if (!test.isHidden) this.#report(test, index);
    }
  }

  onTestDone(test) {
    const outcome = this.#outcomeOf(test);
    this.tell("test:complete", test, { ...outcome, details: { ...outcome.details, passed: !test.error } });
    this.flush();
  }

  note(message) {
    this.emit("test:diagnostic", { nesting: 0, message });
  }

  summarize() {
    this.emit("test:plan", { nesting: 0, count: this.#topCount });
    for (const [name, count] of Object.entries(this.#counts)) this.note(`${name} ${count}`);
    this.note(`duration_ms ${Number((now() - this.#start).toFixed(6))}`);
  }
}

module.exports = { Root };
