"use strict";
const { same, throws } = require("./support/check.js");

const long = "k".repeat(50);
const keys = new Set([1, 0.5 + 0.5, -0, 0, NaN, 0 / 0, long + "!", `${long}!`, 2n ** 70n, 2n ** 70n, "1", 1n]);
same([...keys], [1, 0, NaN, long + "!", 2n ** 70n, "1", 1n]);

// An iterator keeps its place through any number of rebuilds.
const map = new Map([[0, "a"], [1, "b"], [2, "c"]]);
const waiting = map.keys();
waiting.next();
for (let key = 3; key < 500; key++) map.set(key, key);
for (let key = 0; key < 497; key++) if (key !== 2) map.delete(key);
same([waiting.next().value, waiting.next().value], [2, 497]);
map.clear();
map.set("new", 1);
same([...waiting], ["new"]);
map.set("late", 1);
same(waiting.next().done, true);

const queue = new Set([0]);
let visits = 0;
queue.forEach((item) => (visits++, queue.delete(item), item < 99 && queue.add(item + 1)));
same([visits, queue.size], [100, 0]);

const small = new Set([3, 1]), large = new Set([1, 2, 3]);
same([[...large.intersection(small)], [...large.difference(small)], [...small.union(large)]], [[3, 1], [2], [3, 1, 2]]);
same([small.isSubsetOf(large), small.isDisjointFrom(large)], [true, false]);
same([...Map.groupBy([1, 2, 3], (item) => item % 2)], [[1, [1, 3]], [0, [2]]]);
throws(TypeError, () => new WeakSet([Symbol.for("registered")]));
