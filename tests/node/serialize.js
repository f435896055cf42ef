// `v8.serialize` writes the bytes that V8 writes, and `structuredClone` keeps the same things.
const { deepStrictEqual } = require("assert");
const v8 = require("v8");
const show = require("./support/show.js");

const cycle = { name: "€" };
cycle.self = new Map([[cycle, new Set([cycle])]]);
const sparse = Object.assign([], { 3: "three", extra: true, length: 9 });
const shared = new ArrayBuffer(8);
const error = Object.assign(new RangeError("far"), { stack: "a stack" });

const VALUES = [
  [undefined, null, true, -1, -0, 2 ** 31, "é", -(2n ** 64n), 0n],
  cycle,
  sparse,
  { 2: "index", ["__proto__"]: "own" },
  [new Date(5), /a\/b/giy, Object(1n), Object("text"), Object(false), Object(1.5)],
  [new Uint16Array(shared, 2, 2), new DataView(shared), shared],
  error,
  new Uint8Array(new ArrayBuffer(2, { maxByteLength: 4 })),
];

for (const value of VALUES) {
  const plain = new v8.Serializer();
  plain.writeHeader();
  plain.writeValue(value);
  for (const bytes of [plain.releaseBuffer(), v8.serialize(value)]) {
    console.log(bytes.toString("hex"));
    deepStrictEqual(v8.deserialize(bytes), value);
  }
  deepStrictEqual(structuredClone(value), value);
}

// Data that is cut short is refused, wherever that happens.
const whole = v8.serialize(VALUES);
const isRefused = length => {
  try {
    return void v8.deserialize(whole.subarray(0, length));
  } catch {
    return true;
  }
};
console.log(Array.from(whole.keys()).every(isRefused));

const [view, buffer] = structuredClone([new Uint8Array(shared, 1), shared], { transfer: [shared] });
console.log(view.buffer === buffer, view.length, shared.byteLength);
show(() => structuredClone(new Error("outer", { cause: [1] })).cause);
show(() => structuredClone(new Blob(["abc"], { type: "a/b" })));
show(() => v8.serialize(new Blob([])));
show(() => v8.deserialize(v8.serialize(Buffer.from("a"))));
for (const value of [shared, Symbol(), new WeakMap(), new Proxy([], {}), { method() {} }]) {
  show(() => structuredClone(value));
  show(() => v8.serialize(value));
}
