// modes: on gc all
// A context is freed whole once nothing uses it, and stays whole for as long as anything does.
const assert = require("assert");
const vm = require("vm");
const weft = require("weft");

const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

async function isFreed(reference) {
  await nextTurn(); // A WeakRef holds its target until the end of the turn.
  weft.collect();
  weft.collect();
  return reference.deref() === undefined;
}

// Runs the text in a new context. Only `result` and a weak reference to one of the context's intrinsics come out.
function run(text) {
  const [result, intrinsic] = vm.runInNewContext(`[${text}, Reflect]`);
  return { result, context: new WeakRef(intrinsic) };
}

async function checkKeptBy(text, use) {
  const outcome = run(text);
  assert(!(await isFreed(outcome.context)), `${text} keeps its context`);
  await use(outcome);
  outcome.result = undefined;
  assert(await isFreed(outcome.context), `the context of ${text} is freed`);
}

async function main() {
  assert(await isFreed(run("1").context));

  // Each of these finds its own realm's intrinsics, which nothing but the realm holds.
  await checkKeptBy("() => []", ({ result }) => {
    assert(!(result() instanceof Array) && result().concat(1).length === 1);
  });
  await checkKeptBy("Object.keys", ({ result }) => assert(!(result({ a: 1 }) instanceof Array)));
  await checkKeptBy("({})", ({ result }) => {
    assert.throws(
      () => result.valueOf.call(null),
      (error) => error.name === "TypeError" && !(error instanceof TypeError),
    );
  });
  await checkKeptBy("(function* () { yield /a/.exec('a'); })()", ({ result }) => {
    assert.strictEqual(result.next().value[0], "a");
  });
  await checkKeptBy("(() => { let go; return { done: new Promise((f) => (go = f)).then((x) => [x]), go }; })()",
    async ({ result }) => {
      result.go(7);
      assert.strictEqual((await result.done)[0], 7);
    });

  // Compiled code does not keep its context.
  const compiled = vm.runInNewContext(
    `function sum(n) { let total = 0; for (let i = 0; i < n; i++) total += Math.abs([i][0]); return total; }
     optimize(sum, 10);
     JSON.stringify([sum(10), tier(sum)]) + note(Reflect)`,
    { optimize: hooks.optimize, tier: hooks.tier, note: (intrinsic) => ((main.noted = new WeakRef(intrinsic)), "") },
  );
  assert.strictEqual(compiled, '[45,"optimized"]');
  assert(await isFreed(main.noted));

  // A job that is waiting does.
  let seen;
  vm.runInNewContext("Promise.resolve().then(() => report([1, 2].map(String).join()))", { report: (x) => (seen = x) });
  weft.collect();
  await nextTurn();
  assert.strictEqual(seen, "1,2");
}

process.exitCode = 1;
main().then(() => (process.exitCode = 0));
