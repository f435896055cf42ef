// Checks that ranges remove, or that are made once before a loop, must still catch all that they did.
"use strict";
const { same } = require("../js/support/check.js");
const { idiom } = require("./support/idioms.js");

const big = 2 ** 53;
idiom((a, b) => a + b, [1, 2, 3], [big - 1, 1, big], [big, 1, big], [-big, -1, -big], [big - 1, 3, big + 2]);
idiom((a, b) => (a & 0xff) * (b >> 4), [3, 32, 6], [0, -32, -0]);
idiom((o) => o.x * 64 + o.x, [{ x: 2 }, 130], [{ x: 2 ** 47 - 1 }, (2 ** 47 - 1) * 65],
  [{ x: 2 ** 52 + 1 }, (2 ** 52 + 1) * 65]);
idiom((from, to) => {
  let last = 0;
  for (let i = from; i < to; i++) last = i + 1;
  return last;
}, [0, 9, 9], [big - 3, big, big], [5, 2, 0]);

function sum(list, from, to) {
  let total = 0;
  for (let i = from; i <= to; i++) total += list[i - 1];
  return total;
}
const bytes = Uint8Array.of(1, 2, 3, 4, 5);
idiom(sum, [bytes, 1, 5, 15], [bytes, 9, 2, 0], [bytes, 5, 5, 5], [bytes, 1, 6, NaN], [bytes, 0, 3, NaN]);

function reverseInto(target, source, count) {
  for (let i = count - 1; i >= 0; i--) target[i] = source[count - 1 - i];
  return target.join("");
}
idiom(reverseInto, [new Int32Array(5), bytes, 5, "54321"], [new Int32Array(3), bytes, 5, "543"]);

function indexOfZero(list, limit) {
  for (let i = 0; i < limit; i++) if (list[i] === 0) return i;
  return -1;
}
idiom(indexOfZero, [[1, 2, 3, 0], 4, 3], [[1, 2, 0], 1000, 2], [[1, 2, 0], 1000, 2], [[1, 2], 1000, -1]);

// A vectorised loop must see its own stores where the two views overlap.
function scale(target, source, count) {
  for (let i = 0; i < count; i++) target[i] = source[i] * 2 + 0.5;
}
hooks.optimize(scale, new Float64Array(40), new Float64Array(40).fill(0.5), 40);
for (const shift of [0, 1, 3, 50]) {
  const numbers = new Float64Array(100).fill(1), plain = [...numbers];
  scale(numbers.subarray(shift), numbers, 37);
  for (let i = 0; i < 37; i++) plain[i + shift] = plain[i] * 2 + 0.5;
  same(numbers, plain);
}
