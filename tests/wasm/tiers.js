// What the optimizer makes of WebAssembly: it stays optimized, it is inlined, and a trap in it has the right frames.
const assert = require("assert");
const weft = require("weft");
const { instantiate } = require("./support/assemble.js");

let seen;
const e = instantiate(`(module
  (import "host" "look" (func $look))
  (memory (export "memory") 1 2)
  (global $stores (export "stores") (mut i32) (i32.const 0))
  (func $peek (export "peek") (param i32) (result i32) (i32.load (local.get 0)))
  (func $fill (export "fill") (param $at i32) (param $end i32)
    (loop $next
      (global.set $stores (i32.add (global.get $stores) (i32.const 1)))
      (i32.store (local.get $at) (i32.add (i32.mul (call $peek (local.get $at)) (i32.const 3)) (i32.const 1)))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $end)))))
  (func $inner (call $look))
  (func $outer (export "outer") (call $inner))
  (func $divide (export "divide") (param i32 i32) (result i32) (i32.div_s (local.get 0) (local.get 1)))
  (func $deep (export "deep") (param i32) (result i32) (i32.add (call $deep (local.get 0)) (i32.const 1)))
  (func $down (export "down") (param i32) (result i32)
    (if (i32.eqz (local.get 0)) (then (return (i32.const 7))))
    (return_call $down (i32.sub (local.get 0) (i32.const 1))))
  (func $lanes (export "lanes") (param $turns i32) (result i32) (local $sum v128)
    (loop $next
      (local.set $sum (i32x4.add (local.get $sum) (v128.const i32x4 1 2 3 4)))
      (call $look)
      (br_if $next (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))
    (i32x4.extract_lane 3 (local.get $sum))))`, { host: { look: () => (seen = weft.backtrace()) } });

const top = hooks.highest_tier(), isExact = top === "optimized" && !hooks.is_stressed();
function optimize(f, ...args) {
  hooks.optimize(f, ...args);
  assert.equal(hooks.tier(f), top);
}
const trap = (message, ...frames) => error => {
  assert(error instanceof WebAssembly.RuntimeError && message.test(error.message), error.stack);
  frames.forEach((name, level) => assert(error.stack.split("\n")[level + 1].includes(name), error.stack));
  return true;
};

// All that was stored before the trap has been, and nothing after it.
optimize(e.fill, 0, 16);
e.stores.value = 0;
assert.throws(() => e.fill(65536 - 8, 65536 + 80), trap(/out of bounds/, "peek", "fill"));
assert.deepEqual([e.stores.value, e.peek(65536 - 4)], [3, 1]);
assert.throws(() => e.peek(65536 - 3), trap(/out of bounds/, "peek"));
e.memory.grow(1);
e.fill(65536 - 8, 65536 + 80);
assert.deepEqual([e.peek(65536 - 4), e.peek(65536 + 76)], [4, 1]);

const peekAt = address => e.peek(address);
optimize(peekAt, 0);
assert.throws(() => peekAt(-1), trap(/out of bounds/, "peek", "peekAt"));

optimize(e.divide, 7, 2);
assert.throws(() => e.divide(1, 0), trap(/divide by zero/, "divide"));
assert.throws(() => e.divide(-(2 ** 31), -1), trap(/unrepresentable|overflow/, "divide"));
assert.equal(e.divide(-7, 2), -3);
if (isExact) assert.deepEqual([hooks.tier(e.divide), hooks.deopts(e.divide)], ["optimized", 0]);

const caller = () => void e.outer();
optimize(caller);
caller();
const own = seen.filter(frame => frame.lang === "wasm");
assert.deepEqual(own.map(frame => frame.name).filter(name => !name.startsWith("(")), ["inner", "outer"]);
if (isExact) assert(own.every(frame => frame.kind === "inlined"), JSON.stringify(own));

optimize(e.lanes, 2);
assert.equal(e.lanes(50), 200);
assert.equal(e.down(hooks.is_stressed() ? 1e4 : 5e6), 7);
if (!hooks.is_stressed()) assert.throws(() => e.deep(0), RangeError);
