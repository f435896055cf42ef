// modes: off on
// ASCII has a short way through localeCompare, which must agree with the general one.
const compare = (left, right) => left.localeCompare(right);
const printable = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index));
console.log(printable.toSorted(compare).join(""));

const WORDS = [
  "", " ", "a", "A", "ab", "aB", "Ab", "AB", "abc", "Aa", "b", "a b", "a-b", "a_b", "a1", "a10", "a2", "Z", "z", "a\t", "a\nb",
  "a\x01", "\x01b", "a\x7fb", "\0", "e", "E", "é", "É", "éa", "eb", "Ea", "e\u0301", "ss", "ß", "st", "ae", "æ", "l·", "lz",
];
for (const left of WORDS) console.log(WORDS.map(right => "<=>"[compare(left, right) + 1]).join(""), JSON.stringify(left));
console.log("a10".localeCompare("a2", undefined, { numeric: true }), "a".localeCompare("A", undefined, { sensitivity: "base" }), compare("a10", "a2"), compare("a", "A"));
