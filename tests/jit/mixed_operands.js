// Operators and loads that meet several kinds of primitive, and the searches of strings, stay in optimized code.
"use strict";
const { same } = require("../js/support/check.js");
const { idiom } = require("./support/idioms.js");
const tiers = require("./support/tiers.js");

// One call meets every value, so the code is made for them all.
function overAll(f, values) {
  const expected = values.map((value) => f(value));
  tiers.optimize(f, values[0]);
  same(values.map((value) => f(value)), expected);
  tiers.expectOptimized(f, 0);
  return expected;
}

const operands = [3, 2.5, undefined, null, true, false];
same(overAll((x) => x | 8, operands), [11, 10, 8, 8, 9, 8]);
same(overAll((x) => x << 1, [3, undefined, true]), [6, 0, 2]);
same(overAll((x) => x + 1, operands), [4, 3.5, NaN, 1, 2, 1]);
same(overAll((x) => -x, operands), [-3, -2.5, NaN, -0, -1, -0]);
same(overAll((x) => x >= 1, operands), [true, true, false, false, true, false]);
same(overAll((x) => x.constructor, [1, "a", true, []]), [Number, String, Boolean, Array]);
const key = "valueOf";
same(overAll((x) => x[key], [1, true, {}]), [Number, Boolean, Object].map((type) => type.prototype.valueOf));
same(overAll((x) => ({ undefined: 1, null: 2, "-1": 3 })[x], ["a", undefined, null, -1]), [undefined, 1, 2, 3]);
same(overAll((i) => "ab"[i], [0, 2, -1]), ["a", undefined, undefined]);
same(overAll((x) => x % 7, [2 ** 60, 2 ** 70, -(2 ** 60)]), [1, 2, -1]);

idiom((s, i) => s.codePointAt(i), ["a😀", 1, 0x1f600], ["a😀", 2, 0xde00], ["\ud83d", 0, 0xd83d], ["a", 1, undefined]);
idiom((s, t, i) => s.indexOf(t, i), ["abab", "b", 2, 3], ["ab", "", 2, 2], ["ab", "", 9, 2], ["ab", "a", -1, 0],
  ["a1", 1, 0, 1]);
idiom((s, t) => s.includes(t), ["é€", "€", true], ["ab", "c", false], ["ab", /a/, TypeError]);
idiom((s, t, i) => s.startsWith(t, i), ["abc", "bc", 1, true], ["abc", "bcd", 1, false], ["abc", "", 9, true]);
idiom((s, t) => s.endsWith(t), ["abc", "bc", true], ["c", "bc", false], ["€c", "c", true]);
idiom((x) => Number.isInteger(x), [2, true], [2.5, false], [Infinity, false], [2 ** 70, true], ["2", false]);
idiom((x) => [isNaN(x), Number.isNaN(x)], [1.5, [false, false]], [NaN, [true, true]], ["a", [true, false]]);
