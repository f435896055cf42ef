// Attributes, the order of keys, and caches that must notice every change to a shape or a prototype.
"use strict";
const { same, throws } = require("./support/check.js");

const ordered = { b: 1, 2: 1, a: 1, 1: 1, [Symbol.iterator]: 1, 4294967295: 1, c: 1 };
same(Reflect.ownKeys(ordered), ["1", "2", "b", "a", "4294967295", "c", Symbol.iterator]);
delete ordered.b;
ordered.b = 2;
same(Object.keys(ordered), ["1", "2", "a", "4294967295", "c", "b"]);

const dictionary = {};
const longKey = "k".repeat(50);
for (let i = 0; i < 300; i++) dictionary[longKey + i] = i;
for (let i = 0; i < 300; i += 2) delete dictionary[longKey + i];
dictionary["\u03bb".repeat(50)] = "wide";
same(Object.values(dictionary).slice(-3), [297, 299, "wide"]);
same(dictionary["\u03bb".repeat(25) + "\u03bb".repeat(25)], "wide");

const read = (object) => object.x;
const write = (object, value) => (object.x = value);
const warm = (action) => Array.from({ length: 20 }, action).pop();
const grandparent = {};
const parent = Object.create(grandparent);
const child = Object.create(parent);
same(warm(() => read(child)), undefined);
grandparent.x = 1;
same(warm(() => read(child)), 1);
grandparent.x = 2;
same(warm(() => read(child)), 2);
Object.defineProperty(parent, "x", { get: () => 3, configurable: true });
same(warm(() => read(child)), 3);
delete parent.x;
same(warm(() => read(child)), 2);
Object.setPrototypeOf(parent, { x: 4 });
same(warm(() => read(child)), 4);

warm(() => write(Object.create(parent), 5));
Object.defineProperty(parent, "x", { value: 6, writable: false });
throws(TypeError, () => write(Object.create(parent), 7), "read only property 'x'");

const frozen = { x: 1, 0: 1 };
warm(() => write(frozen, 1));
Object.freeze(frozen);
throws(TypeError, () => write(frozen, 2), "read only");
throws(TypeError, () => (frozen[0] = 2), "read only");
throws(TypeError, () => (frozen[1] = 2), "not extensible");
throws(TypeError, () => Object.setPrototypeOf(parent, child), "cyclic");

function lazy(a, b) {}
lazy.extra = 1;
same(Reflect.ownKeys(lazy), ["length", "name", "prototype", "extra"]);
same([lazy.bind(null, 1).name, lazy.bind(null, 1).length], ["bound lazy", 1]);

const log = [];
const traps = new Proxy({}, { get: (_, name) => (...rest) => (log.push(name), Reflect[name](...rest)) });
same({ ...new Proxy({ a: 1 }, traps) }.a, 1);
same(log, ["ownKeys", "getOwnPropertyDescriptor", "get"]);
throws(TypeError, () => new Proxy(frozen, { get: () => 9 }).x, "constant value");
