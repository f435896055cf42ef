// Dense and sparse arrays, holes, and methods whose callbacks change the array.
"use strict";
const { same, throws } = require("./support/check.js");

const backwards = [];
for (let i = 2999; i >= 0; i--) backwards[i] = i;
same([backwards.length, backwards.indexOf(1500), backwards.reduce((sum, item) => sum + item)], [3000, 1500, 4498500]);

const sparse = [];
sparse[2 ** 32 - 2] = "last";
same([sparse.indexOf("last"), sparse.filter(() => true), sparse.slice(1).length], [2 ** 32 - 2, ["last"], 2 ** 32 - 2]);
same([sparse.length, sparse.pop(), sparse.length], [2 ** 32 - 1, "last", 2 ** 32 - 2]);
throws(RangeError, () => (sparse.length = 2 ** 32), "Invalid array length");

const pinned = [0, 1, 2, 3];
Object.defineProperty(pinned, 1, { configurable: false });
same([Reflect.set(pinned, "length", 0), pinned.length], [false, 2]);
Object.defineProperty(pinned, "length", { writable: false });
throws(TypeError, () => pinned.push(9));

const spliced = [1, 2, 3, 4, 5];
same(spliced.splice(1, 2, "a", "b", "c"), [2, 3]);
same(spliced.splice(-2), [4, 5]);
same([spliced.unshift(0), spliced.shift(), spliced], [5, 0, [1, "a", "b", "c"]]);
same(Object.keys([1, , 3].concat([, 5]).reverse()), ["0", "2", "4"]);

const shrinking = [1, 2, 3, 4];
same(shrinking.map((item) => (shrinking.pop(), item)).join(), "1,2,,");

const people = Array.from({ length: 40 }, (_, id) => ({ id, age: id % 3 }));
same(people.toSorted((a, b) => a.age - b.age).slice(0, 3).map((person) => person.id), [0, 3, 6]);
same(Object.entries([10, undefined, , 9, 1].sort()).join(";"), "0,1;1,10;2,9;3,");

const cyclic = [1];
cyclic.push(cyclic);
same(String(cyclic), "1,");
same([1, [2, [3, [4]]]].flat(Infinity), [1, 2, 3, 4]);
same([1, 2, 3, 4].values().drop(1).flatMap((item) => [item, -item]).take(3).toArray(), [2, -2, 3]);

// From here on, a hole inherits.
const hole = (list) => list[1];
for (let i = 0; i < 20; i++) same(hole([0, , 2]), undefined);
Array.prototype[1] = "inherited";
same([hole([0, , 2]), [0, , 2].includes("inherited"), [0, , 2].slice().hasOwnProperty(1)], ["inherited", true, true]);
