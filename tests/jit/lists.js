// modes: off baseline on quick gc all
// Spread, rest parameters, `arguments` and destructuring, whose lists are often never made.
"use strict";
const { same } = require("../js/support/check.js");
const { idiom, holey } = require("./support/idioms.js");

const echo = (...values) => values;
const ownIterator = Object.assign([1, 2], { *[Symbol.iterator]() { yield 9; } });

idiom(list => echo(0, ...list, 3),
  [[1, 2], [0, 1, 2, 3]], [ownIterator, [0, 9, 3]], [[], [0, 3]], ["ab", [0, "a", "b", 3]], [null, TypeError]);
idiom(list => Object.keys([...list, ...list]).length, [[1, 2], 4], [holey(1, null), 4], [new Array(40).fill(0), 80]);
idiom(list => Math.max(...list), [[1, 2], 2], [[3, 2, 0.5], 3], [[], -Infinity], [new Array(3000).fill(4), 4]);
idiom(list => new Array(...list), [[1, 2], [1, 2]], [[1], [undefined]], [[-1], RangeError]);
idiom((first, ...others) => [first, others.length, others[1]],
  [1, 2, 3, [1, 2, 3]], [1, [1, 0, undefined]], [[undefined, 0, undefined]], [1, 2, 3, 4, [1, 3, 3]]);
idiom(function (spreads) { return spreads ? [...arguments] : [arguments.length, arguments[1]]; },
  [false, 2, [2, 2]], [false, [1, undefined]], [true, 2, [true, 2]], [true, [true]]);
idiom(([first, second = 5, ...others]) => [first, second, others],
  [[1, 2, 3], [1, 2, [3]]], [holey(1, null, null), [1, 5, [undefined]]], [[1], [1, 5, []]], [ownIterator, [9, 5, []]]);
idiom((a, b) => ([a, b] = [b, a], a - b), [1, 3, 2], [0.5, "3", 2.5]);
idiom(({ x, y = 2, ...others }) => [x, y, Object.keys(others)], [{ x: 1, z: 3 }, [1, 2, ["z"]]], [null, TypeError]);

// A default value changes the array while it is taken apart.
function takeApart(list) {
  const copy = [...list];
  const [first = copy.push(7, 8), ...others] = copy;
  return [first, others];
}
idiom(takeApart, [[1, 2], [1, [2]]], [[undefined, 2], [4, [2, 7, 8]]], [[], [2, []]]);

// An exit must make the lists that were left out, with what has been stored in them.
function exits(x) {
  const rest = echo(1, 2), all = (function () { return arguments; })(3, 4), empty = echo();
  rest[0] = all[1] = 5;
  if (x + 1 === 2) return rest[0] + all[1] + empty.length;
  rest.push(6);
  empty.push(7);
  return [rest, [...all], empty, Object.prototype.toString.call(all)];
}
idiom(exits, [1, 10], [0.5, [[5, 2, 6], [3, 5], [7], "[object Arguments]"]]);

const aliased = new Function("a", "b", "a = 7; arguments[1] = 8; return Array.of.apply(null, arguments).concat(b)");
idiom(x => x && aliased(x, x), [0, 0], [1, [7, 8, 8]], [2, [7, 8, 8]]);
idiom(new Function("echo", `return () => echo(${"1,".repeat(200)}2).slice(199)`)(echo), [[1, 2]]);

const spread = list => echo(...list);
idiom(spread, [[1, 2], [1, 2]]);
const iterator = Object.getPrototypeOf([].values()), next = iterator.next;
iterator.next = () => ({ done: true });
const result = spread([1, 2]);
iterator.next = next;
same(result, []);
