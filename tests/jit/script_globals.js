// What a script declares at its top level is a constant until it is given a second value.
"use strict";
const { same } = require("../js/support/check.js");
const { idiom, ownKind } = require("./support/idioms.js");
const tiers = require("./support/tiers.js");

const runScript = $262.evalScript;
runScript(`
  var factor = 2, unset;
  function scale(x) { return x * factor; }
  function viaScale(x) { return scale(x) + 1; }
  function viaFactor(x) { return x * factor; }
  function readUnset() { return unset; }
  function mapAll(list, probe) { return list.map(callBack, probe); }
  function callBack() { return this(); }
`);
const { viaScale, viaFactor, readUnset, mapAll } = globalThis;

// An array's method is inlined only with a callback that is a constant.
tiers.optimize(mapAll, [1], ownKind);
if (tiers.exact) same(mapAll([1], ownKind), ["inlined"]);

idiom(viaScale, [3, 7]);
runScript("function scale(x) { return -x; }");
tiers.expectDropped(viaScale, 0);
same(viaScale(3), -2);

idiom(viaFactor, [3, 6]);
globalThis.factor = 5;
same(viaFactor(3), 15);

// Undefined is a value too, each time that it is there.
for (const value of [1, undefined, 2, undefined]) {
  tiers.optimize(readUnset);
  globalThis.unset = value;
  same(readUnset(), value);
}
