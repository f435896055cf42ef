// What the tests of JavaScript's idioms share.
"use strict";
const weft = require("weft");
const { same, throws } = require("../../js/support/check.js");
const tiers = require("./tiers.js");

// Each case lists the arguments and then the result, or the class of the error. The first case is the usual one, which
// must stay in optimized code. The others break what that code assumes, and each meets code that has learned from those
// before it.
function idiom(f, usual, ...unusual) {
  tiers.optimize(f, ...usual.slice(0, -1));
  check(f, usual);
  tiers.expectOptimized(f, 0);
  for (const each of unusual) {
    if (tiers.exact && hooks.tier(f) !== tiers.top) hooks.compile(f);
    check(f, each);
  }
  check(f, usual);
}

function check(f, row) {
  const values = row.slice(0, -1), expected = row.at(-1);
  if (expected?.prototype instanceof Error) throws(expected, () => f(...values));
  else same(f(...values), expected);
}

// How the caller is being run: "interpreted", "baseline", "optimized" or "inlined".
const ownKind = () => weft.backtrace()[1].kind;

// A list with a hole for each null.
function holey(...values) {
  values.forEach((value, index) => value === null && delete values[index]);
  return values;
}

module.exports = { idiom, ownKind, holey };
