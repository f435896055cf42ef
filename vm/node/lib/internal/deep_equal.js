// Deep equality, strict and loose, for `assert` and `util`.
const { boxedType, classOf } = binding;

const isObject = value => typeof value === "object" && value !== null;
const tagOf = value => Object.prototype.toString.call(value);
const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);
const isError = value => classOf(value) === "Error" || value instanceof Error;
const isTypedArray = value => ArrayBuffer.isView(value) && classOf(value) !== "DataView";

// The classes of the web platform hide their state. By its tag, these are the getters that tell instances apart.
const EVENT_KEYS = ["type", "bubbles", "cancelable", "composed", "defaultPrevented"];
const TELLING_KEYS = new Map([
  ["[object AbortSignal]", ["aborted", "reason"]],
  ["[object Blob]", ["size", "type"]],
  ["[object CryptoKey]", ["algorithm", "extractable", "usages"]],
  ["[object CustomEvent]", [...EVENT_KEYS, "detail"]],
  ["[object Event]", EVENT_KEYS],
  ["[object File]", ["size", "type", "name"]],
  ["[object TextDecoder]", ["encoding", "fatal", "ignoreBOM"]],
  ["[object URL]", ["href"]],
]);

// A proxy is compared by what it shows.
const kindOf = value => (/^(Proxy|Lua)$/.test(classOf(value)) || Array.isArray(value) ? "Object" : classOf(value));

function bytesOf(data) {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

function unbox(value) {
  const Class = { boolean: Boolean, number: Number, string: String, symbol: Symbol, bigint: BigInt }[boxedType(value)];
  return Class?.prototype.valueOf.call(value);
}

function areKeysEqual(...keys) {
  const [left, right] = keys.map(require("internal/crypto/key_object").keyObjectOf);
  return left && right ? left.equals(right) : left === right;
}

class Comparison {
  // The objects that are being compared, on each side. A pair that comes up again is taken for equal.
  #open = new Map();

  constructor(isStrict) {
    this.isStrict = isStrict;
  }

  equal(left, right) {
    if (!isObject(left) || !isObject(right)) {
      return Object.is(left, right) || (!this.isStrict && !isObject(left) && !isObject(right) && left == right);
    }
    if (left === right || this.#open.get(left)?.includes(right)) return true;
    if (this.isStrict && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false;
    if (Array.isArray(left) !== Array.isArray(right) || isError(left) !== isError(right)) return false;
    if (tagOf(left) !== tagOf(right) || (kindOf(left) !== kindOf(right) && !isError(left))) return false;

    const partners = this.#open.get(left) ?? [];
    if (partners.push(right) === 1) this.#open.set(left, partners);
    const isEqual = this.#haveEqualContents(left, right) && this.#haveEqualProperties(left, right);
    partners.pop();
    if (partners.length === 0) this.#open.delete(left);
    return isEqual;
  }

  #haveEqualContents(left, right) {
    const agreeIn = (...keys) => keys.every(key => isEnumerable(left, key) || this.equal(left[key], right[key]));
    if (Array.isArray(left)) return left.length === right.length;
    if (isError(left)) {
      return (
        agreeIn("name", "message", "cause", "errors") && Object.hasOwn(left, "cause") === Object.hasOwn(right, "cause")
      );
    }
    if (boxedType(left) || boxedType(right)) return Object.is(unbox(left), unbox(right));
    switch (classOf(left)) {
      case "Object":
        if (/^\[object (KeyObject|CryptoKey)\]$/.test(tagOf(left)) && !areKeysEqual(left, right)) return false;
        return agreeIn(...(TELLING_KEYS.get(tagOf(left)) ?? []));
      case "RegExp":
        return agreeIn("source", "flags", "lastIndex");
      case "Date":
        return Date.prototype.getTime.call(left) === Date.prototype.getTime.call(right);
      case "Map":
        return this.#haveEqualMembers(left, right, Map.prototype);
      case "Set":
        return this.#haveEqualMembers(left, right, Set.prototype);
    }
    if (!this.isStrict && classOf(left).startsWith("Float")) {
      return left.length === right.length && left.every((number, index) => number === right[index]);
    }
    const holdsBytes = ArrayBuffer.isView(left) || classOf(left).endsWith("ArrayBuffer");
    return !holdsBytes || Buffer.compare(bytesOf(left), bytesOf(right)) === 0;
  }

  // Members with the same key are paired at once; the rest are tried against each other.
  #haveEqualMembers(left, right, { entries, get, has }) {
    const [leftEntries, rightEntries] = [left, right].map(collection => [...entries.call(collection)]);
    if (leftEntries.length !== rightEntries.length) return false;
    const isPaired = ([key, value]) => has.call(right, key) && (!get || this.equal(value, get.call(right, key)));
    const unpaired = leftEntries.filter(entry => !isPaired(entry));
    const unpairedKeys = new Set(unpaired.map(([key]) => key));
    const candidates = rightEntries.filter(([key]) => !has.call(left, key) || unpairedKeys.has(key));
    return unpaired.every(([key, value]) => {
      if (this.isStrict && !isObject(key)) return false;
      const index = candidates.findIndex(other => this.equal(key, other[0]) && (!get || this.equal(value, other[1])));
      if (index === 0) candidates.shift();
      else if (index > 0) candidates.splice(index, 1);
      return index >= 0;
    });
  }

  #keysOf(object) {
    const isListed = key => typeof key === "string" && isEnumerable(object, key);
    const names = isTypedArray(object) ? binding.namedKeys(object).filter(isListed) : Object.keys(object);
    if (!this.isStrict) return names;
    return names.concat(Object.getOwnPropertySymbols(object).filter(key => isEnumerable(object, key)));
  }

  #haveEqualProperties(left, right) {
    const keys = this.#keysOf(left);
    if (keys.length !== this.#keysOf(right).length) return false;
    return keys.every(key => isEnumerable(right, key) && this.equal(left[key], right[key]));
  }
}

exports.isDeepEqual = (left, right) => new Comparison(false).equal(left, right);
exports.isDeepStrictEqual = (left, right) => new Comparison(true).equal(left, right);
