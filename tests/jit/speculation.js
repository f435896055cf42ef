// A guard that fails gives the right result, and teaches the optimizer not to fail there again.
"use strict";
const { same, throws } = require("../js/support/check.js");
const tiers = require("./support/tiers.js");

function learns(f, usual, unusual, expected) {
  tiers.optimize(f, ...usual);
  tiers.expectOptimized(f, 0);
  same(f(...unusual), expected);
  tiers.expectDropped(f, 1);
  tiers.optimize(f, ...usual);
  same(f(...unusual), expected);
  tiers.expectOptimized(f, 1);
}

learns((a, b) => a + b, [1, 2], [0.5, 1], 1.5);
learns((a, b) => a + b, [1, 2], [2 ** 53, 2], 2 ** 53 + 2);
learns((a, b) => a + b, ["a", "b"], ["a", 1], "a1");
learns((a, b) => a * b, [2, 3], [0, -1], -0);
learns((a, b) => a * b, [2, 3], [2 ** 40, 2 ** 40], 2 ** 80);
learns((a, b) => a / b, [6, 3], [1, 2], 0.5);
learns((a, b) => a % b, [7, 3], [-3, 3], -0);
learns((a) => -a, [1], [0], -0);
learns((a) => a | 0, [1], [2 ** 70 + 2 ** 31], -(2 ** 31));
learns((a, b) => (a === b) + 0, [1, 1], [1, 1.5 - 0.5], 1);
learns((list, i) => list[i], [[7], 0], [[7], 5], undefined);
learns((list, i) => list[i], [new Int8Array([-1]), 0], [new Float64Array([0.5]), 0], 0.5);
learns((p) => p.x, [{ x: 1 }], [{ y: 0, x: 2 }], 2);
learns((value) => value.length, [[1]], ["abc"], 3);
learns((x) => Math.round(x), [1.5], [-0.25], -0);
learns((s, i) => s.charCodeAt(i), ["abc", 1], ["abc", 3], NaN);

function bits(a, b) {
  return [a >>> b, a >> b, a << b, ~a, Math.imul(a, a)];
}
tiers.optimize(bits, 5, 1);
same(bits(-1, 32), [2 ** 32 - 1, -1, -1, 0, 1]);
same(bits(2 ** 32 + 2 ** 31, 1), [2 ** 30, -(2 ** 30), 0, 2 ** 31 - 1, 0]);
tiers.expectOptimized(bits, 0);

function fill(bytes, clamped, singles, n) {
  bytes[0] = clamped[0] = n;
  singles[0] = n / 10 + 0.5;
  return [bytes[0], clamped[0], singles[0], bytes.length];
}
const buffer = new ArrayBuffer(1);
const views = [new Int8Array(buffer), new Uint8ClampedArray(1), new Float32Array(1)];
tiers.optimize(fill, ...views, 1);
same(fill(...views, 383), [127, 255, Math.fround(38.8), 1]);
same(fill(...views, -129), [127, 0, Math.fround(-12.4), 1]);
tiers.expectOptimized(fill, 0);
buffer.transfer();
same(fill(...views, 5), [undefined, 5, 1, 0]);

function hole(list) {
  return list[1];
}
tiers.optimize(hole, [0, , 2]);
Array.prototype[1] = "inherited";
same(hole([0, , 2]), "inherited");
delete Array.prototype[1];

function nested(holder) {
  return holder.inner.value;
}
tiers.optimize(nested, { inner: { value: 1 } });
throws(TypeError, () => nested({ inner: undefined }), "Cannot read properties of undefined (reading 'value')");
