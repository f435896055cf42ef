// Each option of util.inspect, and the kinds of object that have a form of their own.
const util = require("util");

const show = (value, options) => console.log(util.inspect(value, options));

class Point {
  x = 1;
  get norm() {
    return 1;
  }
}
const withStack = (error, stack) => Object.assign(error, { stack });
const frames = ["a", "b", "c", "d", "e"].map(name => `\n    at ${name}`).join("");

show(new Proxy([1], { get: () => 0 }), { showProxy: true });
show([1234567.125, -1234n, 1e21], { numericSeparator: true });
show(new Point(), { showHidden: true, getters: true });
show({ b: 1, a: 2, c: new Set([2, 1]) }, { sorted: true });
show({ b: 1, a: 2 }, { sorted: (left, right) => right.localeCompare(left) });
show({ list: Array(30).fill("word"), nested: { deep: { deeper: {} } } }, { compact: true, maxArrayLength: 12 });
show({ a: [1], b: "long".repeat(9) }, { compact: false, maxStringLength: 6 });
show([new Map([[1, 2]]).entries(), new Set("ab").values(), new DataView(new ArrayBuffer(2))]);
show([Object(1n), Object.setPrototypeOf(() => {}, null), Object.create(null), class extends Point {}]);
show(Object.assign(Array(1e9), { 5: "five", key: 1 }));
show(
  withStack(new Error("outer", { cause: withStack(new Error("inner"), `Error: inner${frames}`) }), `Error${frames}`),
);
show({ [util.inspect.custom]: (depth, { stylize }) => stylize(`depth ${depth}`, "special") }, { colors: true });
util.inspect.styles.number = "red";
show([1, "a"], { colors: true });
show([1, "a"], { stylize: (text, style) => `<${style} ${text}>` });
console.log(util.format("%s %s %d %i %o", new Point(), { toString: () => "own" }, "0x10", "7px", [1]));

const circle = { list: [{}] };
circle.list[0].back = circle;
try {
  JSON.stringify(circle);
} catch (error) {
  console.log(error.message, util.format("%j", circle));
}

console.log(util.parseEnv("# note\nexport A=1 # one\nB=\"two\\nlines\"\nC='#'\n"));
const type = new util.MIMEType('Text/HTML; Charset="utf-8"; bad; title="a \\"b\\""');
console.log(type.essence, [...type.params], `${type}`);
console.log(util.styleText(["bold", "red"], "text", { validateStream: false }), util.getSystemErrorMap().get(-2));
