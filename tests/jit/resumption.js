// modes: off baseline on quick gc all
// Generators and async functions go on in optimized code, wherever they were suspended.
"use strict";
const { same } = require("../js/support/check.js");
const { ownKind } = require("./support/idioms.js");
const tiers = require("./support/tiers.js");

// It is resumed in the middle of two loops, with integers, floats and an object alive.
function* walk(step, kinds) {
  const state = { turns: 0 };
  let total = 0.5;
  try {
    for (let row = 0; row < 2; row++) {
      for (const column of [1, 2]) {
        total += (yield row * 10 + column) ?? step;
        state.turns++;
        kinds.push(ownKind());
      }
      yield total;
    }
  } catch (error) {
    yield `${error} after ${state.turns}`;
  } finally {
    kinds.push(state.turns);
  }
}

const usual = [1, 2, 2.5, 11, 12, 4.5];
function compileWalk() {
  for (let round = 0; round < 3; round++) same([...walk(1, [])], usual);
  hooks.compile(walk);
}

const early = walk(1, []);
early.next();
compileWalk();
const kinds = [];
same([...walk(1, kinds)], usual);
if (tiers.exact) same(kinds, ["optimized", "optimized", "optimized", "optimized", 4]);
tiers.expectOptimized(walk, 0);
same([...early], usual.slice(1));

function interrupted(how, value) {
  compileWalk();
  const notes = [], walker = walk(1, notes);
  walker.next();
  walker.next();
  return [walker[how](value).value, [...walker], notes.at(-1)];
}
same(interrupted("next", "x"), ["1.5x", [11, 12, "1.5x11"], 4]);
same(interrupted("throw", "stop"), ["stop after 1", [], 1]);
same(interrupted("return", 7), [7, [], 1]);

function* nest(depth) {
  yield 0;
  yield depth === 0 ? 0 : [...nest(depth - 1)][1] + 1;
}
same([...nest(5)], [0, 5]);
hooks.compile(nest);
same([...nest(50)], [0, 50]);

async function add(values, seen) {
  let total = 0;
  for (const value of values) {
    try {
      total += await value;
    } catch (error) {
      total -= error;
    }
    seen.push(ownKind());
  }
  return total;
}

async function* double(values) {
  for await (const value of values) yield value * 2;
}

async function collect(values) {
  const all = [];
  for await (const value of double(values)) all.push(value);
  return all;
}

async function main() {
  const values = [1, Promise.resolve(2), 3], seen = [];
  for (let round = 0; round < 3; round++) same([await add(values, []), await collect(values)], [6, [2, 4, 6]]);
  for (const f of [add, double, collect]) hooks.compile(f);
  same([await add(values, seen), await collect(values)], [6, [2, 4, 6]]);
  if (tiers.exact) same(seen, ["optimized", "optimized", "optimized"]);
  for (const f of [add, double, collect]) tiers.expectOptimized(f, 0);
  same(await add([1, Promise.reject(4), { then: resolve => resolve(0.5) }, "x"], []), "-2.5x");
  same(await collect([0.25, "4"]), [0.5, 8]);
  process.exitCode = 0;
}
process.exitCode = 1;
main();
