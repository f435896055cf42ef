// modes: off baseline on quick gc all
// Strings of one character, reads beyond a string's end, and numbers joined to strings.
"use strict";
const { idiom } = require("./support/idioms.js");

idiom((a, b) => [a < b, a <= b, a > b, a >= b].map(Number).join(""),
  ["a", "b", "1100"], ["a", "a", "0101"], ["\xe9", "z", "0011"], ["\u0101", "\x02", "0011"], ["", "a", "1100"],
  ["ab", "a", "0011"], ["\u0100", "\u0200", "1100"], ["2", 10, "1100"]);
idiom((text, at) => [text.charAt(at), text.charCodeAt(at), text[at]],
  ["ab", 1, ["b", 98, "b"]], ["ab", 2, ["", NaN, undefined]], ["ab", -1, ["", NaN, undefined]],
  ["a\u0113", 1, ["\u0113", 0x113, "\u0113"]], ["ab", 1.5, ["b", 98, undefined]], ["ab", NaN, ["a", 97, undefined]]);
idiom(text => [text.charAt(), text.charCodeAt()], ["ab", ["a", 97]], ["", ["", NaN]]);
idiom(x => ["n" + x, x + "n", `${x}:${x}`],
  [1, ["n1", "1n", "1:1"]], [-0, ["n0", "0n", "0:0"]], [1e21, ["n1e+21", "1e+21n", "1e+21:1e+21"]],
  ["\u0113", ["n\u0113", "\u0113n", "\u0113:\u0113"]], [null, ["nnull", "nulln", "null:null"]]);
idiom(x => [Math.floor(x), Math.ceil(x), Math.round(x), Math.trunc(x)],
  [1.5, [1, 2, 2, 1]], [-0.25, [-1, -0, -0, -0]], [NaN, [NaN, NaN, NaN, NaN]], [1e300, [1e300, 1e300, 1e300, 1e300]],
  [0.49999999999999994, [0, 1, 0, 0]], ["2.5", [2, 3, 3, 2]]);
