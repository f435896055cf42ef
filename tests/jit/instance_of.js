// `instanceof` looks at the nearest prototype inline, and must notice every other way to answer it.
"use strict";
const { same } = require("../js/support/check.js");
const { idiom } = require("./support/idioms.js");

class Base {}
class Derived extends Base {}
const pretender = new Proxy({}, { getPrototypeOf: () => Base.prototype });

idiom(value => value instanceof Base,
  [new Base(), true], [new Derived(), true], [Base.prototype, false], [1, false], [null, false],
  [Object.create(null), false], [pretender, true], [Object.create(pretender), true]);
idiom((value, type) => value instanceof type,
  [new Derived(), Base, true], [new Base(), Derived, false], [new Base(), Base.bind(null), true],
  [1, { [Symbol.hasInstance]: x => x }, true], [{}, () => {}, TypeError], [{}, {}, TypeError]);

function Old() {}
const old = new Old(), isOld = value => value instanceof Old;
idiom(isOld, [old, true]);
Old.prototype = {};
same([isOld(old), isOld(new Old())], [false, true]);

const derived = new Derived(), isBase = value => value instanceof Base;
idiom(isBase, [derived, true]);
Object.setPrototypeOf(Derived.prototype, null);
same(isBase(derived), false);
Object.defineProperty(Base, Symbol.hasInstance, { value: () => true });
same(isBase(derived), true);
