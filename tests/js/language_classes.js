"use strict";
const { same, throws } = require("./support/check.js");

const order = [];
class Base {
  static count = order.push("static field");
  static { order.push(`block ${this.name}`); }
  [(order.push("key"), "computed")] = () => this;
  #secret = 1;
  #method() { return this.#secret; }
  get #pair() { return this.#secret; }
  set #pair(value) { this.#secret = value; }
  constructor(...given) { this.given = given; this.target = new.target; }
  bump() { this.#pair += 1; return this.#method(); }
  static has(object) { return #secret in object; }
  static describe() { return "base"; }
}
class Derived extends Base {
  after = this.given.length;
  constructor(early) {
    const start = () => super(1, 2);
    if (early) this.given;
    start();
  }
  bump() { return super.bump() * 10; }
  static describe() { return `${super.describe()} of ${this.name}`; }
}
class Implicit extends Base {}

same(order, ["key", "static field", "block Base"]);
const derived = new Derived();
same([derived.bump(), derived.after, derived.target, derived.computed(), derived.computed.name], [20, 2, Derived, derived, "computed"]);
same([new Implicit(7, 8).given, Derived.describe(), Base.has(derived), Base.has({})], [[7, 8], "base of Derived", true, false]);
same(Reflect.ownKeys(new Base()), ["computed", "given", "target"]);

throws(TypeError, () => Base(), "Class constructor Base cannot be invoked without 'new'");
throws(TypeError, () => Base.prototype.bump.call({}), "#pair");
throws(TypeError, () => new (class { #m() {} constructor() { this.#m = 1; } })(), "'#m' is not writable");
throws(ReferenceError, () => new Derived(true), "Must call super constructor");
throws(ReferenceError, () => new (class extends Base { constructor() {} })(), "Must call super constructor");
throws(ReferenceError, () => new (class extends Base { constructor() { super(); super(); } })(), "only be called once");
throws(TypeError, () => new (class extends Base { constructor() { try { return 1; } catch {} } })(), "Derived constructors");
throws(TypeError, () => class extends (() => {}) {}, "is not a constructor or null");

// Each evaluation of a class has private names of its own, though all share its code.
const make = () => class { #id = 1; static read(object) { return object.#id; } };
const [First, Second] = [make(), make()];
same([First.read(new First()), Second.read(new Second())], [1, 1]);
throws(TypeError, () => First.read(new Second()), "#id");

function Plain(result) { if (new.target) this.made = true; return result; }
same([new Plain(1).made, new Plain(order), Plain(1)], [true, order, 1]);
Plain.prototype = order;
same(Object.getPrototypeOf(new Plain()), order);
same(new (class extends Array { last() { return this[this.length - 1]; } })(1, 2).last(), 2);
same({ __proto__: { greet: () => "hello" }, greet() { return eval("super.greet()"); } }.greet(), "hello");

// A stack trace qualifies a name that the `name` property does not.
const caller = () => new Error().stack.split("\n")[2];
class Traced { method() { return caller(); } }
Traced.assigned = function () { return caller(); };
same([new Traced().method().includes("Traced.method"), Traced.assigned().includes(".assigned")], [true, true]);
same([Traced.prototype.method.name, Traced.assigned.name], ["method", ""]);
