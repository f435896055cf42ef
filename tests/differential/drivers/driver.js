// Runs the programs in a JSON file, and prints what each call returned and changed. It runs on node too.
// A program returns a function of two numbers, the object that holds its effects, and a function of bare arithmetic.
"use strict";

const weft = (() => { try { return require("weft"); } catch { return null; } })();

function show(value, depth) {
  if (typeof value === "function") return "function";
  if (typeof value === "string") return value.length > 60 ? `${value.length} characters` : JSON.stringify(value);
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (value instanceof Error) return value.name; // Engines word their messages differently.
  if (depth === 0) return "object";
  return `{${Object.keys(value).map((key) => `${key}=${show(value[key], depth - 1)}`)}}`;
}

const usual = [[3, 4], [5, 1], [-2, 7], [0, 2]];
const unusual = [
  [1.5, 2], [2, -0], [2 ** 53 - 1, 1], [-(2 ** 31), -1], ["3", 2], [Infinity, NaN], [0, 0], [undefined, null],
  [2 ** 31 - 1, 2 ** 32 + 1], [0, -5], [NaN, true], [-0.5, 2 ** 52 + 1], [94906267, 94906267],
];

function call(f, state, input) {
  let result;
  try {
    result = f(...input);
  } catch (error) {
    result = { error };
  }
  console.log(show(result, 3), show(state, 2));
}

function optimize(f) {
  if (globalThis.hooks && hooks.tier(f) !== "optimized") hooks.compile(f);
}

// Each list is met by code that was compiled for the milder ones before it.
const edges = [
  [6, 2], [0, -1, 3, -6], [2 ** 31 - 1, -(2 ** 31), -1, 2 ** 32, 2 ** 53 - 1],
  [0.5, -0, -0.5, NaN, 2 ** 63, -Infinity, 0],
];

function tryEdges(f) {
  edges.forEach((values, stage) => {
    if (stage > 0) optimize(f);
    for (const a of values) for (const b of values) console.log(show([a, b, ...f(a, b)], 1));
  });
}

function run(seed, source) {
  const [f, state, arithmetic] = new Function(source)();
  tryEdges(arithmetic);
  for (let round = 0; round <= 2; round++) {
    if (round > 0) optimize(f);
    for (const input of usual) call(f, state, input);
    for (let index = 0; index < 2 * round; index++) call(f, state, unusual[(Math.floor(seed / 3) + index) % unusual.length]);
  }
}

for (const [seed, source] of require(process.argv[2])) {
  run(seed, source);
  const jit = weft?.stats().jit ?? { optimized_functions: 0, deopts: 0 };
  console.log(`end ${jit.optimized_functions} ${jit.deopts}`);
  process.stderr.write(""); // Flushes, so that a crash is blamed on the right program.
}
