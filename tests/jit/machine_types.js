// Arithmetic in 32 bits, typed arrays and `switch` give in optimized code what they give in the interpreter.
"use strict";
const { same } = require("../js/support/check.js");
const tiers = require("./support/tiers.js");

const integers = [0, 1, -1, 31, 32, 33, 255, 256, 65535, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 2 ** 53 - 1];
const floats = [0.5, -0, -1.5, 0.1, 2 ** 31 + 0.5, 2 ** 63, 2 ** 70 + 2 ** 31, 1e-46, 1e39, -Infinity, NaN];

// Each call compiles a new function, so that none has another's feedback.
function agrees(body, lefts, rights, state = "null") {
  const make = () => new Function(`const state = ${state}; return function (a, b) { ${body} };`)();
  const [reference, optimized] = [make(), make()];
  const pairs = lefts.flatMap((a) => rights.map((b) => [a, b]));
  const expected = pairs.map(([a, b]) => reference(a, b));
  for (const [a, b] of pairs) optimized(a, b);
  tiers.optimize(optimized, ...pairs[0]);
  pairs.forEach(([a, b], index) => same([body, a, b, optimized(a, b)], [body, a, b, expected[index]]));
  tiers.expectOptimized(optimized, 0);
}

const operators = "a & b, a | b, a ^ b, a << b, a >> b, a >>> b, ~a, Math.imul(a, b), (a << b >>> 1 ^ ~b) >> 2";
agrees(`return [${operators}].join();`, integers, [0, 1, 31, 33, -1, 2 ** 31]);
agrees(`return [${operators}].join();`, floats, [1, -1.5, 2 ** 70 + 2 ** 31]);
agrees("return Math.fround(a) + Math.fround(Math.fround(b));", floats, [-0, 0.1]);
agrees("return Math.tan(a) + Math.atan(a) + Math.tanh(a) + Math.log2(b) + Math.log10(b);", floats, [3]);
agrees("return Math.asin(a) - Math.acos(b);", floats, [0.3]);

for (const kind of ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"]) {
  const copy = "state[0] = a; state[1] = state[0]; return state[1] + b;";
  agrees(copy, [...integers, ...floats], [1], `new ${kind}Array(2)`);
}
agrees("state[0] = a; return state[0];", integers, [0], "new Uint8ClampedArray(1)");

const choose = `switch (a) {
  case 0: return 10;
  case 1:
  case 2: b += 5;
  case -1: return b;
  case 1: return 99;
  case 4294967296: return 7;
  default: return -b;
}`;
agrees(choose, [-2, -1, 0, 1, 2, 3, 2 ** 32, 2 ** 32 + 1], [1, 2]);
