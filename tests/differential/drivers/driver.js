// Runs the programs in a JSON file, and prints what each call returned and changed. It runs on node too.
// A program returns a function of two numbers, the object that holds its effects, and perhaps something to try on edge
// cases: a function of bare arithmetic, or a list of regular expressions.
"use strict";

const fs = require("fs");

const hooks = globalThis.hooks;
const weft = (() => {
  try {
    return require("weft");
  } catch {
    return null;
  }
})();

let lines = [];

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

// By the input, a generator is run to its end, thrown into, closed, or left suspended.
function drive(generator, [, choice]) {
  const steps = [generator.next(), generator.next(0.25)];
  if (choice === 1) steps.push(generator.throw(3));
  if (choice === 7) steps.push(generator.return(3));
  while (choice !== 2 && !steps.at(-1).done) steps.push(generator.next());
  return steps.flatMap((step) => step.value);
}

async function call(f, state, input) {
  let result;
  try {
    result = await f(...input);
    if (result?.[Symbol.toStringTag] === "Generator") result = drive(result, input);
  } catch (error) {
    result = { error };
  }
  await new Promise(setImmediate); // For the promises that it left behind.
  lines.push(`${show(result, 3)} ${show(state, 2)}`);
}

// Each list is met by code that was compiled for the milder ones before it.
const edges = [
  [6, 2], [0, -1, 3, -6], [2 ** 31 - 1, -(2 ** 31), -1, 2 ** 32, 2 ** 53 - 1],
  [0.5, -0, -0.5, NaN, 2 ** 63, -Infinity, 0],
];

function tryEdges(f, compile) {
  edges.forEach((values, stage) => {
    if (stage > 0) compile(f);
    for (const a of values) for (const b of values) lines.push(show([a, b, ...f(a, b)], 1));
  });
}

const subjects = [
  "", "a", "aab", "abab 12", "bBa\nab", "a1 b2", "baaab", "\u0113a\u0112b", "ab\u{1f600}aa\u0113\u0113 b",
  "\u{1f600}\u{1f600}a\ud83db",
];

// The first round makes them hot.
function tryPatterns(patterns) {
  for (const pattern of [...patterns, ...patterns])
    lines.push(JSON.stringify(subjects.map((subject) => [pattern.exec(subject), subject.replace(pattern, "<$&>")])));
}

async function run(seed, isChosen, source) {
  const [f, state, extra] = new Function(source)();
  const compile = (hot) => {
    if (hooks && hooks.tier(hot) !== "optimized") (isChosen ? hooks.compile : hooks.baseline)(hot);
  };
  globalThis.isChosen = isChosen;
  if (Array.isArray(extra)) tryPatterns(extra);
  if (typeof extra === "function") tryEdges(extra, compile);
  state.isLate = false;
  for (let round = 0; round <= 2; round++) {
    if (round === 1 || (round === 2 && seed % 5 === 0)) compile(f); // Some again, with what they have learned.
    for (const input of usual) await call(f, state, input);
    if (round === 0) continue;
    Reflect.set(state, "isLate", true); // The program may have frozen it.
    await call(f, state, usual[seed % usual.length]);
    for (let index = 0; index < round; index++)
      await call(f, state, unusual[(Math.floor(seed / 3) + index) % unusual.length]);
  }
}

async function runAll(programs) {
  for (const program of programs) {
    await run(...program);
    const jit = weft?.stats().jit ?? { optimized_functions: 0, deopts: 0 };
    // At once, so that a crash is blamed on the right program.
    fs.writeFileSync(1, `${lines.join("\n")}\nend ${jit.optimized_functions} ${jit.deopts}\n`);
    lines = [];
  }
}

runAll(JSON.parse(fs.readFileSync(process.argv[2], "utf8")));
