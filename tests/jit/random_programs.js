// modes: on
// Seeded random functions give the same results, errors and effects when optimized as when they are cold.
// To search further: weft --test-hooks --verify random_programs.js FIRST_SEED LAST_SEED
"use strict";
const generate = require("./support/generate.js");

function show(value, depth) {
  if (typeof value === "function") return "function";
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : `${typeof value} ${value}`;
  return depth === 0 ? "object" : `{${Object.entries(value).map(([key, field]) => `${key}: ${show(field, depth - 1)}`)}}`;
}

const usual = [[3, 4], [5, 1], [-2, 7], [0, 2]];
const unusual = [[1.5, 2], [2, -0], [2 ** 53, 1], [-(2 ** 31), -1], ["3", 2], [Infinity, NaN], [undefined, null]];

function transcript(source, prepare) {
  const [f, state] = new Function(source)();
  const lines = [];
  for (const inputs of [usual, usual, usual, unusual, usual, unusual]) {
    for (const input of inputs) {
      try {
        lines.push(show([f(...input), state], 4));
      } catch (error) {
        lines.push(show([String(error), state], 4));
      }
    }
    prepare(f);
  }
  return lines;
}

function optimize(f) {
  if (hooks.tier(f) !== "optimized") hooks.compile(f);
  if (hooks.tier(f) !== "optimized") throw new Error("not optimized");
}

const [first = 1, last = process.argv[2] ? first : 25] = process.argv.slice(2).map(Number);
for (let seed = first; seed <= last; seed++) {
  const source = generate(seed);
  const actual = transcript(source, optimize);
  transcript(source, () => {}).forEach((line, i) => {
    if (actual[i] !== line) throw new Error(`seed ${seed}, call ${i}\n${source}\nexpected ${line}\nbut got  ${actual[i]}`);
  });
}
