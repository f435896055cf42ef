// What the streams of the web share: https://streams.spec.whatwg.org/
//
// Each class that scripts see is a thin face on an object that has the standard's slots and algorithms. A brand leads
// from a face to that object, and its `face` leads back.
const { checkType, coded, invalidThis, invalidType, invalidValue } = require("internal/errors");
const { customInspect } = require("internal/objects");
const { defineInterface, isObject } = require("internal/web_interface");

const invalidState = (reason, Type = TypeError) => coded(Type, "ERR_INVALID_STATE", `Invalid state: ${reason}`);

function ignore() {}

// A promise that the stream settles. A quiet one may be rejected with nobody listening.
class Deferred {
  isPending = true;

  constructor(isQuiet = false) {
    this.promise = new Promise((resolve, reject) => {
      this.onResolve = resolve;
      this.onReject = reject;
    });
    if (isQuiet) this.promise.catch(ignore);
  }

  resolve(value) {
    this.isPending = false;
    this.onResolve(value);
    return this;
  }

  reject(reason) {
    this.isPending = false;
    this.onReject(reason);
    return this;
  }

  // Itself or, if it is too late for that, another, rejected.
  rejectAnew(reason) {
    return (this.isPending ? this : new Deferred(true)).reject(reason);
  }
}

// What the insides of a readable and a writable stream have in common. A subclass keeps `state`.
class StreamInside {
  storedError = undefined;
  face = undefined;
  ending = undefined; // Made only for Node's `finished`.

  whenEnded() {
    return (this.ending ??= this.deferEnd()).promise;
  }

  // A Deferred for the stream's end. It is settled already if the stream has ended.
  deferEnd() {
    const deferred = new Deferred(true);
    if (this.state === "closed") deferred.resolve();
    if (this.state === "errored") deferred.reject(this.storedError);
    return deferred;
  }
}

// Chunks, with their sizes.
class SizedQueue {
  #entries = [];
  totalSize = 0;

  get isEmpty() {
    return this.#entries.length === 0;
  }

  add(value, size) {
    size = +size;
    if (!(size >= 0 && size < Infinity)) throw invalidValue("size", size, undefined, RangeError);
    this.#entries.push({ value, size });
    this.totalSize += size;
  }

  peek() {
    return this.#entries[0].value;
  }

  take() {
    const { value, size } = this.#entries.shift();
    this.totalSize = Math.max(this.totalSize - size, 0);
    return value;
  }

  clear() {
    this.#entries = [];
    this.totalSize = 0;
  }
}

const countOne = () => 1;

function readDictionary(value, name) {
  if (value !== undefined && value !== null && !isObject(value)) throw invalidType(name, "of type object", value);
  return value ?? {};
}

function readStrategy(strategy, usualMark) {
  const { highWaterMark = usualMark, size = countOne } = readDictionary(strategy, "strategy");
  checkType(size, "strategy.size", "function");
  if (!(+highWaterMark >= 0)) throw invalidValue("strategy.highWaterMark", highWaterMark, undefined, RangeError);
  return { highWaterMark: +highWaterMark, size: chunk => size(chunk) };
}

// Those of the methods that an underlying source, sink or transformer has, bound to it.
function readMethods(holder, holderName, ...names) {
  const methods = {};
  for (const name of names) {
    const method = holder[name];
    if (method === undefined) continue;
    checkType(method, `${holderName}.${name}`, "function");
    methods[name] = (...values) => Reflect.apply(method, holder, values);
  }
  return methods;
}

// Calls a method, if there is one. Whatever it does becomes a promise.
function promiseOf(method, ...values) {
  try {
    return Promise.resolve(method?.(...values));
  } catch (error) {
    return Promise.reject(error);
  }
}

// Its constructor's result is the object that it is given, so a subclass adds its private field to that.
function Given(object) {
  return object;
}

function createBrand(name) {
  return class Brand extends Given {
    #inner;

    static mark(face, inner) {
      new Brand(face).#inner = inner;
      inner.face = face;
      return face;
    }

    static find(face) {
      if (!isObject(face)) return undefined;
      if (!(#inner in face)) face = binding.behindProxies(face);
      return #inner in face ? face.#inner : undefined;
    }

    static of(face) {
      const inner = Brand.find(face);
      if (!inner) throw invalidThis(name);
      return inner;
    }

    static check(face, argumentName) {
      const inner = Brand.find(face);
      if (!inner) throw invalidType(argumentName, `an instance of ${name}`, face);
      return inner;
    }
  };
}

// `util.inspect` shows what `describe` makes of an instance.
function defineStreamInterface(Class, Brand, describe = () => ({})) {
  defineInterface(Class);
  function show(depth, options, inspect) {
    const inner = Brand.of(this);
    if (depth < 0) return this;
    return `${Class.name} ${inspect(describe(inner), { ...options, depth: options.depth && options.depth - 1 })}`;
  }
  Object.defineProperty(Class.prototype, customInspect, { value: show, writable: true, configurable: true });
}

module.exports = {
  countOne,
  createBrand,
  Deferred,
  defineStreamInterface,
  ignore,
  invalidState,
  promiseOf,
  readDictionary,
  readMethods,
  readStrategy,
  SizedQueue,
  StreamInside,
};
