// What Web IDL gives a class whose instances hold pairs of a name and a value.
const { checkType, missingArguments } = require("internal/errors");
const { defineMembers } = require("internal/objects");

// `pairsOf` gives an instance's as they are now. An iterator sees changes.
exports.definePairIteration = (Class, pairsOf) => {
  const prototype = Object.create(Iterator.prototype, {
    [Symbol.toStringTag]: { value: `${Class.name} Iterator`, configurable: true },
  });
  function iterate(instance, pick) {
    pairsOf(instance);
    let index = 0;
    const next = () => {
      const pair = pairsOf(instance)[index];
      return pair ? { value: pick(pair, index++), done: false } : { value: undefined, done: true };
    };
    return Object.create(prototype, { next: { value: next, writable: true, configurable: true } });
  }
  defineMembers(Class.prototype, {
    keys() {
      return iterate(this, ([name]) => name);
    },
    values() {
      return iterate(this, ([, value]) => value);
    },
    entries() {
      return iterate(this, pair => [...pair]);
    },
    forEach(callback, receiver = undefined) {
      checkType(callback, "callback", "function");
      for (const [name, value] of iterate(this, pair => pair)) Reflect.apply(callback, receiver, [value, name, this]);
    },
  });
  const { entries } = Class.prototype;
  Object.defineProperty(Class.prototype, Symbol.iterator, { value: entries, writable: true, configurable: true });
};

exports.requireArguments = (given, ...names) => {
  if (given.length < names.length) throw missingArguments(...names);
};
