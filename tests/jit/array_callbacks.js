// modes: off baseline on quick gc all
// The array methods that call back become plain loops, and still do all that the built-ins do.
"use strict";
const { same } = require("../js/support/check.js");
const { idiom, ownKind, holey } = require("./support/idioms.js");
const tiers = require("./support/tiers.js");

const plain = [1, 2, 3], gappy = holey(1, null, 3);
const likeArray = { __proto__: Array.prototype, length: 2, 0: 5, 1: 6 };
const heir = Object.setPrototypeOf(holey(1, null, 3), { __proto__: Array.prototype, 1: 20 });

idiom(list => list.map((x, i) => x * 2 + i),
  [plain, [2, 5, 8]], [[], []], [[0.5, "2"], [1, 5]], [gappy, [2, undefined, 8]], [heir, [2, 41, 8]],
  [likeArray, [10, 13]]);
idiom(list => Object.keys(list.map(x => x)).join(), [plain, "0,1,2"], [gappy, "0,2"], [new Array(2e6), ""]);
idiom(list => list.filter(x => x !== 2), [plain, [1, 3]], [gappy, [1, 3]], [[undefined], [undefined]]);
idiom(list => list.reduce((sum, x) => sum + x),
  [plain, 6], [holey(null, 2, 3), 5], [[undefined, 1], NaN], [[], TypeError], [holey(null), TypeError]);
idiom((list, first) => list.reduce((sum, x) => sum + x, first), [plain, 1, 7], [[], undefined, undefined]);
idiom(list => [list.find(x => !x), list.findIndex(x => !x), list.some(x => !x), list.every(x => x)],
  [[1, 0], [0, 1, true, false]], [gappy, [undefined, 1, false, true]], [[2n, 0n], [0n, 1, true, false]],
  [[{}, "", NaN], ["", 1, true, false]]);
idiom((list, self) => list.map(function (x, i, all) { return [this, all === list]; }, self)[0],
  [plain, 7, [7, true]], [plain, undefined, [undefined, true]]);

// The callback changes the array. The length was read at the start, and each element is read in its turn.
function visit(change) {
  const list = [1, 2, 3, 4], seen = [];
  list.forEach((x, i) => {
    if (i === 1 && change !== null) change(list);
    seen.push(x);
  });
  return seen;
}
idiom(visit, [null, [1, 2, 3, 4]],
  [list => list.push(5), [1, 2, 3, 4]],
  [list => (list.length = 3), [1, 2, 3]],
  [list => list.shift(), [1, 2, 4]],
  [list => delete list[2], [1, 2, 4]],
  [list => Object.freeze(list), [1, 2, 3, 4]],
  [list => Object.defineProperty(list, 3, { get: () => 9 }), [1, 2, 3, 9]],
  [list => (Object.setPrototypeOf(list, { 3: 8 }).length = 2), [1, 2, 8]]);

// An exit in the middle leaves half a result, which the interpreter must finish.
idiom(x => [1, 2, x, 4].map(y => y + 1).filter(y => y !== 3), [3, [2, 4, 5]], ["a", [2, "a1", 5]]);

function stopAt(limit) {
  let count = 0;
  try {
    plain.forEach(x => {
      if (x === limit) throw new RangeError("stop");
      count++;
    });
  } catch (error) {
    return [count, error.stack.split("\n").slice(2, 4).map(line => line.trim().split(" ")[1])];
  }
  return [count];
}
idiom(stopAt, [0, [3]], [2, [1, ["Array.forEach", "stopAt"]]], [3, [2, ["Array.forEach", "stopAt"]]]);

const kinds = () => plain.map(() => ownKind());
tiers.optimize(kinds);
if (tiers.exact) same(kinds(), ["inlined", "inlined", "inlined"]);

// These changes last, so they come at the end.
class Other extends Array {}
const makesOther = list => [list.map(x => x) instanceof Other, list.filter(x => x) instanceof Other];
idiom(makesOther, [plain, [false, false]], [Other.of(1), [true, true]],
  [Object.assign([1], { constructor: Other }), [true, true]]);
const mapsToOther = list => list.map(x => x) instanceof Other;
idiom(mapsToOther, [plain, false]);
Object.defineProperty(Array, Symbol.species, { value: Other });
same(mapsToOther(plain), true);
