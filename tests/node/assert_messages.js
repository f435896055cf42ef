// What each assertion says when it fails, and how Node's checks of arguments are worded.
const assert = require("assert");
const EventEmitter = require("events");

const numbers = Array.from({ length: 12 }, (_, index) => index);
const throwing = error => () => {
  throw error;
};

const FAILURES = [
  () => assert.strictEqual("the first text", "the final text"),
  () => assert.strictEqual({}, {}),
  () => assert.deepStrictEqual({ a: 1, b: [1, 2, 3] }, { a: 1, b: [1, 3] }),
  () => assert.deepStrictEqual(numbers, numbers.with(6, "x")),
  () => assert.deepStrictEqual(new Set([{ a: 1 }, Object(1)]), new Set([{ a: 1 }, Object(2)])),
  () => assert.notDeepEqual([1], ["1"]),
  () => {
    assert.ok(numbers.includes(")"));
  },
  () => assert.throws(throwing(new TypeError("x")), RangeError),
  () => assert.throws(throwing(new TypeError("x")), { name: /Type/, message: "y" }),
  () => assert.throws(throwing("same"), "same"),
  () => assert.doesNotThrow(throwing(new Error("z")), "why"),
  () => assert.match("a", /b/),
  () => assert.equal(1),
  () => new EventEmitter().on("x", "a text that is too long to be shown whole"),
  () => new EventEmitter({ captureRejections: [] }),
  () => new EventEmitter().setMaxListeners(-(2 ** 40)),
  () => new (require("stream").Readable)({ highWaterMark: "many" }),
];
for (const failure of FAILURES) {
  try {
    failure();
    console.log("passed");
  } catch (error) {
    console.log(`${error.code}: ${error.message}`);
  }
}
assert.rejects(Promise.resolve(), TypeError).catch(error => console.log(error.message));
