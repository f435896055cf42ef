// Jumps, `finally`, iteration and destructuring.
"use strict";
const { same, throws } = require("./support/check.js");

function trace(body) {
  const log = [];
  try {
    log.push(body((entry) => log.push(entry)));
  } catch (error) {
    log.push(`threw ${error}`);
  }
  return log;
}

same(trace((log) => { try { try { return "a"; } finally { log(1); } } finally { log(2); } }), [1, 2, "a"]);
same(trace(() => { try { throw "a"; } finally { return "b"; } }), ["b"]);
same(trace(() => { try { return "a"; } finally { inner: try { return "b"; } finally { break inner; } } }), ["a"]);
same(trace((log) => { try { throw "a"; } catch (e) { throw e + "b"; } finally { log(1); } }), [1, "threw ab"]);
same(trace((log) => {
  outer: for (let i = 0; i < 3; i++) for (;;) try { if (i < 2) continue outer; break outer; } finally { log(i); }
}), [0, 1, 2, undefined]);

const counting = (log) => ({
  [Symbol.iterator]() {
    let count = 0;
    return { next: () => ({ value: count++, done: count > 3 }), return: () => (log("closed"), {}) };
  },
});
same(trace((log) => { for (const n of counting(log)) log(n); }), [0, 1, 2, undefined]);
same(trace((log) => { for (const n of counting(log)) break; }), ["closed", undefined]);
same(trace((log) => { for (const n of counting(log)) for (const m of counting(log)) return m; }), ["closed", "closed", 0]);
same(trace((log) => { for (const n of counting(log)) throw "a"; }), ["closed", "threw a"]);
same(trace((log) => { const [, second] = counting(log); return second; }), ["closed", 1]);
same(trace((log) => { const [first, ...rest] = counting(log); return rest; }), [[1, 2]]);

// A loop over an array sees it change, and notices when the array's iterator is replaced.
same(trace((log) => { const list = [1, , 3]; for (const n of list) if (log(n) === 1) list.push(4); }), [1, undefined, 3, 4, undefined]);
const arrayIterator = Object.getPrototypeOf([].values());
const next = arrayIterator.next;
arrayIterator.next = () => ({ done: true });
const spread = [...[1, 2]];
arrayIterator.next = next;
same([spread, [...[1, 2]]], [[], [1, 2]]);

const { a, b: { c = 3 } = {}, ["d"]: d, ...others } = { a: 1, d: 4, e: 5, 6: 6 };
same([a, c, d, Object.keys(others)], [1, 3, 4, ["6", "e"]]);
let x = 1, y = 2;
[x, y] = [y, x];
same([x, y], [2, 1]);
throws(TypeError, () => { const { key } = null; }, "Cannot destructure property 'key'");
throws(TypeError, () => { const { key } = others.none; }, "of 'others.none' as it is undefined");
throws(TypeError, () => { for (const n of x); }, "x is not iterable");
throws(TypeError, () => { [x] = others.e; }, "others.e is not iterable");

same(trace((log) => {
  const object = Object.create({ inherited: 1, shadowed: 1 }, { shadowed: { value: 1 } });
  Object.assign(object, { z: 1, gone: 1, 1: 1 });
  for (const key in object) log(key), delete object.gone;
}), ["1", "z", "inherited", undefined]);

function classify(value) {
  switch (value) {
    case 9: case -1: case 0: return "a";
    case 2.5: case 3: value = 0;
    default: return value === 0 ? "b" : "c";
    case 4: case 9: case 7: return "d";
  }
}
same([9, -1, -0, 2.5, 7, 8, "3", NaN].map(classify), ["a", "a", "a", "b", "d", "c", "c", "c"]);

function recurse() { recurse(); }
throws(RangeError, recurse, "Maximum call stack size exceeded");
