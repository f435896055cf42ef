"use strict";
const { same, throws } = require("./support/check.js");

const dated = /(?<year>\d{4})-(?<month>\d\d)/d.exec("on 2024-03");
same([dated.index, dated.groups.month, dated.indices.groups.year], [3, "03", [3, 7]]);
same(new RegExp("/[/]\n").source, "\\/[/]\\n");
throws(SyntaxError, () => new RegExp("(".repeat(1e5) + ")".repeat(1e5)));
throws(SyntaxError, () => new RegExp("a", "gg"));

// The direct forms of the methods must agree with the specification's, which a subclass gets.
class Watched extends RegExp {}
const uses = [
  (regexp, text) => text.match(regexp),
  (regexp, text) => [...text.matchAll(new regexp.constructor(regexp, "g"))].map((match) => match.index),
  (regexp, text) => text.replace(regexp, "-"),
  (regexp, text) => text.replace(regexp, "[$2|$1|$10|$<x>|$&]"),
  (regexp, text) => text.replace(regexp, (...parts) => JSON.stringify(parts)),
  (regexp, text) => text.search(regexp),
  (regexp, text) => text.split(regexp, 4),
  (regexp, text) => regexp.test(text),
];
for (const source of ["", "a*", "(?<x>a)|(b)", "\\b|$"]) {
  for (const flags of ["", "gu", "y", "gy"]) {
    for (const text of ["", "ba\u{1F600}ab"]) {
      for (const use of uses) {
        const [direct, watched] = [RegExp, Watched].map((Class) => {
          const regexp = Object.assign(new Class(source, flags), { lastIndex: 1 });
          return JSON.stringify([use(regexp, text), regexp.lastIndex]);
        });
        same(direct, watched);
      }
    }
  }
}

// A change to the prototype is noticed after the direct forms have been used.
const { exec } = RegExp.prototype;
RegExp.prototype.exec = () => null;
same("aa".replace(/a/g, "b"), "aa");
RegExp.prototype.exec = exec;
same("aa".replace(/a/g, "b"), "bb");
throws(TypeError, () => Object.freeze(/a/g).test("a"));

same("a,b".split(/,/), ["a", "b"]);
class Semicolon extends RegExp {
  constructor() {
    super(";", "y");
  }
}
Object.defineProperty(RegExp, Symbol.species, { value: Semicolon });
same("a,b;c".split(/,/), ["a,b", "c"]);
same(`${Object.getOwnPropertyDescriptor(RegExp, "$&").get}`, "function () { [native code] }");
