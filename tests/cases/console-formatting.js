class Point {
  constructor() {
    this.x = 1;
    this.y = -0;
  }
}
const cycle = { name: "cycle" };
cycle.self = cycle;
console.log("text", 1.5, 2n, null, undefined, Symbol("s"), ["it's", "a\nb"], { "a-b": 1, [Symbol("k")]: 2 });
console.log(new Point(), Object.create(null), cycle, [1, , , 4], { a: { b: { c: { d: 1 }, e: [1], f: {} } } });
console.log(Point, class extends Point {}, function named() {}, () => {}, async function* stream() {});
console.log(new Map([["k", { v: 1 }]]), new Set([1, "two"]), new WeakSet(), new Uint8Array(3), new Date(0), /a/g);
console.log(Promise.resolve(1), new Promise(() => {}), new Number(1), new String("s"), { get a() {}, set b(_) {} });
console.log(Object.assign([1], { extra: true }), new Proxy({ seen: 1 }, {}), Math.max, (function () { return arguments; })(1));
console.log(Array.from({ length: 120 }, (_, i) => i * i));
console.log("the quick brown fox jumps over the lazy dog and runs far away from here".split(" "));
console.log({ title: "a fairly long title", author: "somebody with a long name", tags: ["one", "two"], year: 2025 });
console.log("%s is %d%% %i %j %o", "x", "42", 7.9, { a: [1] }, "q", "rest");
console.group("outer");
console.log("two\nlines");
console.count();
console.groupEnd();
console.dir({ a: { b: { c: { d: 1 } } } }, { depth: null });
console.log({ text: "x".repeat(40) + "\n" + "y".repeat(40) }, new Uint8Array([1, 255]).buffer);
console.table([{ a: 1, b: "two" }, { b: [3] }, 4]);
