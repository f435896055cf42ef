// modes: off baseline on quick gc all
// `call`, `apply` and bound functions become direct calls.
"use strict";
const { same } = require("../js/support/check.js");
const { idiom, ownKind, holey } = require("./support/idioms.js");
const tiers = require("./support/tiers.js");

function echo(...values) {
  return [this, ...values];
}
const count = (...values) => values.length;

idiom((f, x) => f.call(x, 1, 2), [echo, 0, [0, 1, 2]], [Math.max, 0, 2], [class {}, 0, TypeError]);
idiom(x => echo.call.call(echo, x, 1), [5, [5, 1]], [null, [null, 1]]);
idiom(list => echo.apply(0, list),
  [[1, 2], [0, 1, 2]], [[], [0]], [holey(1, null), [0, 1, undefined]], [null, [0]],
  [{ length: 1, 0: 7 }, [0, 7]], [3, TypeError]);
idiom(list => count.apply(null, list), [[1], 1], [new Array(5000).fill(0), 5000]);
idiom(f => f.apply(1, [2, 3]), [echo, [1, 2, 3]], [new Proxy(echo, {}), [1, 2, 3]], [{ apply: echo.apply }, TypeError]);

// The list was made here, but is changed before it is used.
function passOn(change) {
  if (change !== null) change(arguments);
  return echo.apply(0, arguments).slice(2);
}
idiom(passOn, [null, 1, 2, [1, 2]], [all => (all.length = 2), 1, 2, [1]], [all => (all.length = "2"), 1, 2, [1]],
  [all => delete all[1], 1, 2, [undefined, 2]]);
function withLength(length) {
  arguments.length = length;
  return count.apply(null, arguments);
}
idiom(length => withLength(length), [1, 1], [Number.MIN_VALUE, 0], [3, 3]);

const bound = echo.bind(1, 2), twiceBound = bound.bind(8, 3);
idiom(x => [bound(x), twiceBound(x)], [4, [[1, 2, 4], [1, 2, 3, 4]]], ["a", [[1, 2, "a"], [1, 2, 3, "a"]]]);
idiom((f, x) => f(x), [echo.bind(1), 2, [1, 2]], [echo.bind(3), 2, [3, 2]], [bound, 3, [1, 2, 3]],
  [class {}.bind(null), 0, TypeError]);

class Pair {
  constructor(first, second) {
    this.all = [new.target === Pair, first, second];
  }
}
const BoundPair = Pair.bind(null, 1);
idiom(isNew => (isNew ? new BoundPair(2).all : bound(3)), [false, [1, 2, 3]], [true, [true, 1, 2]]);

const kind = () => ownKind(), boundKind = kind.bind(null, 1);
const kinds = () => [kind.call(null), kind.apply(null, [1]), boundKind(), kind(...[1, 2])];
tiers.optimize(kinds);
if (tiers.exact) same(kinds(), ["inlined", "inlined", "inlined", "inlined"]);

const viaCall = x => echo.call(x);
idiom(viaCall, [1, [1]]);
echo.call = () => "own";
same(viaCall(1), "own");
