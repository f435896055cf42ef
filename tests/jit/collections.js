// modes: off baseline on quick gc all
// Map, Set and the searches of arrays, without a call of the built-in.
"use strict";
const { same } = require("../js/support/check.js");
const { idiom, holey } = require("./support/idioms.js");

// No read may be moved over a change.
function change(map, key, other) {
  const before = [map.get(other), map.has(other), map.size];
  map.set(key, 7);
  const during = [map.get(other), map.has(other), map.size];
  return [before, during, map.delete(other), map.has(key), map.size, map.clear()].slice(0, -1);
}
const asOneKey = [[undefined, false, 0], [7, true, 1], true, false, 0];
const text = "t".repeat(200), half = "t".repeat(100);
idiom(change, [new Map(), 1, 1, asOneKey], [new Map(), 0, -0, asOneKey], [new Map(), NaN, 0 / 0, asOneKey],
  [new Map(), 2 ** 40, 2 ** 41 / 2, asOneKey], [new Map(), text, half + half, asOneKey],
  [new Map(), 2n ** 70n, 4n ** 35n, asOneKey],
  [new Map(), 1, "1", [[undefined, false, 0], [undefined, false, 1], false, true, 1]],
  [Object.create(Map.prototype), 1, 1, TypeError], [Object.setPrototypeOf(new Set(), Map.prototype), 1, 1, TypeError]);

function fill(count) {
  const set = new Set();
  let turns = 0;
  while (set.size < count && !set.has(-1)) set.add(turns++ >> 1).delete(-2);
  return turns;
}
idiom(fill, [3, 5], [100, 199]);

const key = {}, weakMap = new WeakMap([[key, 1]]), weakSet = new WeakSet([key]);
idiom(x => [weakMap.get(x), weakMap.has(x), weakSet.has(x)],
  [key, [1, true, true]], [{}, [undefined, false, false]], [1, [undefined, false, false]]);

idiom((list, x) => [list.indexOf(x), list.includes(x)],
  [[1, 2], 2, [1, true]], [[1, 2], 3, [-1, false]], [[1, 1.5 + 0.5], 2, [1, true]], [[1, -0], 0, [1, true]],
  [[1, 0], -0, [1, true]], [["1", key], key, [1, true]], [[0, NaN], NaN, [-1, true]],
  [[0, 2 ** 52 + 1], 2 ** 52 + 1, [1, true]], [[0, 1e300], 1e300, [1, true]],
  [["a", half + half], text, [1, true]], [["x", text.slice(0, 2)], "tt", [1, true]],
  [["x", "\u0113t".slice(1)], "t", [1, true]], [[0, 2n ** 70n], 4n ** 35n, [1, true]],
  [holey(1, null), undefined, [-1, true]], [Object.setPrototypeOf(holey(1, null), [0, 5]), 5, [1, true]]);

const map = new Map([[1, 2]]), get = x => map.get(x);
idiom(get, [1, 2]);
map.get = () => "own";
same(get(1), "own");
