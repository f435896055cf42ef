// Generators, async functions and async generators.
"use strict";
const { same, throws } = require("./support/check.js");

const log = [];
function* inner(...rest) {
  try {
    return [yield rest.length, yield { kept: [1] }.kept[0]];
  } catch (error) {
    yield `caught ${error}`;
  } finally {
    log.push("finally");
  }
}
function* outer() { yield yield* inner(1, 2); }

let generator = outer();
same([generator.next().value, generator.next("a").value, generator.next("b").value, generator.next().done], [2, 1, ["a", "b"], true]);
generator = outer();
generator.next();
same([generator.throw("x").value, generator.return(5).value, generator.next().done], ["caught x", 5, true]);
for (const value of outer()) break;
same(log.splice(0), ["finally", "finally", "finally"]);
generator = (function* () { generator.next(); })();
throws(TypeError, () => generator.next(), "already running");
throws(TypeError, function* ({ needed }) {});

async function* ticks() {
  try {
    yield Promise.resolve(1);
    yield* [2, Promise.resolve(3)];
  } finally {
    log.push(await "cleaned");
  }
}

async function main() {
  const pending = (async () => { log.push(1); await null; log.push(3); })();
  log.push(2);
  await pending;
  same(log.splice(0), [1, 2, 3]);
  same(await (async ({ needed }) => {})().catch((error) => error.name), "TypeError");
  same(await (async () => { try { await Promise.reject(1); } catch (n) { return n + (await 2); } })(), 3);

  for await (const tick of ticks()) if (log.push(tick) === 2) break;
  same(log.splice(0), [1, 2, "cleaned"]);

  // Requests wait in a queue.
  const queued = ticks();
  const results = await Promise.all([queued.next(), queued.return(Promise.resolve(9)), queued.next()]);
  same(results.map(({ value, done }) => [value, done]), [[1, false], [9, true], [undefined, true]]);
}

process.exitCode = 1;
main().then(() => (process.exitCode = 0));
