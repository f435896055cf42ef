// Each realm has its own globals and intrinsics, and a function runs in the realm that made it.
"use strict";
const { same, throws } = require("./support/check.js");

const realm = $262.createRealm();
const other = realm.global;
realm.evalScript("var own = 1; let hidden = 2; function make() { return [own + hidden]; }");
same([typeof own, other.make()[0], other.make() instanceof other.Array, other.make() instanceof Array], ["undefined", 3, true, false]);
same([other.Symbol.iterator, other.Symbol.for("shared")], [Symbol.iterator, Symbol.for("shared")]);
throws(other.TypeError, () => other.Object.defineProperty(1));
same(Array.prototype.map.call(other.make(), (item) => item) instanceof Array, true);

const target = new other.Function();
target.prototype = null;
same(Object.getPrototypeOf(Reflect.construct(Map, [], target)), other.Map.prototype);

// Whoever calls a function first, it is compiled for its own realm.
realm.evalScript("var first = () => [this, hidden, ((strings) => strings)``, ((local) => eval('local'))(5)]");
const [receiver, lexical, strings, evaluated] = other.first();
same([receiver, lexical, strings instanceof other.Array, evaluated], [other, 2, true, 5]);

// Optimized code keeps to its realm, though it does not say where it is when it calls a helper.
realm.evalScript("function filled(length) { return new Array(length); } function kind(value) { return typeof value; }");
hooks.optimize(other.filled, 100);
hooks.optimize(other.kind, {});
const construct = (type) => new type(100);
hooks.optimize(construct, Array);
const fromHere = (action, value) => action(value, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3);
same([fromHere(other.filled, 100) instanceof other.Array, fromHere(other.kind, 3)], [true, "number"]);
same(construct(other.Array) instanceof other.Array, true);

// So does a function that is inlined in one of another realm.
globalThis.hidden = "outer";
realm.evalScript("function peek() { return [hidden, own]; }");
const { peek } = other;
const peekFromHere = () => peek();
hooks.optimize(peekFromHere);
same([peekFromHere()[0], peekFromHere()[1], peekFromHere() instanceof other.Array], [2, 1, true]);
