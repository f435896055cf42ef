// What the parser accepts and refuses, and programs of unusual size.
const { same, throws } = require("./support/check.js");

const refused = [
  "let a; var a", "{ function f() {} let f }", "const a", "let let", "a: a: ;", "break", "x: { continue x }", "return",
  "({ a = 1 })", "[...a, b] = c", "([a]) = b", "a?.b = 1", "a ?? b || c", "-a ** b", "new a?.b", "a\n=> a", "a + () => {}",
  "(a, a) => {}", "async (a = await) => {}", "function* g(a = yield) {}", "function f(a = 1) { 'use strict' }",
  "'\\01'; 'use strict'", "'use strict'; with (a);", "'use strict'; delete a", "class A { #a; #a }", "class A { m() { this.#b } }",
  "class A { constructor() { super() } }", "class A { a = arguments }", "if (a) class A {}", "for (let a = 1 of b);",
  "try {} catch (a) { let a }", "1__0", "1n.5", "0_1", "'\\u{110000}'", "`\\01`", "/(/", "/a/gg", "v\\u0061r a", "import.meta",
  "function neverCalled() { function inner() { ( } }",
];
for (const text of refused) throws(SyntaxError, () => (0, eval)(`throw 0;\n${text}`.replace(/^throw 0;\n(?=')/, "")));

const accepted = {
  "var async = (of) => of, let = 2; async(let)": 2,
  "var a = 4, g = 2; a /2/g": 1,
  "var \\u0061ü = 0b11 + 0o7 + 017 + 1_0; aü": 35,
  "(function () { return\n1 })()": undefined,
  "var a = 1\n++\na": 2,
  "1 <!-- comment\n--> comment": 1,
  "true?.5:1": 0.5,
  "(({ a = 1 }, [b] = [(c) => c]) => a + b(1))({})": 2,
  "'\\ud83d\\ude00' === '\\u{1f600}'": true,
  "({ get: 1, async() { return 2 }, set set(v) {} }).async()": 2,
};
for (const [text, value] of Object.entries(accepted)) same(new Function("text", "return eval(text)")(text), value);

same(String(class  A { m ( ) { } }.prototype.m), "m ( ) { }");
same([((a, b = 1, c) => {}).length, (async (...a) => {}).length], [1, 0]);

same(eval("1" + "+1".repeat(30000)), 30001);
same(eval(`[${"0,".repeat(70000)}].length`), 70000);
const names = Array.from({ length: 2000 }, (_, index) => `v${index}`);
const summing = `let ${names.map((name) => `${name} = [1]`)}; return (() => ${names.map((name) => `${name}[0]`).join("+")})()`;
same([new Function(summing)(), new Function("a = 1", summing)(), new Function(`if (isNaN()) { ${summing} }`)()], [2000, 2000, 2000]);
same(eval(`"é😀${" ".repeat(1000)}"; new Error().stack`).split("\n")[1].includes(":1:1008"), true);
for (const opener of ["(", "[", "{", "!", "a=>", "function f(){", "({a:", "`${"]) {
  throws(RangeError, () => eval(opener.repeat(100000)), "Maximum call stack size exceeded");
}
