// As tiers.lua: the tests pass in every mode, and assert all that the mode allows.
"use strict";
const { same } = require("../../js/support/check.js");

const top = hooks.highest_tier();
const exact = top === "optimized" && !hooks.is_stressed();

function expect(tier) {
  return (f, deopts) => exact && same([hooks.tier(f), hooks.deopts(f)], [tier, deopts]);
}

function optimize(f, ...values) {
  hooks.optimize(f, ...values);
  same(hooks.tier(f), top);
}

module.exports = { top, exact, optimize, expectOptimized: expect("optimized"), expectDropped: expect("baseline") };
