// A callee that is a constant is never taken for the function that its call site has seen.
"use strict";
const weft = require("weft");
const { same, throws } = require("../js/support/check.js");
const { optimize } = require("./support/tiers.js");

const makeScaler = (a, b, c, d) => x => x * a + b + c + d;
const half = makeScaler(0.5, 0, 0, 0), scale = makeScaler(2, 1, 1, 1);
half(2);

{
  // The other choice has never run, and has captured nothing.
  const fallback = x => -x;
  const apply = (ok, x) => (ok ? scale : fallback)(x);
  optimize(apply, true, 3);
  same([apply(true, 4), apply(false, 4), apply(true, 5)], [11, -4, 13]);
}

{
  // The other choice has never run either, but comes from the same factory.
  const spare = makeScaler(3, 0, 0, 1);
  const apply = (ok, x) => (ok ? scale : spare)(x);
  optimize(apply, true, 3);
  same([apply(true, 4), apply(false, 4)], [11, 13]);
}

{
  // The site is in an inlined function, and has learned from another caller.
  const unused = x => -x;
  const call = (f, x) => f(x);
  const choose = (ok, x) => call(ok ? scale : unused, x);
  optimize(choose, true, 3);
  same([choose(true, 4), choose(false, 4)], [11, -4]);
}

{
  // Through `call`, the function is a constant at one site, and not at the other.
  function add(x) {
    return this.base + x;
  }
  const known = x => add.call({ base: 1 }, x);
  const any = (f, x) => f.call({ base: 2 }, x);
  optimize(known, 3);
  optimize(any, add, 3);
  same([known(4), known("x"), any(add, 4), any(x => -x, 4), any(Math.abs, -4)], [5, "1x", 6, -4, 4]);
  throws(TypeError, () => any(class {}, 1));
  throws(TypeError, () => any({ call: Function.prototype.call }, 1));
}

{
  // The site is Lua's.
  const unused = x => -x;
  const call = weft.eval("lua", "return function(f, x) local result = f(x) return result end");
  let isLate = false;
  const choose = x => call(isLate && x > 3 ? unused : scale, x);
  const always = x => (x > 3 ? call : scale)(x > 3 ? unused : x, x);
  optimize(choose, 3);
  optimize(always, 3);
  isLate = true;
  same([choose(3), choose(4), always(3), always(4)], [9, -4, 9, -4]);
}
