// The object WebAssembly. node 26 printed the .out file.
const { assemble, instantiate } = require("./support/assemble.js");

const { Module, Instance, Memory, Table, Global, Tag, Exception } = WebAssembly;
function show(title, action) {
  try {
    console.log(title, action());
  } catch (error) {
    console.log(title, "throws", error?.constructor.name);
  }
}

const bytes = assemble(`(module
  (import "host" "pair" (func $pair (param i32) (result i32 f64)))
  (import "host" "base" (global $base i64))
  (memory (export "memory") 1 3)
  (table (export "table") 2 funcref)
  (global (export "counter") (mut i32) (i32.const 7))
  (elem (i32.const 0) $wide)
  (func $wide (export "wide") (param i64) (result i64) (i64.add (local.get 0) (global.get $base)))
  (func (export "narrow") (param i32 f32) (result i32 f32) (local.get 0) (local.get 1))
  (func (export "both") (param i32) (result i32 f64) (call $pair (local.get 0)))
  (func (export "same") (param externref) (result externref) (local.get 0))
  (func (export "vector") (param v128))
  (func (export "grow") (result i32) (memory.grow (i32.const 1))))`);
const compiled = new Module(bytes);
const host = { pair: n => (n < 0 ? [1] : new Set([n + 1, "2.5"])), base: 10n };
const { exports: e } = new Instance(compiled, { host });

show("imports", () => Module.imports(compiled));
show("exports", () => Module.exports(compiled).map(({ name, kind }) => `${name}:${kind}`).join());
show("sections", () => [Module.customSections(compiled, "name").length, Module.customSections(compiled, "none")]);
show("frozen", () => [Object.isFrozen(e), Object.getPrototypeOf(e), e.wide.name, e.narrow.length]);
show("no constructor", () => new e.wide(1n));
show("i64", () => [e.wide(2n ** 63n), e.wide("5"), e.wide(true)]);
show("i64 from a number", () => e.wide(1));
show("i32 and f32", () => [e.narrow(2 ** 32 + 5.9, 0.1), e.narrow(), e.narrow({ valueOf: () => -1 }, "1e40")]);
show("i32 from a BigInt", () => e.narrow(1n));
show("several results", () => e.both(1));
show("too few results", () => e.both(-1));
show("externref", () =>
  [null, undefined, 0, -0, "text", 1n << 70n, host].every(value => Object.is(e.same(value), value)));
show("v128", () => e.vector(1));

show("missing imports", () => new Instance(compiled));
show("no function", () => new Instance(compiled, { host: { ...host, pair: 1 } }));
show("wrong signature", () => new Instance(compiled, { host: { ...host, pair: e.wide } }));
show("wrong global", () => new Instance(compiled, { host: { ...host, base: 1 } }));
show("validate", () => [bytes, bytes.subarray(0, 40), new ArrayBuffer(0)].map(WebAssembly.validate));
show("no bytes", () => new Module("text"));

const before = e.memory.buffer;
new Uint8Array(before)[5] = 9;
show("growing", () => [e.memory.buffer === before, e.grow(), before.byteLength, new Uint8Array(e.memory.buffer)[5]]);
show("to the maximum", () => [e.memory.grow(1), e.grow()]);
show("beyond it", () => e.memory.grow(1));
show("no transfer", () => e.memory.buffer.transfer());
show("no transfer in a clone", () => structuredClone(e.memory.buffer, { transfer: [e.memory.buffer] }).byteLength > 0);
show("still there", () => e.memory.buffer.byteLength);
show("bad limits", () => new Memory({ initial: 2, maximum: 1 }));
show("a cloned module", () => new Instance(structuredClone(compiled), { host }).exports.wide(1n));
show("a cloned memory", () => structuredClone(e.memory));

show("table", () => [e.table.get(0) === e.wide, e.table.get(1), e.table.grow(1, e.same), e.table.length]);
show("a plain function in it", () => e.table.set(0, () => {}));
show("past its end", () => e.table.get(3));
show("of anything", () => new Table({ element: "externref", initial: 1 }).get(0));
show("global", () => [e.counter.value++, +e.counter, new Global({ value: "f32" }, 0.1).value]);
show("a constant", () => (new Global({ value: "i32" }).value = 1));
show("tags", () => [compiled, e.memory, e.table, e.counter].join());

const tag = new Tag({ parameters: ["i32", "f64"] });
const thrower = instantiate(`(module
  (import "host" "tag" (tag $tag (param i32 f64)))
  (import "host" "call" (func $call (param externref)))
  (func (export "raise") (throw $tag (i32.const 4) (f64.const 0.5)))
  (func (export "guard") (param externref) (result i32)
    (try (result i32) (do (call $call (local.get 0)) (i32.const 0)) (catch $tag (drop)) (catch_all (i32.const -1))))
  (func (export "trap") unreachable))`, { host: { tag, call: action => action() } });
const raising = error => () => {
  throw error;
};
try {
  thrower.raise();
} catch (error) {
  show("exception", () => [error instanceof Exception, error.is(tag), error.getArg(tag, 0), error.getArg(tag, 1)]);
}
show("caught", () => [thrower.raise, raising(new Exception(tag, [8, 0])), raising("text"), Object].map(thrower.guard));
show("a trap is not", () => thrower.guard(thrower.trap));
show("nor is a stack overflow", instantiate(`(module (func $deeper (call $deeper))
  (func (export "guarded") (try (do (call $deeper)) (catch_all))))`).guarded);

async function later() {
  const { module, instance } = await WebAssembly.instantiate(bytes, { host });
  show("instantiate", () => [module instanceof Module, instance.exports.wide(0n)]);
  show("rejected", await WebAssembly.compile(bytes.subarray(1)).catch(error => () => error.name));
  const response = type => new Response(bytes, { headers: { "content-type": type } });
  const streamed = await WebAssembly.instantiateStreaming(response("application/wasm"), { host });
  show("streaming", () => streamed.instance.exports.wide(1n));
  show("not wasm", await WebAssembly.compileStreaming(response("text/plain")).catch(error => () => error.code));
}
later();
