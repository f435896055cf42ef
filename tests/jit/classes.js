// Classes, accessors, closures, `try` and `for-of` in optimized code.
"use strict";
const weft = require("weft");
const { same, throws } = require("../js/support/check.js");
const tiers = require("./support/tiers.js");

// A call through a proxy is never inlined, so observing disturbs nothing.
let action = () => {};
const observe = new Proxy(() => action(), {});
function framesDuring(run, count) {
  let frames;
  action = () => (frames ??= weft.backtrace().filter((frame) => frame.kind !== "builtin").slice(2, 2 + count));
  run();
  action = () => {};
  return frames.map((frame) => (tiers.exact ? `${frame.line} ${frame.kind}` : `${frame.line}`));
}
const lines = (...frames) => frames.map((frame) => (tiers.exact ? frame : frame.split(" ")[0]));

class Shape {
  #scale = 2;
  constructor(size) {
    this.size = size;
  }
  get area() {
    observe();
    return this.size * this.#scale;
  }
  set area(value) {
    this.size = value / this.#scale;
  }
}
class Square extends Shape {
  get area() {
    return super.area * this.size;
  }
}
function measure(size) {
  const square = new Square(size);
  return square.area;
}
tiers.optimize(measure, 3);
same(measure(4), 32);
tiers.expectOptimized(measure, 0);
same(framesDuring(() => measure(1), 3), lines("25 inlined", "34 inlined", "39 optimized"));
same(measure(0.5), 0.5); // It leaves from inside two getters, with an object that was never made.

function resize(shape, area) {
  shape.area = area;
  return shape.size;
}
tiers.optimize(resize, new Shape(1), 4);
same([resize(new Shape(1), 8), resize(new Shape(1), 1)], [4, 0.5]);

tiers.optimize(measure, 3);
Object.defineProperty(Shape.prototype, "area", { get: () => 10 });
same(measure(3), 30);
Object.setPrototypeOf(Square, class { size = 7; });
same(measure(3), 70);

// Throwing to a handler, in this frame or in an inlined one, keeps the code.
function risky(n) {
  if (n < 0) throw new RangeError("negative");
  return n;
}
function guarded(n, log) {
  let progress = 1;
  try {
    progress += risky(n);
  } catch (error) {
    return error.message + progress;
  } finally {
    log.push(progress);
  }
  return progress;
}
function outer(n, log) {
  return [guarded(n, log), n];
}
outer(-1, []);
tiers.optimize(outer, 1, []);
const log = [];
same([outer(2, log), outer(-1, log), outer(3, log), log], [[3, 2], ["negative1", -1], [4, 3], [3, 1, 4]]);
tiers.expectOptimized(outer, 0);

function sum(items) {
  let total = 0;
  const add = (n) => (total += n);
  for (const [n, weight = 1] of items) add(n * weight);
  return total;
}
tiers.optimize(sum, [[1, 2], [3]]);
same(sum([[2, 2], [5]]), 9);
tiers.expectOptimized(sum, 0);
same([sum([[1.5, 2]]), sum(new Map([[2, 3]]))], [3, 6]);
throws(TypeError, () => sum([1]));

function* count(limit) {
  for (let i = 0; i < limit; i++) yield [i, 2];
}
const rest = (first, ...others) => first + others.length;
function counted() {
  return arguments.length + arguments[1];
}
function variadic(n) {
  return rest(n, n, n) + counted(n, n) + sum(count(n));
}
tiers.optimize(variadic, 3);
same(variadic(4), 24);
