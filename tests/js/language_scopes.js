// Bindings, dead zones, `with`, `eval` and the arguments object, in sloppy code.
const { same, throws } = require("./support/check.js");

// Each turn of a loop has its own `let`, and all share a `var`.
const turns = [];
for (let i = 0; i < 3; i++) turns.push(() => i);
for (var shared = 0; shared < 3; shared++) turns.push(() => shared);
for (const key in { a: 1, b: 2 }) turns.push(() => key);
same(turns.map((read) => read()), [0, 1, 2, 3, 3, 3, "a", "b"]);

throws(ReferenceError, () => { early; let early; }, "Cannot access 'early' before initialization");
throws(ReferenceError, () => { read(); const late = 1; function read() { return late; } }, "'late'");
throws(ReferenceError, () => { switch (1) { case 0: let skipped; case 1: skipped = 1; } }, "'skipped'");
throws(ReferenceError, () => { for (const own of [own]); }, "'own'");
throws(ReferenceError, (first = second, second) => {}, "'second'");
throws(ReferenceError, () => nowhere, "nowhere is not defined");
throws(ReferenceError, () => { "use strict"; nowhere = 1; }, "nowhere is not defined");
throws(TypeError, () => { const fixed = 1; fixed++; }, "Assignment to constant variable.");
same(typeof nowhere, "undefined");

// An operand keeps the value that it had when it was evaluated.
same(((a) => a + (a = 10) + a)(1), 21);
same(((a, i) => ((a[i] = i = 1), a))([0, 0], 0), [1, 0]);
same(((a) => { try { a = [a, null.x]; } catch { return a; } })(5), 5);

// Parameters with expressions have a scope apart from the body's.
same((function (a, read = () => a) { var a = 2; return [a, read()]; })(1), [2, 1]);
same((function own() { own = 1; return typeof own; })(), "function");

// Annex B: a function in a block is also a `var`, unless a lexical name is in the way.
same((() => { const before = typeof inner; { function inner() {} } return [before, typeof inner]; })(), ["undefined", "function"]);
same((() => { let inner = 1; { function inner() {} } return inner; })(), 1);

same((function (a, b) { a = 3; arguments[1] = 4; return [arguments[0], b, arguments.length]; })(1, 2), [3, 4, 2]);
same((function (a, b) { b = 4; return [arguments[1], arguments.length]; })(1), [undefined, 1]);
same((function (a) { "use strict"; a = 3; return arguments[0]; })(1), 1);
same((function (a) { delete arguments[0]; arguments[0] = 2; return a; })(1), 1);
same((function (a, ...rest) { return [a, rest, (() => arguments.length)()]; })(1, 2, 3), [1, [2, 3], 3]);

const scope = { x: 1, hidden: 1, self() { return this; }, [Symbol.unscopables]: { hidden: true } };
let hidden = "outer";
with (scope) {
  x++;
  same([hidden, self()], ["outer", scope]);
  var readLater = () => x;
}
scope.x += 10;
same(readLater(), 12);

same((function () { eval("var made = 1"); return [made, delete made, typeof made]; })(), [1, true, "undefined"]);
same((function () { "use strict"; eval("var made = 1"); return typeof made; })(), "undefined");
same((function (a) { return (() => eval("[this.v, a, arguments[1], new.target]"))(); }).call({ v: 0 }, 1, 2), [0, 1, 2, undefined]);
throws(SyntaxError, () => { let taken; eval("var taken"); }, "'taken' has already been declared");
same((0, eval)("typeof scope"), "undefined");
same(["1; if (0) 2;", "3; var v", "do { 4; break } while (0)", "try { 5 } finally { 6 }"].map((text) => eval(text)), [undefined, 3, 4, 5]);
same(new Function("a", "b = 2", "return a + b")(1), 3);
throws(SyntaxError, () => new Function("/*", "*/){"));
