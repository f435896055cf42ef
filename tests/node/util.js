const assert = require("assert");
const util = require("util");
const show = require("./support/show.js");

const sample = { b: [1, "two", null, undefined], a: { deep: { er: { est: /x/ } } }, f() {}, "k-k": new Date(0) };
for (const options of [
  { depth: null },
  { colors: true },
  { compact: false, sorted: true, depth: 1 },
  { breakLength: Infinity, maxArrayLength: 1 },
])
  console.log(util.inspect(sample, options));
class Point {
  [util.inspect.custom](depth, options, inspect) {
    return `Point<${depth}\n${inspect([options.stylize("x", "number")])}>`;
  }
}
console.log({ point: new Point(), other: { [util.inspect.custom]: () => ({ stands: "in" }) } });
console.log(util.format("%s:%d %j", "a", "4", [1], "rest"), util.stripVTControlCharacters("\x1b[1;31mred\x1b[0m"));
for (const value of [
  new Map(),
  new Proxy({}, {}),
  Object(1n),
  new Uint8Array(0),
  async function* () {},
  new RangeError(),
  1,
])
  console.log(
    Object.keys(util.types)
      .filter(name => util.types[name](value))
      .sort(),
  );

const options = {
  verbose: { type: "boolean", short: "v" },
  out: { type: "string", short: "o", multiple: true },
  level: { type: "string", default: "1" },
};
for (const args of [["-vofile", "--out=b", "x", "--", "-v"], ["--bad"], ["-o"], ["--verbose=1"]])
  show(() => util.parseArgs({ args, options, allowPositionals: true }));

const cycle = () => {
  const object = { set: new Set([{ a: 1 }, 2]), map: new Map([[{}, [NaN]]]), bytes: Buffer.of(1), date: new Date(1) };
  return Object.assign(object, { object });
};
for (const [left, right] of [
  [cycle(), cycle()],
  [[0], [-0]],
  [{ a: 1 }, { a: "1" }],
  [
    [, 1],
    [undefined, 1],
  ],
  [new Point(), {}],
  [new Error("a"), new Error("b")],
  [new Set([[1], [1]]), new Set([[1], [2]])],
]) {
  console.log(util.isDeepStrictEqual(left, right));
  show(() => assert.deepEqual(left, right));
}
for (const action of [
  () => assert(0, "said"),
  () => assert.strictEqual(1, 2),
  () => assert.strict.deepEqual({ a: 1 }, { a: 2 }),
  () => assert.throws(() => {}, TypeError),
  () => assert.match("a", /b/),
  () => assert.fail(),
]) {
  assert.throws(action, error => error instanceof assert.AssertionError && !console.log(error.operator, error.message));
}
show(() => assert.throws(() => null.x, { name: "TypeError", message: /null/ }));
show(() => assert.throws(() => null.x, RangeError));

const copy = structuredClone(cycle());
console.log(
  copy.object === copy,
  copy.map,
  copy.bytes.length,
  structuredClone(new TypeError("t")) instanceof TypeError,
);
show(() => structuredClone(() => {}));

Error.prepareStackTrace = (error, sites) => [
  sites[0].getFunctionName(),
  sites[0].getFileName() === __filename,
  typeof new Error().stack,
];
console.log(
  (function named() {
    return new Error().stack;
  })(),
);
Error.prepareStackTrace = undefined;

util
  .promisify(setTimeout)(1, "slept")
  .then(async value => {
    await assert.rejects(
      util.promisify(callback => callback(new Error("refused"))),
      /refused/,
    );
    util.callbackify(async () => value)(console.log);
  });
