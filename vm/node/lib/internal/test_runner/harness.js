// The tests that a process defines itself. They are over when it has nothing else to do.
const { causeOf, failure } = require("internal/test_runner/failures");
const { readOptions } = require("internal/test_runner/options");
const { openParent, openReporters } = require("internal/test_runner/output");
const { Root } = require("internal/test_runner/root");
const { currentTest } = require("internal/test_runner/tests");

const NEVER_SETTLED = "Promise resolution is still pending but the event loop has already resolved";

function runningLeaves(test) {
  const running = test.children.filter(child => child.state !== "waiting" && child.state !== "done");
  return running.length > 0 ? running.flatMap(runningLeaves) : [test];
}

class Harness {
  #parent = openParent();
  #output = this.#parent ?? openReporters();
  #isOver = false;

  constructor() {
    const { only, testNamePatterns: patterns, forceExit } = readOptions();
    const root = (this.root = new Root(this.#output.send, { only, patterns }));
    // The last hooks may close what keeps the process alive.
    root.onIdle = () =>
      setImmediate(async () => {
        if (root.isIdle) await root.runAfterHooks();
        if (root.isIdle && forceExit) this.#finish().then(() => process.exit());
      });
    for (const event of ["uncaughtException", "unhandledRejection"])
      process.on(event, error => this.#blame(error, event));
    process.on("beforeExit", () => this.#onNothingLeft());
    process.on("exit", () => {
      if (root.hasFailed || !root.isIdle) process.exitCode ||= 1;
    });
  }

  // The error belongs to the test whose work led to it.
  #blame(error, event) {
    const test = currentTest();
    if (test?.parent && test.state !== "done") return test.stop(failure(event, error));
    const culprit = test?.parent
      ? `Test "${test.name}" generated asynchronous activity after the test ended. This activity`
      : "Code outside any test";
    const message = `Warning: ${culprit} triggered an ${event} event: ${binding.inspect(error, {})}`;
    this.root.hasFailed = true;
    return this.#isOver ? process.stderr.write(`${message}\n`) : this.root.diagnostics.push(message);
  }

  // Whatever still waits will wait for ever. It is cancelled, and the other tests go on.
  #onNothingLeft() {
    const { root } = this;
    if (this.#isOver) return;
    const hooks = [...root.unfinishedHooks];
    root.unfinishedHooks.clear();
    for (const fail of hooks) fail(NEVER_SETTLED);
    if (hooks.length === 0 && root.isIdle && root.hooks.after.length === 0) return void this.#finish();
    if (hooks.length === 0 && root.isIdle) root.runAfterHooks();
    else if (hooks.length === 0)
      for (const test of runningLeaves(root)) test.stop(failure("cancelledByParent", NEVER_SETTLED));
    setImmediate(() => {}); // So that this is called again.
  }

  async #finish() {
    const { root } = this;
    if (this.#isOver) return;
    this.#isOver = true;
    if (root.error) {
      root.hasFailed = true;
      root.diagnostics.push(`A hook failed: ${binding.inspect(causeOf(root.error), {})}`);
    }
    for (const message of root.diagnostics) root.note(message);
    if (!this.#parent) root.summarize();
    await this.#output.end();
  }
}

let harness;

exports.rootOfProcess = () => (harness ??= new Harness()).root;
