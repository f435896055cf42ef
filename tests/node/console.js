const { Console } = require("console");
const util = require("util");

console.table([1, { list: [1, 2, 3, 4], wide: "日本" }]);
console.table({ row: { x: 1, y: 2 } }, ["y", "z"]);
console.table(new Map([["key", 2]]));

class Prefixed extends Console {
  warn(...values) {
    super.warn("warning:", ...values);
  }
}
const { count, group, log, warn } = new Prefixed(process.stdout);
group("group");
log({ a: 1 });
count();
warn(1);

const cycle = [];
cycle.push(cycle);
console.log("%j %o", cycle, [1], new (class Day extends Date {})(0));
console.log(
  util.inspect(["abcdef", Object.defineProperty({}, "a", { get: () => 1 })], {
    maxStringLength: 3,
    getters: true,
    showHidden: true,
  }),
);
console.log([util.styleText("red", "text", { stream: new (require("stream").PassThrough)(), validateStream: false })]);
util.inspect.defaultOptions.depth = 0;
console.log({ a: { b: 1 } });

for (const fail of [() => Buffer.alloc(-1), () => require("assert").equal(1, 2)]) {
  try {
    fail();
  } catch (error) {
    console.log(error.name, error.stack.split(":")[0], `${error}`.split(":")[0]);
  }
}
