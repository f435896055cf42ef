"use strict";
const { same, throws } = require("./support/check.js");

const { collect } = require("weft");

// A stale word on the machine stack can keep an object, so each check is about most of many.
const count = 50;
const table = new WeakMap();
const finalized = [];
const registry = new FinalizationRegistry((held) => finalized.push(held));
const kept = {}, token = {};
const references = Array.from({ length: count }, (_, index) => {
  const key = {};
  table.set(key, { key });
  registry.register(key, index);
  registry.register(key, "withdrawn", token);
  return new WeakRef(key);
});
table.set(kept, {});
table.set(table.get(kept), { answer: 42 });
registry.register(kept, "kept");
same([registry.unregister(token), registry.unregister(token)], [true, false]);
throws(TypeError, () => registry.register(kept, kept));

const alive = () => references.filter((reference) => reference.deref()).length;
collect();
same(alive(), count);  // Targets stay until the script ends.

setTimeout(() => {
  collect();
  same([alive() < 5, finalized.length, table.get(table.get(kept)).answer], [true, 0, 42]);
  setTimeout(() => {
    same([finalized.length > count - 5, finalized.every(Number.isInteger)], [true, true]);
    same(registry.unregister(kept), false);
  });
});
