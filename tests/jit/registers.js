// modes: off baseline on quick gc all
// What a back end must get right about registers: more live values than there are, moves in a cycle, and the
// instructions that need certain registers. The interpreter says what is right, on a second copy of each function.
"use strict";
const { same } = require("../js/support/check.js");
const tiers = require("./support/tiers.js");

const range = count => Array.from({ length: count }, (_, index) => index);

// Every copy is new code, which has had no time to become hot.
function compare(parameters, body, usual, ...others) {
  const copy = () => new Function(parameters, body), hot = copy();
  tiers.optimize(hot, ...usual);
  same(hot(...usual), copy()(...usual));
  tiers.expectOptimized(hot, 0);
  for (const values of others) {
    if (tiers.exact && hooks.tier(hot) !== tiers.top) hooks.compile(hot);
    same(hot(...values), copy()(...values));
  }
}

// 32 integers and 32 floats live through a loop, a call, and an exit in the last turn.
const each = write => range(32).map(write).join(" ");
compare("seed, call, last", `
  ${each(n => `let i${n} = seed + ${n}, f${n} = seed + ${n}.5;`)}
  for (let turn = 0; turn < 2; turn++) {
    ${each(n => `i${n} = (i${n} + i${(n + 7) % 32}) ^ turn; f${n} = f${n} * 0.75 + f${(n + 5) % 32};`)}
    i3 += call(i4, turn === 1 ? last : 0);
  }
  return [${each(n => `i${n}, f${n},`)}];`,
[1, Math.clz32, 0], [-9, Math.clz32, 0], [1, (_, last) => last, 0.25]);

// Loop variables change places, in cycles of two and of many, so that some are in registers and some are not.
for (const [count, fraction] of [[2, ""], [3, ".5"], [20, ""], [20, ".5"]]) {
  const names = range(count).map(n => `v${n}`);
  compare("seed, turns", `
    let ${names.map((name, n) => `${name} = seed + ${n}${fraction}`)};
    for (let turn = 0; turn < turns; turn++) {
      const first = v0;
      ${names.map((name, n) => `${name} = ${names[n + 1] ?? "first"};`).join(" ")}
    }
    return [${names}];`, [1, 2], [5, 0], [5, 1]);
}

// Each operand is used again afterwards, and some are both operands.
compare("a, b, c", `
  const quotient = (a / b) | 0, remainder = a % b, left = a << b, right = c >> a, unsigned = b >>> c;
  return [quotient, remainder, left, right, unsigned, c % remainder, a << a, (b / b) | 0, left >> right, a, b, c];`,
[17, 5, 3], [-17, 5, 33], [17, -5, -1], [2 ** 31 - 1, 32, 64], [-(2 ** 31), -1, 31], [2 ** 53 - 1, 10, 7], [5, 0, 0]);

for (const label of [n => n, n => n * 37 - 500]) {
  const cases = range(60).map(n => `case ${label(n)}: total += ${n + 1}; ${n % 7 === 0 ? "" : "break;"}`);
  const choose = new Function("key", `let total = 0;
    switch (key) { ${cases.join(" ")} default: total--; } return total`);
  const expected = n => (n < 0 || n >= 60 ? -1 : n % 7 === 0 ? 2 * n + 3 : n + 1);
  for (let n = -1; n <= 60; n++) choose(label(n));
  tiers.optimize(choose, label(1));
  for (let n = -2; n <= 61; n++) same(choose(label(n)), expected(n));
  same([choose(2 ** 32 + label(1)), choose(-(2 ** 31))], [-1, -1]);
  tiers.expectOptimized(choose, 0);
  same([choose(label(2) + 0.5 - 0.5), choose(0.5), choose(String(label(2)))], [3, -1, -1]);
}
