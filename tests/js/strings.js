"use strict";
const { same, throws } = require("./support/check.js");

const long = "ab".repeat(30) + "\u03a9";
same([long.indexOf("b\u03a9"), long.lastIndexOf("ab", 5), long.at(-1), long.slice(0, -1)], [59, 4, "\u03a9", "ab".repeat(30)]);
same(["abc".indexOf("", 9), "abc".substring(5, 1), "abc".substr(-2, 1), "5".padStart(4, "xy")], [3, "bc", "b", "xyx5"]);
same(["a,b,,".split(","), "".split(","), "".split(""), "abc".split("", 2)], [["a", "b", "", ""], [""], [], ["a", "b"]]);
same(["abc".replaceAll("", "-"), "abc".replace("b", "[$`|$&|$'|$$|$1]")], ["-a-b-c-", "a[a|b|c|$|$1]c"]);
same([..."a\u{1F600}\ud800"], ["a", "\u{1F600}", "\ud800"]);
same(["\ud800a".toWellFormed(), "\ufeff a\u2028".trim()], ["\ufffda", "a"]);
same(["stra\xdfe \xff".toUpperCase(), "\u0391\u03a3".toLowerCase()], ["STRASSE \u0178", "\u03b1\u03c2"]);
same(["e\u0301".normalize(), "\ufb01".normalize("NFKC")], ["\xe9", "fi"]);
same(["b", "\xe4", "A", "C"].sort((a, b) => a.localeCompare(b)), ["A", "\xe4", "b", "C"]);
throws(RangeError, () => "ab".repeat(2 ** 30));
throws(RangeError, () => "".padEnd(2 ** 40));

same([encodeURIComponent("a/\u{1F600}"), decodeURI("%2f%C3%A9")], ["a%2F%F0%9F%98%80", "%2f\xe9"]);
same([escape("\xe9\u4e00+"), unescape("%u4E00%zz%41")], ["%E9%u4E00+", "\u4e00%zzA"]);
for (const bad of ["%", "%C0%80", "%ED%A0%80", "%E2%82", "%80", "%FF"]) throws(URIError, () => decodeURI(bad));

// Long substrings share their parent's units, and must behave as copies do.
for (const middle of ["m", "\u03a9"]) {
  const units = [..."abc".repeat(500), middle, ..."xyz ".repeat(1200)];
  let rest = units.join("");
  for (let cut = 0; rest.length > 400; cut += 350, rest = rest.substring(350)) {
    const copy = units.slice(cut).join("");
    same([rest.indexOf(middle), rest.search(/z\s/), rest.charAt(7)], [copy.indexOf(middle), copy.search(/z\s/), copy[7]]);
    same([rest.slice(1, -1) + rest.slice(2), rest.trimEnd()], [units.slice(cut + 1, -1).join("") + units.slice(cut + 2).join(""), copy.slice(0, -1)]);
    same(new Map([[units.slice(cut + 3).join(""), 1]]).get(rest.slice(3)), 1);
  }
}
