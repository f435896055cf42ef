// modes: on stress
// A regular expression's machine code must find what the matcher finds.
const weft = require("weft");
const { same, throws } = require("../js/support/check.js");

const compiledCount = () => weft.stats().jit.compiled_patterns;

let seed = 1;
const below = limit => (seed = (seed * 48271) % 2147483647) % limit;
const pick = choices => choices[below(choices.length)];
const repeat = (count, make) => Array.from({ length: count }, make);

const ATOMS = ["a", "b", "ab", "Ж", ".", "\\w", "\\W", "\\s", "[ac-e1]", "[^a\\n]", "[Ж-Я_]", "\\1"];
const ASSERTIONS = ["^", "$", "\\b", "\\B"];
const QUANTIFIERS = ["", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{2,}", "{0,2}?"];

function term(depth) {
  const choice = below(depth > 0 ? 10 : 6);
  if (choice === 0) return pick(ASSERTIONS);
  if (choice < 6) return pick(ATOMS) + pick(QUANTIFIERS);
  if (choice === 6) return `(${pick(["?=", "?!", "?<=", "?<!"])}${disjunction(depth - 1)})`;
  return `(${pick(["", "?:"])}${disjunction(depth - 1)})${pick(QUANTIFIERS)}`;
}
const disjunction = depth => repeat(1 + below(2), () => repeat(1 + below(3), () => term(depth)).join("")).join("|");

function compile(regexp, subject) {
  const before = compiledCount();
  while (compiledCount() === before) regexp.test(subject);
}
const isStressed = (() => {
  repeat(20, () => /probe+/.test("probe"));
  return compiledCount() > 0;
})();

// Each pattern is used once, so the matcher runs it.
let uses = 0;
const interpret = (source, flags, subject) => new RegExp(`${source}|(?!)${uses++}`, flags).exec(subject);

if (isStressed) {
  for (let round = 0; round < 40; round++) {
    const source = `(${disjunction(0)})${disjunction(2)}`;
    const flags = pick(["", "i", "m", "s", "iu"]);
    const regexp = new RegExp(source, flags);
    for (const letters of ["aaabbcA1_ \n", "aaabbЖжЯ_ \u2028"]) {
      for (const subject of repeat(25, () => repeat(below(12), () => pick(letters)).join(""))) {
        const expected = interpret(source, flags, subject), actual = regexp.exec(subject);
        same([source, subject, actual?.index, actual], [source, subject, expected?.index, expected]);
      }
    }
  }
  same(compiledCount() > 40, true);
}

// Its stack grows, and has the same limit.
const pairs = /^(?:(a)|ab)*$/;
compile(pairs, "aab".repeat(50));
same(pairs.exec("ab".repeat(10000) + "a")[1], "a");
if (!isStressed) throws(RangeError, () => pairs.test("a".repeat(1 << 23)), "backtracking");

// A literal is found at each distance from the vector's edge, and not beyond the subject's end.
for (const filler of ["n", "Ж"]) {
  for (let at = 0; at < 40; at++) {
    same((filler.repeat(at) + "needle").search(/needle/), at);
    same((filler.repeat(at) + "nxxxxe needle" + filler.repeat(20)).search(/(nee)dle/), at + 7);
    same((filler.repeat(at) + "needl").search(/needle/), -1);
  }
}
same("\x16".repeat(40).search(/Ж/), -1);
