// modes: off on
// What is too deep or too long is an error that a program can catch.
const { throws } = require("./support/check.js");

const kOverflow = "Maximum call stack size exceeded";
const endless = { get x() { return this.x; }, toString() { return `${this}`; } };
throws(RangeError, () => endless.x, kOverflow);
throws(RangeError, () => String(endless), kOverflow);

const nested = [];
nested.push(nested);
throws(RangeError, () => nested.flat(Infinity), kOverflow);

const loop = {};
Object.setPrototypeOf(loop, new Proxy(loop, {}));
throws(RangeError, () => loop.missing, kOverflow);

throws(RangeError, () => { for (let text = "x"; ; ) text += text; }, "Invalid string length");
throws(RangeError, () => Math.max.apply(null, { length: 2 ** 32 }), "Too many arguments");
