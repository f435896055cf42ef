// Sloppy code's `arguments` and its parameters are the same variables, whoever is given the object and when.
let kept;
const list = (...values) => values.join();
const keeper = { apply: (_, values) => (kept = values, values[0] = "changed"), call: values => (kept = values, values[1] = "too") };

function applies(a, b, f) { f.apply(this, arguments); return [a, b, arguments[0]]; }
function calls(a, b, f) { f.call(arguments, 1); return [a, b, arguments[1]]; }
function twice(a, b) { keeper.apply(0, arguments); const first = kept; keeper.call(arguments); return [a, b, first === kept]; }
function nested(a) { return list.apply(keeper.apply(0, arguments), arguments) + a; }
function assigns(a) { a++; return list.apply(null, arguments) + [].slice.call(arguments) + a; }
function inArrow(a) { (() => keeper.apply(0, arguments))(); return a; }
function counts(a) { const change = () => a++; change(); return [arguments.length, a]; }
function readsInner(a) { (() => a++)(); return arguments[0] + a; }
function asReceiver(a) { (function () { this[0] = "changed"; }).apply(arguments, []); return a; }
function afterSpread(a) { (function () { this[0] = "changed"; }).apply(...[], arguments); return a; }
function whileHeld(a) { return [].slice.call(arguments, keeper.apply(0, arguments)) + a; }
function inKey(a, key) { return arguments[key = (keeper.apply(0, arguments), 0)] + a + key; }
function* suspended(a) { keeper.apply(0, arguments); yield; yield a; }

const results = new Set();
for (let turn = 0; turn < 20000; turn++) results.add(`${applies(1, 2, list)} ${calls(1, 2, Array.prototype.slice)} ${assigns(1, 2)}`);
console.log(...results);
console.log(applies(1, 2, keeper), calls(1, 2, keeper), calls(1, 2, Array.prototype.reverse).slice(1));
console.log(twice(1, 2), nested(1, 2), inArrow(1), counts(1), readsInner(1), asReceiver(1), afterSpread(1), whileHeld(1), inKey(1));
const steps = suspended(1);
steps.next();
kept[0] = "later";
console.log(steps.next().value);

// This function is first compiled while `apply` is not the built-in one.
const { apply } = Function.prototype;
Function.prototype.apply = keeper.apply;
const late = new Function("a", "Object.apply(null, arguments); return a")(1);
Function.prototype.apply = apply;
console.log(late);
