// modes: off baseline on quick gc all
// Keys that are computed or listed, objects with many fields, and the questions that scripts ask of any value.
"use strict";
const { same } = require("../js/support/check.js");
const { idiom, holey } = require("./support/idioms.js");

const point = { x: 1, y: 2 }, heir = { __proto__: point, z: 3 };
const hidden = Object.defineProperty({ x: 1, y: 2 }, "x", { enumerable: false });
const getter = { get x() { return 4; } }, proxy = new Proxy(point, { get: () => 5 });

function entries(object) {
  let text = "";
  for (const key in object) text += key + object[key];
  return text;
}
idiom(entries, [point, "x1y2"], [{ y: 1, x: 2 }, "y1x2"], [hidden, "y2"], [getter, "x4"], [heir, "z3x1y2"],
  [{ b: 1, 0: 2 }, "02b1"], [proxy, "x5y5"], [null, ""]);

function whileDeleting(victim) {
  const object = { a: 1, b: 2, c: 3 }, seen = [];
  for (const key in object) {
    if (victim !== "") delete object[victim];
    seen.push(key);
  }
  return seen;
}
idiom(whileDeleting, ["", ["a", "b", "c"]], ["b", ["a", "c"]]);

// The list that a shape keeps is not the one that a script gets.
idiom(object => Object.keys(object).reverse(), [point, ["y", "x"]], [hidden, ["y"]], [holey(null, 1), ["1"]]);

// A prototype changes without changing its shape's address.
const base = {}, child = { __proto__: base, own: 1 };
same([entries(child), entries(base)], ["own1", ""]);
base.late = 2;
same([entries(child), Object.keys(base)], ["own1late2", ["late"]]);
Object.defineProperty(base, "late", { enumerable: false });
same([entries(child), Object.keys(base)], ["own1", []]);

const { hasOwnProperty } = Object.prototype;
const longKey = "k".repeat(300), joined = length => "k".repeat(length - 150) + "k".repeat(150);
idiom((object, key) => [hasOwnProperty.call(object, key), Object.hasOwn(object, key), key in object, object[key]],
  [point, "x", [true, true, true, 1]], [point, "z", [false, false, false, undefined]],
  [heir, "y", [false, false, true, 2]], [{ 7: 1 }, "7", [true, true, true, 1]],
  [{ [longKey]: 6 }, joined(300), [true, true, true, 6]], [getter, "x", [true, true, true, 4]],
  [[1], "length", [true, true, true, 1]], [function named() {}, "name", [true, true, true, "named"]],
  [proxy, "z", [false, false, false, 5]], [{ "-1": 3 }, -1, [true, true, true, 3]], [null, "x", TypeError]);

// A store by name comes between two loads by key.
function aroundStore(object, key) {
  object.x = 1;
  const before = object[key];
  object.x = 8;
  return [before, object[key]];
}
idiom(aroundStore, [{ x: 0, y: 2 }, "x", [1, 8]], [{ x: 0, y: 2 }, "y", [2, 2]], [{ y: 2 }, "x", [1, 8]]);

for (const size of [300, 2000]) {
  const wide = Object.fromEntries(Array.from({ length: size }, (_, index) => [`f${index}`, index]));
  const last = `f${size - 1}`;
  const use = new Function("o", `o.f200 = o.f0 + 7; return [o.f129, o.f200, o.${last}, o.absent]`);
  const without = { ...wide };
  delete without.f129;
  idiom(use, [wide, [129, 7, size - 1, undefined]], [without, [undefined, 7, size - 1, undefined]],
    [{ ...wide, absent: 1 }, [129, 7, size - 1, 1]]);
  same([Object.keys(wide).length, Object.keys(wide).at(-1)], [size, last]);
}

const shapes = Array.from({ length: 12 }, (_, index) => ({ [`only${index}`]: 0, x: index }));
idiom(objects => objects.reduce((sum, object) => sum + object.x, 0),
  [shapes, 66], [[heir, getter, proxy], 10], [[{}], NaN], [["text"], NaN], [[null], TypeError]);

idiom(value => [typeof value][0],
  [1, "number"], [0.5, "number"], [2 ** 52, "number"], ["", "string"], [null, "object"], [undefined, "undefined"],
  [true, "boolean"], [1n, "bigint"], [Symbol.iterator, "symbol"], [[], "object"], [class {}, "function"],
  [proxy, "object"], [new Proxy(same, {}), "function"], [same.bind(null), "function"]);
