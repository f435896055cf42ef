// The properties that a script adds to a Buffer: which are shown, and which are compared.
const { inspect, isDeepStrictEqual } = require("util");

const hidden = Object.defineProperty(Buffer.from("a"), "h", { value: 2 });
const marked = Object.assign(Buffer.from("a"), { [Symbol("s")]: 1, name: 3 });
console.log(marked, hidden, inspect(hidden, { showHidden: true }));
console.log(isDeepStrictEqual(hidden, Buffer.from("a")), isDeepStrictEqual(marked, Buffer.from("a")));
