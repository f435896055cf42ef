// modes: on
// What `v8.serialize` wrote in the first release still opens.
"use strict";
const assert = require("assert");
const { deserialize } = require("v8");

const [value, error] = deserialize(require("fs").readFileSync(`${__dirname}/support/serialized_by_0.1.bin`));
const shared = { n: 1 };
const expected = {
  list: [shared, shared, -0, NaN, undefined, 2n ** 70n, "w\u0113ft"],
  map: new Map([[shared, new Set([1])]]),
  date: new Date(5),
  pattern: /a/gi,
  bytes: Buffer.from("ab"),
  words: new Uint16Array([1, 2]),
  boxed: Object(3),
};
expected.self = expected;
assert.deepStrictEqual(value, expected);
assert.strictEqual(value.list[0], value.list[1]);
assert.deepStrictEqual([error instanceof RangeError, error.message, error.stack], [true, "far", "its stack"]);
