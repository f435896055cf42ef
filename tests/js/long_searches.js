// modes: off on
// A long text to search for is found in linear time, forwards and backwards, in narrow and in wide strings.
"use strict";
const { same } = require("./support/check.js");

function naive(text, wanted, step) {
  for (let at = step > 0 ? 0 : text.length; at >= 0 && at <= text.length; at += step) {
    if (text.startsWith(wanted, at)) return at;
  }
  return -1;
}

let seed = 1;
const random = limit => (seed = (seed * 48271) % 2147483647) % limit;

for (const [common, rare] of [["a", "b"], ["\u0101", "b"], ["a", "\u0101"]]) {
  for (let round = 0; round < 200; round++) {
    const text = Array.from({ length: 400 }, () => (random(40) === 0 ? rare : common)).join("");
    const begin = random(300);
    const wanted = text.slice(begin, begin + 40 + random(60)) + (round % 3 === 0 ? rare : "");
    same([text.indexOf(wanted), text.lastIndexOf(wanted)], [naive(text, wanted, 1), naive(text, wanted, -1)]);
  }
  // Trying each place in turn would take hours.
  const text = common.repeat(4e6), wanted = common.repeat(2e6) + rare + common.repeat(1e6);
  same([text.indexOf(wanted), text.lastIndexOf(wanted), (text + wanted).indexOf(wanted)], [-1, -1, 4e6]);
}
