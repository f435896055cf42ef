"use strict";
// Cycles through every kind of link are collected, and collecting them runs no `finally`.
const { same } = require("../js/support/check.js");
const weft = require("weft");

let finallies = 0;
const holdInLua = weft.eval("lua", "return function(token) local own = {token} own.self = own return own end");

const shapes = {
  objects: (token) => (token.other = [token]),
  closure: (token) => (token.again = function again() { return [again, token]; }),
  prototype: (token) => (token.child = Object.create(Object.create(token))),
  class: (token) => (token.instance = new (class { #token = token; get() { return this.#token; } })()),
  collections: (token) => (token.map = new Map([[token, new Set([token])]])),
  proxy: (token) => (token.proxy = new Proxy(token, { token })),
  boundFunction: (token) => (token.bound = Math.max.bind(token, token)),
  inlineCache(token) {
    token.call = new Function("object", "return object.get()");
    hooks.optimize(token.call, Object.create({ get: () => token }));
  },
  generator(token) {
    token.generator = (function* () { try { yield; return token; } finally { finallies++; } })();
    token.generator.next();
  },
  promise(token) {
    token.promise = new Promise((resolve) => (token.resolve = resolve));
    token.task = (async () => { try { await token.promise; return token; } finally { finallies++; } })();
  },
  bothLanguages: (token) => (token.holder = holdInLua(token)),
};

const kept = [];
const watched = Object.entries(shapes).map(([name, link]) => [name, Array.from({ length: 6 }, (_, index) => {
  const token = {};
  link(token);
  if (index === 0) kept.push(token);
  return new WeakRef(token);
})]);

setTimeout(() => {
  weft.collect();
  for (const [name, references] of watched)
    same([name, references.map((reference) => reference.deref()).filter(Boolean).length], [name, 1]);
  same([finallies, kept.length], [0, watched.length]);
});
